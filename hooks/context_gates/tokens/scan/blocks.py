"""What the selectors and at-rules around a statement ask of the page."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from context_gates.tokens.scan import css

#: Such as (".brand-b", "data-theme=dark", "scheme=dark", "@print"). `:root` asks for nothing.
Conditions = tuple[str, ...]
#: It names no theme, and only tells a value from its fallback.
SUPPORTS = "@supports"
#: Goes before what is asked of a sibling or a child, from which nothing is inherited.
BESIDE = "~"

_NOISE = r"(?s)/\*.*?(?:\*/|\Z)|//[^\n]*|:not\([^)]*\)?|[\"']"
_CONDITION = r"[.#][A-Za-z][\w-]*|(?<=\[)[\w-]+(?:[~*]?=[\w-]+)?|scheme=\w+"
_BEFORE_SIBLING = r"[^\s>+~]* ?[+~](?![=\d]| \d)"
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
            outer = blocks[-1].ways
            if prelude.lstrip("& ").startswith(("+", "~")):
                outer = tuple((*way[:-1], *map(_beside, way[-1:])) for way in outer)
            ways = [(*a, *b)[:_MOST] for a in outer for b in _ways(prelude)[:_MOST]]
            blocks.append(Block(tuple(dict.fromkeys(ways))[:_MOST], prelude))
        elif statement.end_mark == "}" and len(blocks) > 1:
            blocks.pop()


def _ways(prelude: str) -> list[Conditions]:
    tight = re.sub(r"(?<=scheme) ?: ?| ?= ?", "=", " ".join(prelude.split()))
    rule, _, rest = tight.partition(" ")
    if not rule.startswith("@"):
        return [tuple(_of_selector(each)) for each in tight.split(",")]
    is_negated = rest.startswith("not ")
    if scheme := re.search(r"scheme=(\w+)", tight):
        opposite = "scheme=light" if scheme[1] == "dark" else "scheme=dark"
        features = re.findall(r"and (\([^()=]*\))|(\([^()=]*\)) and", rest)
        return [(opposite if is_negated else scheme[0], *(f"@{a or b}" for a, b in features))]
    if rule == "@variant":
        return [of_variant(rest)]
    if rule in ("@media", "@mixin") or is_negated:
        return [(f"@{rest}",)]
    return [(SUPPORTS,) if rule == SUPPORTS else ()]


def _of_selector(selector: str) -> Iterator[str]:
    for found in islice(re.finditer(_CONDITION, selector), _MOST):
        is_child = ":has(" in selector[: found.start()].rpartition(")")[2]
        is_beside = is_child or re.match(_BEFORE_SIBLING, selector[found.end() :])
        yield _beside(found[0]) if is_beside else found[0]


def of_variant(variant: str) -> Conditions:
    """What a Tailwind variant such as `dark` asks for. `not-dark` asks nothing, like `:not()`."""
    if variant.startswith("not-"):
        return ()
    return (_beside(variant) if re.search(r"\b(?:has|peer)\b|[+~]", variant) else f"@{variant}",)


def _beside(condition: str) -> str:
    return condition if condition.startswith("@") else BESIDE + condition.removeprefix(BESIDE)


def label(condition: str) -> str:
    """The part that may name a theme."""
    return condition.rpartition("=")[2]
