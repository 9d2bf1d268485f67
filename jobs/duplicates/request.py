"""Which files and configuration a run uses: as given now, or as the work folder's last run had them."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...configs.loading import PRESETS, locate_config
from ...configs.schema import Config
from ...data.sources import Sources
from ...errors import InputError
from ...steps.files import digest, replacing
from ...steps.work import Work

if TYPE_CHECKING:
    from pandas import DataFrame

_INPUTS = ("sample", "data", "train", "test")


@dataclass(frozen=True)
class Request:
    sample: bool
    data: Path | None
    train: Path | None
    test: Path | None
    columns: str | None
    config: str | Path
    out: Path | None
    test_prior: str | None
    cv_only: bool = False
    left_out: list[str] | None = None
    """The parts of the configuration that the run went without, as for lack of time."""

    @classmethod
    def complete(cls, given: dict[str, Any], last: "Request | None") -> "Request":
        """Fill in what was left out (None), from the last run if one is passed, else from the defaults."""
        stated = {key: value for key, value in given.items() if value not in (None, False)}
        if len(stated.keys() & {"sample", "data", "train"}) > 1:
            raise InputError("Give only one of --sample, --data and --train.")
        if "test" in stated and "train" not in stated:
            raise InputError("--test goes with --train.")
        fields: dict[str, Any] = dict(vars(last)) if last else dict.fromkeys(("columns", "out", "test_prior"))
        if not last or stated.keys() & _INPUTS:
            fields |= dict.fromkeys(_INPUTS) | ({} if stated.keys() & _INPUTS else {"data": "data"})
        fields = {"config": "sample" if "sample" in stated else "standard"} | fields | stated
        paths = ["data", "train", "test", "out"] + ["config"] * (fields["config"] not in PRESETS)
        if "config" in stated:
            fields["left_out"] = None
            locate_config(stated["config"], Path())
        fields |= {key: Path(fields[key]).expanduser().absolute() for key in paths if fields[key] is not None}
        if stated.keys() & {"out", "test_prior"}:
            if "cv_only" in stated:
                raise InputError("--cv-only writes no submission, so it goes with neither --out nor --test-prior.")
            fields["cv_only"] = False
        fields["sample"] = bool(fields["sample"])
        return cls(**fields)

    @classmethod
    def last_in(cls, work: Work) -> "Request":
        stored = work.last_run()
        if stored is None:
            raise InputError(f"{work.folder} holds no run yet. Start one with `qastack run`, or name another --work.")
        paths = {key: work.folder / value for key, value in stored["paths"].items()}
        return cls(**stored["values"] | paths)

    def save_in(self, work: Work) -> None:
        """What lies inside the work folder is stored relative to it, so that the folder can be moved."""
        paths = {key: value for key, value in vars(self).items() if isinstance(value, Path)}
        inside = {key: path.relative_to(work.folder) for key, path in paths.items() if path.is_relative_to(work.folder)}
        values = {key: value for key, value in vars(self).items() if key not in paths}
        work.remember({"values": values, "paths": {key: str(path) for key, path in (paths | inside).items()}})

    def sources(self) -> Sources:
        if self.train:
            return Sources.of_files(self.train, self.test)
        return Sources.in_folder(self.data) if self.data else Sources.sample()


def check_plugins_named(config: Config, is_named: bool) -> None:
    """A work folder may be someone else's, so what it remembers is never enough to run their code."""
    if config.plugins and not is_named:
        raise InputError(
            f"The last run's configuration runs code of its own ({Path(config.plugins[0]).name}). "
            "To allow that, name the configuration again with --config."
        )


def as_path(table: "str | Path | DataFrame | None", role: str, work: Work) -> str | Path | None:
    """A DataFrame is saved in the work folder, so that it is checked and cached as any file is."""
    if table is None or isinstance(table, str | Path):
        return table
    from ...data.frames import write_frame

    with work.held():
        draft = work.frames / f"{role}.parquet"
        with replacing(draft) as temporary:
            write_frame(table, temporary)
        saved = work.frames / digest(draft)[:16] / draft.name
        saved.parent.mkdir(exist_ok=True)
        return draft.replace(saved)
