"""The table of features, whose active ones keep their entries in the hot file."""

import re
from itertools import pairwise

from context_gates.text.errors import Unreadable

_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_ACTIVE = re.compile(r"\W*in\\?[_ -]progress\b", re.IGNORECASE)


def active(path: str, text: str) -> set[str]:
    found = set()
    has_table = False
    columns = None
    for line, following in pairwise([*text.splitlines(), ""]):
        cells = [
            cell.strip(" \t`*") for cell in re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
        ]
        if "|" in following and _RULE.fullmatch(following):
            columns = _columns([cell.lower() for cell in cells])
            has_table |= columns is not None
        elif columns and len(cells) > max(columns) and _ACTIVE.match(cells[columns[1]]):
            found.add(re.sub(r"^\[(.*?)\].*", r"\1", cells[columns[0]]))  # a slug may be a link
    if not has_table and "|" in text:
        hint = "head it `| slug | status |`, with `|---|---|` below"
        raise Unreadable(path, "no table has a `status` column", hint)
    return found


def _columns(titles: list[str]) -> tuple[int, int] | None:
    """Where the slug and the status are."""
    if "status" not in titles:
        return None
    return titles.index("slug") if "slug" in titles else 0, titles.index("status")
