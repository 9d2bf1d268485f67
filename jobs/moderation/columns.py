"""Which columns of a table hold a post's text, title, label, author, date and numbers, or an account's name."""

from collections.abc import Mapping, Sequence
from itertools import chain

import regex

from ...data.columns import chosen_roles, joined_columns
from ...data.ids import has_id_heading
from ...data.labels import is_label
from ...data.lists import text_column
from ...data.numbers import AMOUNT, MISSING
from ...data.record_columns import CREATED_NAMES, Roles
from ...data.table import Table, plain_name
from ...errors import InputError
from .labels import says_fine

ROLES = ("name", "title", "text", "label", "author", "created", "numbers")
_TEXT_NAMES = ("text", "body", "comment_text", "question_text", "comment", "message", "content", "post", "question")
_PROFILE_NAMES = ("profile", "bio", "about_me", "about")
_ACCOUNT_NAMES = ("name", "display_name", "username", "screen_name", "handle", "login")
_LABEL_NAMES = ("label", "labels", "target", "class", "policy", "verdict", "violation")
_POLICIES = (
    *("spam", "toxic", "severe_toxic", "obscene", "threat", "insult", "identity_hate", "hate", "abuse", "abusive"),
    *("offensive", "harassment", "insincere", "plagiarism", "impersonation", "off_topic", "fake", "bad"),
)
_POLICY_NAMES = (*_POLICIES, *(f"is_{name}" for name in _POLICIES))
_USUAL = {
    "title": ("title", "subject"),
    "author": ("author", "author_id", "user", "user_id", "owner_user_id", "username", "sender"),
    "created": CREATED_NAMES,
}
HEADINGS = (*_TEXT_NAMES, *_PROFILE_NAMES, *_ACCOUNT_NAMES, *_LABEL_NAMES, *_POLICY_NAMES, *chain(*_USUAL.values()))
# What is known only once readers or moderators have seen a post would give its label away.
_HINDSIGHT = regex.compile(
    "score|vote|like|view|flag|report|repl(y|ies)|answer|commentcount|numcomments|delet|remov|closed|hidden|bann|"
    "suspend|moderat|approv|probab|label|toxic|unnamed"
)
_FORM = f"TEXT[,LABEL], or ROLE=COLUMN for any of the roles {', '.join(ROLES)}, or fine=LABEL"


def named_roles(table: Table, option: str | None) -> tuple[Roles, str | None]:
    """The roles that --columns settles, and the label of a fine post if it gives one."""
    parts = [part.strip() for part in option.split(",")] if option else []
    assigned = [part for part in parts if "=" in part and part not in (table.header or [])]
    roles: Roles = {}
    fine = None
    if placed := [part for part in parts if part not in assigned]:
        roles = dict(zip(("text", "label"), chosen_roles(table, ",".join(placed), _FORM, [1, 2]), strict=False))
    for part in assigned:
        role, _, name = map(str.strip, part.partition("="))
        if role.lower() == "fine":
            fine = name
        elif role.lower() in ROLES and role.lower() not in roles:
            roles[role.lower()] = joined_columns(table, name) if name else ()
        else:
            raise InputError(f"--columns takes {_FORM}, each once, not {part!r}.")
    used = list(chain(*roles.values()))
    if len(set(used)) < len(used) or any(len(roles.get(role, ())) > 1 for role in ("name", "author", "created")):
        raise InputError(f"--columns {option} uses a column twice, or gives several for a name, an author or a date.")
    return roles, fine


def found_roles(table: Table, named: Roles, trained: Mapping[str, Sequence[str]] | None) -> Roles:
    """All roles. Those that are not named go by `trained`, the training table's headings, or by their usual ones."""
    roles = dict(named)

    def free(*names: str) -> tuple[int, ...]:
        taken = set(chain(*roles.values()))
        return tuple(dict.fromkeys(column for name in names for column in table.named(name) if column not in taken))

    def rest() -> Table:
        return table.without(set(chain(*roles.values())))

    for role in ROLES if trained else ():
        if columns := free(*(trained or {})[role]):
            roles.setdefault(role, columns)
    has_posts = roles.get("text") or table.named(*_TEXT_NAMES, *_USUAL["title"])
    are_accounts = bool(trained["name"]) if trained else not has_posts
    roles.setdefault("name", free(*_ACCOUNT_NAMES)[:1] if are_accounts else ())
    for role, names in _USUAL.items():
        roles.setdefault(role, free(*names)[:1])
    if "label" not in roles:
        roles["label"] = free(*_LABEL_NAMES)[:1] or _policy_columns(rest())
    roles.setdefault("text", free(*_TEXT_NAMES, *_PROFILE_NAMES, "description")[:1])
    if not roles["text"] + roles["title"] + roles["name"]:
        labels = free(*_LABEL_NAMES, *(trained["label"] if trained else ()))
        roles["text"] = (text_column(rest().without(labels), _TEXT_NAMES),)
    roles.setdefault("numbers", () if trained else _number_columns(rest()))
    return {role: roles[role] for role in ROLES}


def _policy_columns(table: Table) -> tuple[int, ...]:
    """For a table in which no column is headed as a label is."""
    samples = {column: set(cells) for column in table.used_columns() if (cells := table.sample(column))}
    flags = [column for column, cells in samples.items() if all(map(is_label, cells))]
    policies = table.named(*_POLICY_NAMES)
    if policies and set(flags) - set(policies):
        raise table.error(
            f"cannot tell which columns are policies. {table.listing()} "
            f"Name them all, as in --columns label={'+'.join(map(table.name, policies))}"
        )
    worded = [column for column, cells in samples.items() if len(cells) == 2 and "ham" in map(str.lower, cells)]
    if not table.header:
        worded = [column for column, cells in samples.items() if len(cells) < 10 and any(map(says_fine, cells))]
        worded = worded or flags
    return tuple(policies or worded * (len(worded) == 1))


def _number_columns(table: Table) -> tuple[int, ...]:
    def is_number(cell: str) -> bool:
        return bool(regex.match(f"{AMOUNT}|{MISSING}", cell.lower())) or is_label(cell)

    policies = table.named(*_POLICY_NAMES, *_LABEL_NAMES, *CREATED_NAMES)
    return tuple(
        column
        for column, heading in enumerate(table.header or [])
        if heading and not has_id_heading(table, column) and column not in policies
        if not _HINDSIGHT.search(plain_name(heading))
        if (cells := table.sample(column)) and all(map(is_number, cells))
    )
