"""The `transformers` extra, on the processor, against the library's own pipeline and against our BERT."""

import json
import shutil

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from safetensors.numpy import load, save

import qastack
from qastack.configs.networks import CrossEncoderSettings
from qastack.errors import InputError
from qastack.features import pair_scores, sentence_embeddings
from qastack.features.neural import checkpoint
from qastack.features.neural.checkpoint import locate
from qastack.features.pair_scores import PairScorer
from qastack.features.sentence_embeddings import Encoder
from qastack.models.learner import Context
from qastack.models.networks.cross_encoder import CrossEncoder

torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
KINDS = ["roberta", "xlm-roberta", "mpnet", "distilbert", "deberta-v2"]
WORDS = ["a", *(f"w{number}" for number in range(30))]
SETTINGS = CrossEncoderSettings(epochs=6, batch_size=32, learning_rate=0.005, precision="float32").model_dump()


def write_model(folder, kind, auto=None):
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    vocabulary = {word: number for number, word in enumerate(["<s>", "<pad>", "</s>", "<unk>", *WORDS])}
    pieces = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    pieces.pre_tokenizer = pre_tokenizers.Whitespace()
    pair = "<s> $A </s> $B:1 </s>:1" if kind == "deberta-v2" else "<s> $A </s> </s> $B </s>"
    pieces.post_processor = processors.TemplateProcessing("<s> $A </s>", pair, [("<s>", 0), ("</s>", 2)])
    names = ["input_ids", "attention_mask", *(["token_type_ids"] if kind == "deberta-v2" else [])]
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=pieces, pad_token="<pad>", model_input_names=names
    )
    tokenizer.save_pretrained(folder)
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(vocabulary), pad_token_id=1, num_labels=1)
    config.update({"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "initializer_range": 0.15})
    config.update({"hidden_dim" if kind == "distilbert" else "intermediate_size": 32, "max_position_embeddings": 40})
    config.update({"type_vocab_size": 2, "pooler_hidden_size": 16})
    torch.manual_seed(0)
    model = (auto or transformers.AutoModel).from_config(config).eval()
    model.save_pretrained(folder)
    return model, tokenizer


@pytest.mark.parametrize("kind", KINDS)
def test_vectors_are_the_librarys_own(kind, tmp_path):
    model, tokenizer = write_model(tmp_path, kind)
    texts = ["w1 w2 w3", "", "w4 what", "w3 w2 w1", "w5 " * 100]
    found = Encoder(locate(tmp_path), precision="float32").embed(pa.array(texts))
    for text, vector in zip(texts, found, strict=True):
        inputs = tokenizer(text, truncation=True, max_length=37, return_tensors="pt")
        mean = model(**inputs)[0][0].mean(dim=0).detach().numpy()
        np.testing.assert_allclose(vector, mean / np.linalg.norm(mean), atol=1e-5)


@pytest.mark.parametrize("kind", KINDS)
def test_a_pairs_score_is_the_librarys_own(kind, tmp_path, monkeypatch):
    monkeypatch.setattr("qastack.features.neural.torch_model.has_bfloat16", lambda: False)
    model, tokenizer = write_model(tmp_path, kind, transformers.AutoModelForSequenceClassification)
    queries, passages = ["w1 w2", "w3", "w4 w5 w6", "w1 " * 50], ["w2", "w7 w8 w9 w1", "w4", "w2 " * 50]
    found = PairScorer(locate(tmp_path)).score(pa.array(queries), pa.array(passages))
    inputs = tokenizer(queries[:3], passages[:3], padding=True, return_tensors="pt")
    np.testing.assert_allclose(found[:3], model(**inputs).logits[:, 0].detach(), atol=1e-5)
    assert np.isfinite(found[3])


def test_a_plain_bert_gives_the_same_on_either_library(published, monkeypatch):
    monkeypatch.setattr("qastack.features.neural.torch_model.has_bfloat16", lambda: False)
    folder = published("cross-encoder/ms-marco-MiniLM-L6-v2")
    texts = pa.array(["How many people live in Zürich?", "Why?"]), pa.array(["It has 420,000 inhabitants.", "No."])
    found = []
    for on_torch in (False, True):
        for module in (sentence_embeddings, pair_scores):
            monkeypatch.setattr(module, "runs_on_torch", lambda _, chosen=on_torch: chosen)
        found.append((Encoder(folder, precision="float32").embed(texts[0]), PairScorer(folder).score(*texts)))
    (our_vectors, our_scores), (vectors, scores) = found
    np.testing.assert_allclose(vectors, our_vectors, atol=1e-5)
    # Ours are in int8 where the processor has it.
    np.testing.assert_allclose(scores, our_scores, atol=0.3)


def fitted(folder, batch, labels, width=1):
    learner = CrossEncoder(Context(files={"pretrained": folder}, width=width), **SETTINGS)
    learner.fit(batch, labels)
    return learner


def restored(learner):
    again = CrossEncoder(learner.context, **SETTINGS)
    again.restore(load(save(learner.state())))
    return again


@pytest.mark.parametrize("kind", KINDS)
def test_the_learner_learns_pairs_and_is_stored(kind, tmp_path, toy_task, as_batch):
    write_model(tmp_path, kind)
    pairs, labels = toy_task(600, seed=0)
    learner = fitted(locate(tmp_path), as_batch(pairs), labels)
    pairs, labels = toy_task(300, seed=1)
    found = learner.predict(as_batch(pairs))
    assert np.mean((found > 0.5) == labels) > 0.9
    np.testing.assert_array_equal(restored(learner).predict(as_batch(pairs)), found)
    among_others = learner.predict(as_batch([("w1 " * 500, "w2"), ("", ""), *pairs[:9]]))
    np.testing.assert_allclose(among_others[2:], found[:9], atol=1e-5)


def test_the_learner_takes_classes_and_dense_features_and_repeats(tmp_path, as_batch):
    write_model(tmp_path, "roberta")
    in_text, in_dense = np.random.default_rng(0).integers(0, 2, (2, 400))
    batch = as_batch([(f"w7 w{word}",) for word in in_text], in_dense[:, None].astype(np.float32))
    labels, generator = in_text + 2 * in_dense, torch.get_rng_state()
    found, again = (fitted(locate(tmp_path), batch, labels, width=4).predict(batch) for _ in range(2))
    np.testing.assert_array_equal(found.argmax(axis=1), labels)
    np.testing.assert_array_equal(found, again)
    assert torch.equal(generator, torch.get_rng_state())


def test_a_bert_trained_on_pytorch_is_restored_there(files, toy_task, as_batch, monkeypatch):
    pairs, labels = toy_task(50, seed=0)
    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "torch_has_gpu", lambda: True)
        learner = fitted(files["pretrained"], as_batch(pairs), labels)
    np.testing.assert_array_equal(restored(learner).predict(as_batch(pairs)), learner.predict(as_batch(pairs)))
    monkeypatch.setattr(checkpoint, "has_transformers", lambda: False)
    with pytest.raises(InputError, match=r"trained with PyTorch.*qastack\[transformers\]"):
        restored(learner)


def test_a_run_stores_a_model_that_needs_its_source_no_more(tmp_path, toy_task, in_process):
    write_model(tmp_path / "roberta", "roberta")
    (tmp_path / "mine.toml").write_text("""features = ["sentences"]
folds = 2
pretrained = { cross_encoder = "roberta", sentences = "roberta" }
layer1.logistic.inputs = ["text"]
layer1.cross_encoder = { inputs = ["sequences"], epochs = 6, learning_rate = 0.005 }
layer2.logistic.inputs = ["layer1"]
""")
    pairs, labels = toy_task(800, seed=0)
    table = pd.DataFrame(pairs, columns=["question1", "question2"]).assign(label=labels)
    qastack.run(table, config=tmp_path / "mine.toml", work=tmp_path / "work")
    shutil.rmtree(tmp_path / "roberta")
    pairs, labels = toy_task(200, seed=1)
    found = qastack.Model(tmp_path / "work").predict(*map(list, zip(*pairs, strict=True)))
    assert np.mean((found > 0.5) == labels) > 0.9


def test_older_weights_are_turned_into_safetensors(tmp_path):
    model, _ = write_model(tmp_path, "deberta-v2")
    texts = pa.array(["w1 w2"])
    expected = Encoder(locate(tmp_path)).embed(texts)
    (tmp_path / "model.safetensors").unlink()
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    folder = locate(tmp_path)
    assert [file.name for file in folder.glob("*model*")] == ["model.safetensors"]
    np.testing.assert_array_equal(Encoder(folder).embed(texts), expected)


@pytest.mark.parametrize("model_type", ["own", "mpnet"])
def test_a_model_that_needs_its_own_code_is_refused(tmp_path, model_type):
    write_model(tmp_path, "roberta")
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    code = {"model_type": model_type, "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (tmp_path / "config.json").write_text(json.dumps(json.loads((tmp_path / "config.json").read_text()) | code))
    with pytest.raises(InputError, match="cannot load the model"):
        Encoder(tmp_path)
    assert not (tmp_path / "ran").exists()
