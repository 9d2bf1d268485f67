"""Training, scoring, evaluating and the queue, on the sample and on planted signals."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import qastack
from qastack import InputError, moderation
from qastack.cli.main import main

pytestmark = pytest.mark.usefixtures("in_process")


def words(chance, count):
    return " ".join("".join(chance.choice(list("abcdefghknoprstu"), 6)) for _ in range(count))


def test_every_row_comes_back_with_its_action_and_policy(work, posts, moderated):
    test, thresholds = posts[1], moderated[1].thresholds
    scored = moderation.score(test, work=work, out="scored.csv")
    assert list(scored)[: test.shape[1] + 3] == [*test, "probability", "action", "policy"]
    assert scored[list(test)].equals(test) and pd.read_csv("scored.csv")["action"].equals(scored["action"])
    blocked = scored[scored["action"] == "block"]
    assert blocked["probability"].min() >= thresholds.block and np.mean(blocked["label"] == blocked["policy"]) > 0.9
    assert np.allclose(scored["probability_spam"] + scored["probability_abuse"], scored["probability"])
    assert moderated[1].reach["review"].share == pytest.approx(0.05, abs=0.002)
    alone = moderation.score(test[7:8], work=work)
    assert alone["probability"].item() == pytest.approx(scored["probability"][7], rel=1e-4)


def test_disguise_and_length_hide_nothing_and_the_words_are_named(work):
    spam, moderator = "Cheap pills, no prescription, call 555 0100 123", moderation.Moderator(work)
    texts = [spam, spam.replace("e", "е").replace("pills", "pi\u200blls"), "Which pan? You are a clueless moron", ""]
    plain, disguised, abuse, empty = moderator.score(texts, explain=True)
    assert disguised["probability"] >= plain["probability"] > 0.9 and empty["explanation"] == ""
    assert abuse["explanation"].startswith(("moron +", "clueless +", "you +"))
    filler = "How do I look after fresh pasta? " * 100
    padded, only_filler = moderator.score([filler + spam, filler])
    assert padded["probability"] > 3 * only_filler["probability"]


def test_evaluate_agrees_with_scikit_learn_and_never_counts_training_posts(work, posts, capsys):
    train, test = posts
    found = moderation.evaluate(pd.concat([train[:50], test]), work=work)
    scored, bad = moderation.score(test, work=work), test["label"] != "ok"
    ours, theirs, gain = found.figures["average precision"].values()
    assert found.posts == len(test) and ours[0] == pytest.approx(average_precision_score(bad, scored["probability"]))
    assert gain[0] == pytest.approx(ours[0] - theirs[0]) and theirs[1] < theirs[0] <= theirs[2]
    assert found.confusion["block"][1] == np.sum(~bad & (scored["action"] == "block"))
    assert not main(["moderation", "evaluate", "sample", "--work", str(work)])
    assert "recall at 95% precision" in capsys.readouterr().out


def test_the_training_table_is_measured_on_its_latest_fifth(posts, small):
    train = posts[0]
    moderation.train(train, config=small)
    found = moderation.evaluate(train.sample(frac=1, random_state=0))
    assert (found.posts, found.bad) == (180, np.sum(train["label"][-180:] != "ok"))


def test_the_engine_finds_no_leak_and_draws_the_curve(posts, small):
    moderation.train(posts[0], config=small)
    assert not any(verdict.leak for verdict in qastack.audit())
    assert "Precision against recall" in qastack.report().read_text()


def test_noise_blocks_nothing_even_where_near_copies_share_a_label(small):
    chance = np.random.default_rng(0)
    originals = [(words(chance, 15), chance.integers(2)) for _ in range(100)]
    table = pd.DataFrame([(f"{text} {copy}", label) for text, label in originals for copy in range(4)])
    trained = moderation.train(table.set_axis(["text", "label"], axis=1), config=small, review_share=0.1)
    assert trained.thresholds.block is None and trained.models[-1].cv_auc < 0.65
    assert trained.reach["review"].share == pytest.approx(0.1, abs=0.01)


def test_plagiarism_is_a_copy_of_another_authors_earlier_post(small):
    chance = np.random.default_rng(0)
    texts = [words(chance, 12) for _ in range(400)]
    rows = [(text, f"writer{row}", "2026-01-01", 0) for row, text in enumerate(texts)]
    rows += [(f"{text} hm", f"thief{row}", "2026-02-01", 1) for row, text in enumerate(texts[:60])]
    rows += [(f"{texts[row]} hm", f"writer{row}", "2026-02-01", 0) for row in range(60, 120)]
    moderation.train(pd.DataFrame(rows, columns=["text", "author", "created", "label"]), config=small)
    new = pd.DataFrame({"text": [f"{text} hm" for text in (texts[300], texts[300], words(chance, 12))]})
    stolen, own, fresh = moderation.score(new.assign(author=["other", "writer300", "other"]))["probability"]
    assert stolen > 0.5 > max(own, fresh)


def test_an_account_whose_name_looks_like_anothers_is_suspect(small):
    chance = np.random.default_rng(0)
    names = [words(chance, 1) + "oo" + words(chance, 1) for _ in range(400)]
    copies = [name.replace("oo", "oо") if row % 2 else f"{name}_" for row, name in enumerate(names[:60])]
    rows = [(name, "2026-01-01", 0) for name in names] + [(name, "2026-02-01", 1) for name in copies]
    moderation.train(pd.DataFrame(rows, columns=["name", "created", "label"]).assign(bio="Hello"), config=small)
    new = pd.DataFrame({"name": [names[300].replace("oo", "o0"), "pandorabrookes"], "bio": "Hello"})
    impostor, newcomer = moderation.score(new)["probability"]
    assert impostor > 0.5 > newcomer


def test_a_post_that_lacks_a_number_is_not_blocked(posts, small):
    moderation.train(posts[0].assign(karma=np.arange(900) % 7), config=small, precision=0.9)
    assert "block" in set(moderation.score(posts[1].assign(karma=3))["action"])
    assert set(moderation.score(posts[1])["action"]) == {"allow", "review"}


def test_the_queue_has_the_worst_first_and_a_verdict_can_be_taken_back(work, posts):
    scored, queue = moderation.score(posts[1], work=work), moderation.ReviewQueue(work)
    held = scored[scored["action"] == "review"].sort_values("probability", ascending=False)
    waiting = queue.next(100)
    assert [post.ids for post in waiting[:3]] == [[str(id)] for id in held["id"][:3]]
    assert {post.ids[0] for post in waiting} >= set(held["id"].astype(str))

    queue.judge(waiting[0].key, True)
    moderation.score(posts[1], work=work)
    assert queue.next(100)[0] == waiting[1] and [post.bad for post in queue.verdicts()] == [True]
    queue.judge(waiting[0].key, None)
    assert queue.next(100) == waiting


def test_spot_checks_show_what_is_missed_and_the_next_training_learns_it(work, posts, small):
    chance = np.random.default_rng(0)
    wordings = ["You have won a prize of $500. Claim it before midnight", "Has anyone tried quokka futures?"]
    scams = pd.DataFrame({"text": [f"{wordings[row % 2]} {words(chance, 1)}" for row in range(4000)]})
    before, queue = moderation.score(scams, work=work), moderation.ReviewQueue(work)
    while waiting := queue.next(100):
        for post in waiting:
            queue.judge(post.key, True)
    recall = queue.recall()
    assert 20 < recall.bad < 60 and recall.low < np.mean(before["action"] != "allow") < recall.high < 0.9
    moderation.train(posts[0], work=work, config=small)
    after = moderation.score(scams[1:200:2], work=work)
    assert before["probability"][1::2].mean() < 0.1 and after["probability"].mean() > 0.5


def test_with_no_labels_the_queue_starts_from_a_phrase_and_leads_to_a_model(posts, small):
    unlabelled = posts[0].drop(columns="label")
    is_bad = dict(zip(posts[0]["text"], posts[0]["label"] != "ok", strict=True))
    with pytest.raises(InputError, match="--examples"):
        moderation.train(unlabelled, config=small)
    assert not moderation.train(unlabelled, config=small, examples=["won a prize", "you idiot"]).models
    queue = moderation.ReviewQueue()
    assert np.mean([is_bad[post.text] for post in queue.next(10)]) >= 0.7
    for _ in range(6):
        for post in queue.next(15):
            queue.judge(post.key, is_bad[post.text])
    assert moderation.train(unlabelled, config=small).models
    assert moderation.evaluate(posts[1]).figures["AUC"]["qastack"][0] > 0.9


def test_bad_input_is_refused_and_loses_nothing(work, posts):
    with pytest.raises(InputError, match="0.9 is for 90%"):
        moderation.train(posts[0], work=work, precision=95)
    with pytest.raises(InputError, match="Training needs 50"):
        moderation.train(posts[0][:30], work=work)
    with pytest.raises(InputError, match="no text column"):
        moderation.score(posts[1].drop(columns="text"), work=work)
    (work / "moderation/verdicts.sqlite").write_text("not a database")
    with pytest.raises(InputError, match="damaged"):
        moderation.train(posts[0], work=work)
    assert len(moderation.score(posts[1], work=work, no_queue=True)) == len(posts[1])
