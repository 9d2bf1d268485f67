"""Which files and configuration a run uses: as given now, or as the task's last run in the work folder had them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..configs.from_python import as_plain_settings
from ..configs.loading import anchor_paths, locate_config
from ..data.flags import as_flag
from ..data.sources import Sources, existing_file
from ..errors import InputError
from ..steps.files import digest, replacing
from ..steps.work import Work
from .config import Config

if TYPE_CHECKING:
    from .task import Task

_INPUTS = ("sample", "data", "train", "test")
_FILE = "file:"


@dataclass(frozen=True)
class Request:
    config: str | Path | dict[str, Any] = "standard"
    sample: bool = False
    data: Path | None = None
    train: Path | None = None
    test: Path | None = None
    columns: str | None = None
    out: Path | None = None
    test_prior: str | None = None
    cv_only: bool = False
    left_out: list[str] | None = None
    """The parts of the configuration that the run went without, as for lack of time."""
    files: dict[str, Path] = field(default_factory=dict)
    """Further files of the user's, which become parts of the training data."""
    only: str | None = None
    """The one model or family to compute, or `features` for all families. It is not remembered."""

    @classmethod
    def of(cls, task: "Task", work: Work, *, from_last: bool = False, **given: Any) -> "Request":
        """What is left out (None) comes from the defaults, or with `from_last` from the last run."""
        stated = {key: value for key, value in given.items() if value is not None and value is not False}
        if len(stated.keys() & {"sample", "data", "train"}) > 1:
            raise InputError("Give only one of --sample, --data and --train.")
        if "test" in stated and "train" not in stated:
            raise InputError("--test goes with --train.")
        if stated.keys() & {"out", "test_prior"} and "cv_only" in stated:
            raise InputError("--cv-only writes no submission, so it goes with neither --out nor --test-prior.")

        base = cls.last_in(task, work) if from_last else cls("sample" if "sample" in stated else "standard")
        if stated.keys() & _INPUTS:
            base = replace(base, sample=False, data=None, train=None, test=None, left_out=None)
        elif not from_last:
            stated["data"] = "data"
        if "config" in stated:
            stated |= {"config": _config_source(stated["config"], task), "left_out": None}
        if stated.keys() & {"out", "test_prior"}:
            stated["cv_only"] = False
        for key in stated.keys() & {"data", "train", "test", "out"}:
            is_frame = key in ("train", "test") and not isinstance(stated[key], str | Path)
            stated[key] = _saved(stated[key], key, work) if is_frame else _absolute(stated[key])
        for key in stated.keys() & {"columns", "test_prior"}:
            stated[key] = as_flag(stated[key])
        if "files" in stated:
            stated["files"] = {name: existing_file(_absolute(file)) for name, file in stated["files"].items() if file}
        return replace(base, **stated)

    @classmethod
    def last_in(cls, task: "Task", work: Work) -> "Request":
        stored = work.last_run(task.prefix)
        if stored is None:
            raise InputError(f"{work.folder} holds no run yet. Start one with {task.command}, or name another --work.")
        try:
            paths = {key: work.folder / value for key, value in stored["paths"].items()}
            files = {key.removeprefix(_FILE): paths.pop(key) for key in list(paths) if key.startswith(_FILE)}
            return cls(**stored["values"], **paths, files=files)
        except (KeyError, TypeError, AttributeError):
            raise InputError(f"The record of the last run in {work.folder} is damaged. Use {task.command}.") from None

    def save_in(self, task: "Task", work: Work) -> None:
        """What lies inside the work folder is stored relative to it, so that the folder can be moved."""
        values = {key: value for key, value in vars(self).items() if key not in ("files", "only")}
        values |= {_FILE + name: file for name, file in self.files.items()}
        paths = {key: values.pop(key) for key, value in list(values.items()) if isinstance(value, Path)}
        inside = {key: path.relative_to(work.folder) for key, path in paths.items() if path.is_relative_to(work.folder)}
        work.remember(
            task.prefix, {"values": values, "paths": {key: str(path) for key, path in (paths | inside).items()}}
        )

    @property
    def is_experiment(self) -> bool:
        """An experiment never changes the stored model."""
        return self.cv_only or self.only is not None

    @property
    def config_name(self) -> str:
        return "custom" if isinstance(self.config, dict) else Path(self.config).stem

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


def _config_source(config: Any, task: "Task") -> str | Path | dict[str, Any]:
    if isinstance(config, Mapping):
        settings = as_plain_settings(config)
        anchor_paths(settings, Path.cwd())
        if isinstance(settings.get("extends"), str):
            settings["extends"] = str(_config_source(settings["extends"], task))
        return settings
    if not isinstance(config, str | Path):
        raise InputError(f"config is a preset's name, a TOML file's path or a dict, not a {type(config).__name__}.")
    locate_config(config, Path(), task.presets)
    return config if config in task.presets else _absolute(config)


def _absolute(path: str | Path) -> Path:
    return Path(path).expanduser().absolute()


def _saved(frame: Any, role: str, work: Work) -> Path:
    """A DataFrame is saved in the work folder, so that it is checked and cached as any file is."""
    from ..data.frames import write_frame

    with work.held():
        draft = work.frames / f"{role}.parquet"
        with replacing(draft) as temporary:
            write_frame(frame, temporary)
        saved = work.frames / digest(draft)[:16] / draft.name
        saved.parent.mkdir(exist_ok=True)
        return draft.replace(saved)
