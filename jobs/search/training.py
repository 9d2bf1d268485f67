"""Training the search's encoder and reranker, from the training pairs that the last run stored."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import save

from ...configs.learners import MLP
from ...features.catalog import module_of
from ...features.core.texts import Corpus, State, Texts
from ...models.learner import Batch, Context, Storable
from ...stacking.folds import deal
from ...stacking.inputs import as_batch, joined
from ...steps.code import load
from ...steps.files import PARTIAL, digest
from ...steps.progress import Progress
from ...steps.shelf import Shelf, shelve
from ...steps.threads import in_chunks
from . import bag_encoder
from .columns import FAMILIES, PAIRS_AT_ONCE, closeness, pair_columns
from .examples import Labelled, examples
from .pretrained import frozen_vectors, readable_encoder
from .question_set import QuestionSet
from .variants import variants
from .vectors import Vectors

_RERANKER = MLP(learner="mlp", inputs=list(FAMILIES), cycles=4, bag_rows=3)
_SURELY_DUPLICATE = 0.85


def train(model: Shelf, folder: Path, progress: Progress) -> None:
    """Shelves the result in `folder`."""
    seed = model.description["seed"]
    rng = np.random.default_rng(seed)
    known = Labelled.on(model, rng)
    progress.say(f"Training the search on {len(known.pairs):,} pairs; this is done once for each trained model")
    description: dict[str, Any] = {"trained_on": origin(model), "prefix": ""}
    files, frozen, centre = {}, None, {}
    if found := readable_encoder(model.description["search_encoder"], known.texts, progress):
        encoder, description["prefix"] = found
        files["file:encoder"] = encoder, digest(encoder)
        frozen = frozen_vectors(*files["file:encoder"], description["prefix"], folder.parent, progress)
        centre = {"centre": frozen.embed(known.texts.strings("raw")).mean(axis=0, dtype=np.float32)}

    families = {name: load(module_of(name)) for name in FAMILIES}
    corpus = Corpus(known.texts, seed, {})
    states = {name: family.fit(corpus) if hasattr(family, "fit") else {} for name, family in families.items()}
    # An encoder knows its own training pairs by heart, so each half is searched with the other half's encoder.
    linked = known.components(slice(None))
    groups = linked if np.bincount(linked).max() < len(linked) / 3 else known.components(known.labels)
    in_first = deal(groups, np.zeros(len(groups)), 2, seed) % 2 == 0
    halves = [half for half in (known.among(in_first), known.among(~in_first)) if len(half.texts)]
    learners = [*halves[::-1], known]
    encoders = in_chunks(lambda span: _encoder(learners[span.start], seed) | centre, len(learners), 1)

    parts = [
        part
        for half, encoder in zip(halves, encoders, strict=False)
        for part in _rows_of(half, Vectors(encoder, frozen), states, rng)
    ]
    targets = np.concatenate([part.targets for part in parts])
    reranker = _fitted_reranker(joined([part.batch for part in parts]), targets, seed)
    of_duplicates = np.concatenate([part.closeness for part in parts])[targets > 0.5]
    description["usual_closeness"] = float(np.quantile(of_duplicates, 1 / 3))
    entry = {"name": "reranker", "learner": "mlp", "settings": _RERANKER.learner_settings(), "predictions": []}
    description["models"] = [entry | {"columns": parts[0].columns}]

    saved = {f"family:{name}": state for name, state in states.items()}
    saved |= {"encoder": encoders[-1], "model:reranker:0": reranker.state()}
    with TemporaryDirectory(PARTIAL, ".", folder.parent) as scratch:
        for number, (name, state) in enumerate(saved.items()):
            (path := Path(scratch, str(number))).write_bytes(save(state))
            files[name] = path, digest(path)
        shelve(folder, description, files)


def origin(model: Shelf) -> list[Any]:
    """All that the training depends on."""
    parts = [model.content(f"training:{name}") for name in model.names("training:")]
    return [*parts, model.description["seed"], model.description["search_encoder"]]


def _encoder(known: Labelled, seed: int) -> State:
    clusters = known.components(known.labels)
    return bag_encoder.train(known.texts, clusters, known.pairs[known.labels], known.pairs[~known.labels], seed)


class _Rows(NamedTuple):
    batch: Batch
    targets: np.ndarray
    closeness: np.ndarray
    columns: dict[str, list[str]]


def _rows_of(half: Labelled, vectors: Vectors, states: dict[str, State], rng: np.random.Generator) -> list[_Rows]:
    def rows(pool: QuestionSet, pairs: np.ndarray, targets: np.ndarray) -> list[_Rows]:
        def some(span: slice) -> _Rows:
            found = pair_columns(states, pool.texts, pool.vectors, pairs[span])
            batch = as_batch([column for own in found.values() for column in own.items()])
            return _Rows(batch, targets[span], closeness(found), {family: list(own) for family, own in found.items()})

        return in_chunks(some, len(pairs), PAIRS_AT_ONCE) if len(pairs) else []

    pool, (made_up, targets) = QuestionSet(half.texts, vectors.embed(half.texts)), variants(half, rng)
    texts = Texts.of(made_up.texts)
    own = rows(QuestionSet(texts, vectors.embed(texts)), np.column_stack([made_up.first, made_up.second]), targets)
    return rows(pool, *examples(half, pool, rng)) + own


def _fitted_reranker(batch: Batch, targets: np.ndarray, seed: int) -> Storable:
    """Retrieved pairs are negatives, except those that a first fit without them is sure are unlabelled duplicates."""

    def rows(kept: np.ndarray) -> Batch:
        return Batch(batch.dense[kept], None if batch.bags is None else batch.bags[kept])

    def fitted(kept: np.ndarray, **changes: int) -> Storable:
        learner = load(_RERANKER.code)(Context(seed), **_RERANKER.learner_settings() | changes)
        learner.fit(rows(kept), np.nan_to_num(targets[kept]))
        return learner

    kept = ~np.isnan(targets)
    kept[~kept] = fitted(kept, cycles=2).predict(rows(~kept)) < _SURELY_DUPLICATE
    return fitted(kept)
