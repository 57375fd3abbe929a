"""The table of features. An active one keeps its entries in the hot file; a done one should not."""

import re
from collections.abc import Mapping
from itertools import pairwise

from context_gates.memory.config import AIOSON_LOG, Log
from context_gates.repository.tree import Tree
from context_gates.text.encoding import decode
from context_gates.text.errors import Unreadable

_RULE = r"[\s|:]*-[\s|:-]*"
_ACTIVE = r"(?i)\W*in\\?[_ -]progress\b"
_DONE = r"(?i)\W*(?:done|completed?|closed|shipped)\b"

#: For each slug, the status in each of its rows.
Statuses = Mapping[str, list[str]]


def active(table: Statuses) -> set[str]:
    return _having(_ACTIVE, table)


def done(table: Statuses) -> set[str]:
    return _having(_DONE, table) - active(table)


def _having(status: str, table: Statuses) -> set[str]:
    return {slug for slug, rows in table.items() if any(re.match(status, row) for row in rows)}


def read(tree: Tree, log: Log) -> Statuses:
    path = log.features
    if not path or (log is AIOSON_LOG and path not in tree):
        return {}
    text = decode(path, tree.read(path))
    found: dict[str, list[str]] = {}
    has_table = False
    columns = None
    for line, following in pairwise([*text.splitlines(), ""]):
        cells = [
            cell.strip(" \t`*") for cell in re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
        ]
        if "|" in following and re.fullmatch(_RULE, following):
            columns = _columns([cell.lower() for cell in cells])
            has_table |= columns is not None
        elif columns and len(cells) > max(columns) and not re.fullmatch(_RULE, line):
            slug = re.sub(r"^\[(.*?)\].*", r"\1", cells[columns[0]])  # it may be a link
            found.setdefault(slug, []).append(cells[columns[1]])
    if not has_table and "|" in text:
        hint = "head it `| slug | status |`, with `|---|---|` below"
        raise Unreadable(path, "no table has a `status` column", hint)
    return found


def _columns(titles: list[str]) -> tuple[int, int] | None:
    """Where the slug and the status are."""
    if "status" not in titles:
        return None
    return titles.index("slug") if "slug" in titles else 0, titles.index("status")
