"""The user's own numeric columns, such as the author's reputation."""

from ....features.core.columns import Numbers
from ....features.core.texts import State
from ..posts import NUMBER, Posts


def apply(state: State, posts: Posts) -> Numbers:
    return {name: posts.column(name) for name in posts.table.column_names if name.startswith(NUMBER)}
