"""The few frontmatter keys that decide when a rule loads.

This is no YAML parser, on purpose: the tools accept `globs: *.ts`, which YAML refuses.
"""

import re

from context_gates.text.markdown import FRONTMATTER

_COMMENT = re.compile(r"(?:^|\s)#.*")
_ITEM = re.compile(r"(?:\{[^{}]*\}|[^,])+")  # a comma inside braces belongs to the glob


def values(text: str, key: str) -> list[str]:
    """The items under `key`, whether written as a list or as one string with commas."""
    block = FRONTMATTER.match(text)
    entry = block and re.search(
        rf"^{key}[ \t]*:(.*(?:\n(?:[\s#\]-].*)?$)*)", block[1], re.MULTILINE
    )
    if not entry:
        return []
    lines = [_COMMENT.sub("", line).strip().removeprefix("- ") for line in entry[1].splitlines()]
    joined = ",".join(filter(None, lines))
    if joined.startswith("[") and joined.endswith("]"):
        joined = joined[1:-1]
    items = (item.strip(" \t'\"") for item in _ITEM.findall(joined))
    return [item for item in items if item not in ("", "null", "~", "|", ">", ">-", "|-")]


def body(text: str) -> str:
    block = FRONTMATTER.match(text)
    return text[block.end() :] if block else text
