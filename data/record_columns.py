"""Which columns of an export hold each record's title, body, id, date, link and mark as a duplicate."""

from itertools import chain

from ..errors import InputError
from .columns import chosen_roles, joined_columns
from .ids import find_id
from .lists import QUESTION_NAMES, text_column
from .table import Table

Roles = dict[str, tuple[int, ...]]
"""The columns of each role. A role that the table lacks has none."""

ROLES = ("title", "body", "id", "created", "url", "duplicate_of")
TITLE_NAMES = (*QUESTION_NAMES, "summary", "question_title", "short_description", "short_desc", "headline")
_BODY_NAMES = ("body", "description", "question_body", "body_markdown", "details", "content", "selftext", "text")
CREATED_NAMES = (
    *("created", "created_at", "creation_date", "created_date", "date_created", "created_on", "creation_time"),
    *("created_utc", "created_time", "opened", "opened_at", "asked", "asked_at", "date", "timestamp"),
)
_URL_NAMES = ("html_url", "web_url", "url", "link", "permalink")
_DUPLICATE_NAMES = ("duplicate_of", "duplicate_of_id", "dup_of", "dupe_of", "duplicate_id", "dup_id")
JIRA_DUPLICATES = "Outward issue link (Duplicate)"
JIRA_DUPLICATED_BY = "Inward issue link (Duplicate)"
_JIRA_KEY = "Issue key"
OTHER_NAMES = (*_BODY_NAMES, *CREATED_NAMES, *_URL_NAMES, *_DUPLICATE_NAMES, _JIRA_KEY)
_FORM = f"TEXT[,ID], or ROLE=COLUMN for any of the roles {', '.join(ROLES)}"


def named_roles(table: Table, option: str | None) -> Roles:
    """The roles that --columns settles, as in `title+body,id` or `created=Opened,url=`."""
    parts = [part.strip() for part in option.split(",")] if option else []
    assigned = [part for part in parts if "=" in part and part not in (table.header or [])]
    roles: Roles = {}
    if placed := [part for part in parts if part not in assigned]:
        text, *ids = chosen_roles(table, ",".join(placed), _FORM, [1, 2])
        roles = {"title": text[:1], "body": text[1:]} | ({"id": ids[0]} if ids else {})
    for part in assigned:
        role, _, name = map(str.strip, part.partition("="))
        role = role.lower()
        if role not in ROLES or roles.get(role) or (role == "title" and not name):
            raise InputError(f"--columns takes {_FORM}, each once, not {part!r}.")
        roles[role] = joined_columns(table, name) if name else ()
    for role in ("id", "created", "url"):
        if len(roles.get(role, ())) > 1:
            raise InputError(f"--columns {option} gives several columns for the role {role}, which takes one.")
    return roles


def found_roles(table: Table, named: Roles) -> Roles:
    """All roles: the named ones, and the others by their usual headings."""
    roles = dict(named)

    def taken() -> list[int]:
        return list(chain(*roles.values()))

    def usual(names: tuple[str, ...]) -> tuple[int, ...]:
        columns = (column for name in names for column in table.named(name))
        return tuple(column for column in columns if column not in taken())

    roles.setdefault("created", usual(CREATED_NAMES)[:1])
    roles.setdefault("url", usual(_URL_NAMES)[:1])
    roles.setdefault("duplicate_of", usual((*_DUPLICATE_NAMES, JIRA_DUPLICATES, JIRA_DUPLICATED_BY)))
    if "title" not in roles:
        roles["title"] = _title(table.without(taken()))
    roles.setdefault("body", usual(_BODY_NAMES)[:1])
    if "id" not in roles:
        column = find_id(table, taken(), preferred=_public_id_name(table))
        roles["id"] = () if column is None else (column,)
    return {role: roles[role] for role in ROLES}


def _title(table: Table) -> tuple[int, ...]:
    has_usual_title = bool(table.named(*TITLE_NAMES))
    try:
        return (text_column(table, TITLE_NAMES),)
    except InputError:
        if has_usual_title or not table.named(*_BODY_NAMES):
            raise
        return (text_column(table, _BODY_NAMES),)


def _public_id_name(table: Table) -> str:
    """Jira and GitHub also export an id of their own, which their users never see."""
    is_github = table.is_json and table.named("title") and table.named("body", "state", "url", "created_at")
    if is_github:
        return "number"
    return "Key" if table.named("Summary") and not table.named(_JIRA_KEY) else _JIRA_KEY
