"""What the selectors and at-rules around a statement ask of the page."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from context_gates.tokens.scan import css

#: Such as (".brand-b", "data-theme=dark", "scheme=dark", "@print"). `:root` asks for nothing.
Conditions = tuple[str, ...]

_NOISE = r"(?s)/\*.*?(?:\*/|\Z)|//[^\n]*|:not\([^)]*\)?|[\"']"
_CONDITION = r"[.#][A-Za-z][\w-]*|(?<=\[)[\w-]+(?:[~*]?=[\w-]+)?|scheme=\w+"
_MOST = 16


class Block(NamedTuple):
    #: One for each selector of a list.
    ways: tuple[Conditions, ...] = ((),)
    #: The innermost selector or at-rule, or "" outside all blocks.
    prelude: str = ""


def walk(text: str, syntax: str) -> Iterator[tuple[css.Statement, Block]]:
    """Each statement, masked, with the block in which it stands."""
    blocks = [Block()]
    for statement in css.statements(css.mask(text, syntax), syntax):
        yield statement, blocks[-1]
        if statement.end_mark == "{":
            written = text[statement.start : statement.start + len(statement.text)]
            prelude = re.sub(_NOISE, "", written).strip()
            ways = [(*a, *b)[:_MOST] for a in blocks[-1].ways for b in _ways(prelude)[:_MOST]]
            blocks.append(Block(tuple(dict.fromkeys(ways))[:_MOST], prelude))
        elif statement.end_mark == "}" and len(blocks) > 1:
            blocks.pop()


def _ways(prelude: str) -> list[Conditions]:
    tight = re.sub(r"(?<=scheme) ?: ?| ?= ?", "=", " ".join(prelude.split()))
    rule, _, rest = tight.partition(" ")
    if not rule.startswith("@"):
        return [tuple(re.findall(_CONDITION, each)) for each in tight.split(",")]
    if scheme := re.search(r"scheme=\w+", tight):
        return [(scheme[0],)]
    # A browser of today supports what a style sheet asks about.
    is_condition = rule in ("@media", "@mixin", "@variant") or rest.startswith("not ")
    return [(f"@{rest}",) if is_condition else ()]


def label(condition: str) -> str:
    """The part that may name a theme."""
    return condition.rpartition("=")[2]
