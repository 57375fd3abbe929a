"""One value of one token, in whatever format it was written."""

import re
from functools import cache
from typing import Literal, NamedTuple

Layer = Literal["semantic", "primitive"]
#: The words that set a value apart from the token's others, such as {"dark", "brand-b"}.
Theme = frozenset[str]

SCHEMES = frozenset({"light", "dark"})

_FILLER = frozenset({"theme", "themes", "mode", "scheme", "tokens", "token", "default", "root"})
_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


class Definition(NamedTuple):
    #: `--x`, `$x` or `@x`.
    name: str
    #: As CSS. An alias is `var(--x)`, `$x` or `@x`, also if JSON wrote it as `{x}`.
    value: str
    theme: Theme
    file: str
    #: The dotted path of a JSON token.
    path: str = ""
    #: As a marker sets it. Without one, an alias is semantic and a literal is primitive.
    layer: Layer | None = None
    #: The note of a deprecated token, which may be "".
    deprecated: str | None = None
    #: The sRGB fallback of a colour in another space.
    hex: str = ""


def words(text: str) -> list[str]:
    return _WORD.findall((text if text.islower() else _HUMP.sub(" ", text)).lower())


@cache
def css_name(path: str, prefix: str) -> str:
    """`color.textSubtle` is `--ds-color-text-subtle`, as Style Dictionary names it."""
    return "--" + "-".join([*filter(None, [prefix]), *words(path.removesuffix(".$root"))])


@cache
def theme_of(*labels: str) -> Theme:
    """The theme that file names, set names, modes or selectors such as `darkTheme` stand for."""
    found: set[str] = set()
    for label in labels:
        parts = [word for word in words(label) if word not in _FILLER]
        schemes = SCHEMES.intersection(parts)
        if len(schemes) == 1:
            found = (found - SCHEMES) | schemes  # the later label is the more specific
        if rest := "-".join(word for word in parts if word not in SCHEMES):
            found.add(rest)
    return frozenset(found)
