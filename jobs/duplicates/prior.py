"""What --test-prior asks for."""

from ...errors import InputError

_KAGGLE_TEST = ["test_id", "question1", "question2"], 2_345_796
_KAGGLE_SHARE = 0.174


def parse_prior(text: str | None) -> list[float] | None:
    """One share, or one for each perimeter. Empty for `none`, and None if nothing was given."""
    if text is None or text.lower() == "none":
        return None if text is None else []
    try:
        shares = [float(part) for part in text.split(",")]
    except ValueError:
        shares = []
    if len(shares) not in (1, 3) or not all(0 < share < 1 for share in shares):
        raise InputError(
            f"--test-prior takes a share between 0 and 1 such as 0.174, three of them with commas between "
            f"(one for each perimeter), or none; not {text!r}."
        )
    return shares


def chosen_prior(text: str | None, test_columns: list[str], test_rows: int) -> tuple[list[float], str | None]:
    """The shares, and a line that says so."""
    shares = parse_prior(text)
    if shares is None and (test_columns, test_rows) == _KAGGLE_TEST:
        return [_KAGGLE_SHARE], (
            f"This is Kaggle's test file, so the submission is shifted to its {_KAGGLE_SHARE:.1%} of duplicates. "
            "--test-prior none turns that off"
        )
    if not shares:
        return [], None
    return shares, f"The submission is shifted to {', '.join(f'{share:.1%}' for share in shares)} duplicates"
