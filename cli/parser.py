"""The command line's grammar and help. It imports nothing heavy, so that help is instant."""

from argparse import SUPPRESS, Action, ArgumentParser, RawDescriptionHelpFormatter
from typing import Any, NoReturn

from ..errors import InputError

_OVERVIEW = """Find duplicate questions, or any other matching text pairs, with a leak-safe stack of models.

start here:
  qastack run --sample                                   all four layers on a bundled sample
  qastack run --train pairs.csv --test new.csv --config fast
  qastack run --help                                     every option, with examples

exit status: 0 done, 2 bad input or usage, 1 anything else"""

_RUN = """Compute features, fit four layers out of fold, and write a submission.

The training table has two text columns and a 0/1 label; the test table has the two texts.
Every step is cached in the work folder. Run the same command again to resume it, or after
changing a setting, and only what the change touches is redone."""

_RUN_EXAMPLES = """examples:
  qastack run --data data --config fast --out submissions/fast.csv
  qastack run --train tickets.xlsx --columns subject+body,earlier,same    cross-validate only
  qastack run --work work --layer 3                                       refit layers 3 and 4

presets:
  sample     everything that needs no download, small
  fast       the features and classical models most worth their time (minutes)
  standard   adds more features, three networks and a pretrained cross-encoder (about an hour)
  best       standard with nothing cut (hours; meant for a GPU)
  winner     450 models, as the competition's winners had (for a cluster)

a configuration file extends a preset:
  extends = "fast"
  [layer1.lightgbm]
  rounds = 600"""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"qastack {version('qastack')}")
        parser.exit()


def build_parser() -> ArgumentParser:
    parser = _Parser(prog="qastack", description=_OVERVIEW, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--version", action=_Version, nargs=0, default=SUPPRESS, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")

    def command(name: str, summary: str, description: str, epilog: str = "", work: bool = True) -> ArgumentParser:
        added = commands.add_parser(
            name,
            help=summary,
            description=description,
            epilog=epilog,
            formatter_class=RawDescriptionHelpFormatter,
        )
        if work:
            added.add_argument("--work", default="work", metavar="DIR", help="the work folder (default: work)")
        return added

    run = command("run", "fit the stack and write a submission", _RUN, _RUN_EXAMPLES)
    run.add_argument("--sample", action="store_true", help="use the bundled sample")
    run.add_argument("--data", metavar="DIR", help="a folder with train.csv and test.csv (default: data)")
    run.add_argument("--train", metavar="FILE", help="labelled pairs: CSV, TSV, Excel, parquet or JSON Lines")
    run.add_argument("--test", metavar="FILE", help="pairs to predict; without it the run only cross-validates")
    run.add_argument(
        "--columns",
        metavar="TEXT1,TEXT2,LABEL",
        help="names, or positions from 1, where they are not obvious",
    )
    run.add_argument("--config", metavar="PRESET|FILE", help="default: standard, or sample with --sample")
    run.add_argument("--out", metavar="FILE", help="the submission (default: submissions/WORK-CONFIG.csv)")
    run.add_argument(
        "--test-prior",
        metavar="P",
        help="the test file's share of duplicates, where it differs from the training file's: one number, three "
        "(one for each perimeter) or none. Kaggle's own test file gets 0.174",
    )
    run.add_argument("--scheduler", metavar="URL", help="run the steps on this Dask cluster, as in tcp://host:8786")
    run.add_argument(
        "--layer",
        type=int,
        choices=range(1, 5),
        help="refit this layer from the cached ones below; flags left out come from the last run",
    )

    command(
        "status",
        "show what is cached, and each model's score",
        "List the last run's steps. A step is stale when its inputs, settings or code have changed,\n"
        "and missing when it was never finished. `qastack run` redoes both kinds.\n"
        "The last two runs are then compared fold by fold.",
    )
    score = command(
        "score",
        "score a submission against known labels",
        "Print log loss, accuracy, F1 and AUC, on the ids that the solution has.",
        "example:\n  qastack score submissions/fast.csv solution.csv",
        work=False,
    )
    score.add_argument("submission", help="a table of ids and probabilities")
    score.add_argument("solution", help="a table of ids and labels")
    audit = command(
        "audit",
        "check the last run's data and configuration for leaks",
        "Refit the stack on a subsample, and check that\n"
        "  flip      no prediction or label feature depends on a label that is hidden from it,\n"
        "  shuffle   no layer beats the base rate on shuffled labels,\n"
        "  holdout   each layer scores on hidden rows as its cross-validation says.\n"
        "The exit status is 1 if a check finds a leak.",
    )
    audit.add_argument(
        "--rows", type=int, metavar="N", help="the subsample's size (default: 40,000; less with networks)"
    )
    report = command(
        "report",
        "describe the last run in one HTML file",
        "Write a page that opens offline: the stack with each model's score and time, the gain by layer,\n"
        "calibration, correlations, what the trees rely on, scores by perimeter, and the worst errors.",
    )
    report.add_argument("--out", default="report.html", metavar="FILE", help="default: report.html")
    command(
        "prune",
        "free disk space in the work folder",
        "Delete the cached steps that the last run does not use. Nothing else is touched.",
    )
    return parser
