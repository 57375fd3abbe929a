"""The table of features, whose active ones keep their entries in the hot file."""

import re

from context_gates.core.errors import Unreadable


def active(path: str, text: str) -> set[str]:
    found = set()
    columns = None
    for line in text.splitlines():
        cells = [cell.strip(" \t`*") for cell in line.strip().strip("|").split("|")]
        titles = [cell.lower() for cell in cells]
        if "status" in titles and len(cells) > 1:
            columns = (titles.index("slug") if "slug" in titles else 0, titles.index("status"))
        elif columns and len(cells) > max(columns):
            slug, status = cells[columns[0]], titles[columns[1]]
            if re.search(r"\bin[_ -]progress\b", status):
                found.add(re.sub(r"^\[(.*?)\].*", r"\1", slug))
    if columns is None and "|" in text:
        raise Unreadable(path, "no table has a `status` column", "head it `| slug | status |`")
    return found
