"""The steps of one training."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...steps.step import Source, Step
from .arrays import ENDING

SHELF = "tags"
_TREES = 3
# A step of subtrees gets about this many pairs of a row and a tag.
_PAIRS_TO_A_PART = 250_000
_MOST_PARTS = 32


@dataclass(frozen=True)
class Plan:
    files: Mapping[str, Path]
    """`tags` and `labels`; `texts` or `features`; and perhaps `encoder`."""
    pairs: int
    """Of a row and one of its tags."""
    folds: int
    """How many are held out in turn. With none there is only Parabel."""
    embedded: Mapping[str, list[Path]] = field(default_factory=dict)
    """The texts for `vectors` and for `tag_vectors`, in parts."""

    def stored(self) -> dict[str, Source]:
        """What the trained model consists of."""
        shared = self._shared()
        final = self._fit("all", self.files["labels"], shared)
        if self.folds:
            held_out = {str(fold): self._candidates(fold, shared) for fold in range(self.folds)}
            final["reranker"] = self._step("reranker", "reranker:reranker_step", held_out, 6)
        kept = ("tags", "vocabulary", "encoder", "tag_vectors")
        return final | {name: source for name, source in shared.items() if name.startswith(kept)}

    def _shared(self) -> dict[str, Source]:
        """What does not depend on the rows' tags."""
        shared: dict[str, Source] = dict(self.files)
        if "texts" in shared:
            texts = {"texts": shared["texts"]}
            shared["vocabulary"] = self._step("vocabulary", "preparing:vocabulary_step", texts, 1)
            inputs = {name: shared[name] for name in ("texts", "tags", "vocabulary")}
            shared["features"] = self._step("terms", "preparing:terms_step", inputs, 2)
        for kind, parts in self.embedded.items():
            for number, part in enumerate(parts):
                inputs = {"encoder": self.files["encoder"], "texts": part}
                seconds = part.stat().st_size / 30_000
                step = Step(
                    f"{SHELF}/{kind}/{number + 1}",
                    "jobs.tags.vectors:embed_step",
                    inputs,
                    {},
                    (ENDING,),
                    cost=seconds,
                    peers=len(parts),
                )
                shared[f"{kind}:{number}"] = step.output()
        return shared

    def _fit(self, fit: str, labels: Source, shared: Mapping[str, Source]) -> dict[str, Source]:
        rows = {"features": shared["features"], "labels": labels}
        fitted = {"forest": self._forest("parabel", fit, rows, _TREES)}
        if self.folds:
            fitted["counts"] = self._step(f"counts/{fit}", "counts:counts_step", rows, 0.5)
            warm = self._step(f"warm/rows/{fit}", "warm_start:warm_rows_step", rows, 0.5)
            fitted["warm"] = self._forest("warm", fit, {"features": warm, "labels": warm}, 1)
        if self.embedded:
            vectors = {name: source for name, source in shared.items() if name.startswith("vectors:")}
            fitted["slice"] = self._step(f"slice/{fit}", "slice:slice_step", vectors | {"labels": labels}, 6)
            fitted["similar"] = self._step(f"similar/{fit}", "similar:similar_step", vectors | {"labels": labels}, 0.2)
        return fitted

    def _forest(self, name: str, fit: str, rows: Mapping[str, Source], trees: int) -> Source:
        parts, joined = min(1 + self.pairs // _PAIRS_TO_A_PART, _MOST_PARTS), {"features": rows["features"]}
        for tree in range(trees):
            place = f"{name}/tree{tree + 1}"
            order = joined[f"order:{tree}"] = self._step(
                f"{place}/clusters/{fit}", "parabel:cluster_step", rows, 1, tree
            )
            for part in range(parts):
                inputs, settings = {**rows, "order": order}, {"part": part, "parts": parts}
                joined[f"{tree}:{part}"] = self._step(
                    f"{place}/subtrees{part + 1}/{fit}", "parabel:subtrees_step", inputs, 1 / parts, tree, **settings
                )
        return self._step(f"{name}/{fit}", "parabel:forest_step", joined, 0.2)

    def _candidates(self, fold: int, shared: Mapping[str, Source]) -> Source:
        fit, given = f"fold{fold}", {"labels": self.files["labels"]}
        labels = self._step(
            f"labels/{fit}", "preparing:fold_labels_step", given, 0.1, fold=fold, hides_tags="texts" in shared
        )
        inputs = {**shared, **self._fit(fit, labels, shared)}
        return self._step(f"candidates/{fit}", "reranker:candidates_step", inputs, 3, fold=fold)

    def _step(
        self, name: str, function: str, inputs: Mapping[str, Source], cost: float, seed: int = 0, **settings: Any
    ) -> Source:
        """`cost` is in core-seconds for 100,000 pairs."""
        seconds = 0.05 + cost * self.pairs / 100_000
        return Step(
            f"{SHELF}/{name}", f"jobs.tags.{function}", inputs, settings, (ENDING,), seed=seed, cost=seconds
        ).output()
