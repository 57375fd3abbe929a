"""The value that a token has in one theme, once its aliases are followed."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from context_gates.text import limits
from context_gates.tokens import color
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.color import Color
from context_gates.tokens.definition import DARK, LIGHT, SCHEMES, Definition, Theme

MOST_HOPS = 40

# These are compiled when first used, as most projects need few of them.
_ALIAS = r"var\( ?([^\s,()]+) ?(?:,((?:[^()]|\((?:[^()]|\([^()]*\))*\))*))?\)|([$@][\w-]+)"
_WRAPPER = r"\b(rgb|hsl|hwb|lab|lch|oklab|oklch)a?\(\s*var\(\s*(--[\w-]+)"
_BARE_HSL = r"[\d.]+(?:deg)?[ ,]+[\d.]+%[ ,]+[\d.]+%(?: ?[,/] ?[\d.]+%?)?"
_BARE_RGB = r"\d{1,3}[ ,]+\d{1,3}[ ,]+\d{1,3}"
_MEASURE = r"-(?:offset|pos|position|size|margin|padding|inset|spac\w+|flex|scale|radius)\b"
_LONGEST_VALUE = 2_000


class Value(NamedTuple):
    color: Color
    #: As CSS, with no alias left.
    text: str
    #: The token's own definition, then those that it leads to.
    through: tuple[Definition, ...]
    #: The function that bare channels have to stand in, or "".
    wrapper: str

    @property
    def fallback(self) -> Color | None:
        """The sRGB colour that a token in another space gives as its equal."""
        leaf = self.through[-1]
        return color.parse(leaf.hex) if leaf.hex and leaf.value == self.text else None


class _NoValue(Exception):
    """An alias leads to nothing, goes round, or takes too long."""


def pick(definitions: Sequence[Definition], theme: Theme) -> Definition | None:
    """The one that holds: of the highest layer, then the most specific, then the last."""
    holding = [each for each in reversed(definitions) if each.holds_in(theme)]
    if not holding and theme >= DARK:  # the dark theme need only say what differs
        return pick(definitions, theme - DARK | LIGHT)
    return max(holding, key=lambda d: (d.rank, len(d.theme - SCHEMES), len(d.theme)), default=None)


class Resolver:
    def __init__(self, catalog: Catalog, most_hops: int = MOST_HOPS) -> None:
        self._catalog = catalog
        self._most_hops = most_hops

    def value(self, name: str, theme: Theme) -> Value | None:
        """None unless the token is a colour that can be computed."""
        own = pick(self._catalog.by_name.get(name, ()), theme)
        if own is None or own.is_color is False:
            return None
        through = [own]
        try:
            text = self._expanded(own.value, theme, (own,), through)
        except _NoValue:
            return None
        wrapper = self._wrapper(name, through[-1].name, text) if own.form == "css" else ""
        found = compute(f"{wrapper}({text})" if wrapper else text)
        return Value(found, text, tuple(through), wrapper) if found else None

    def _expanded(
        self, text: str, theme: Theme, way: tuple[Definition, ...], through: list[Definition]
    ) -> str:
        def follow(name: str, fallback: str | None = None) -> str:
            # One that names itself builds on the value beneath it, as a later Sass variable does.
            named = self._catalog.by_name.get(name, ())
            others = [each for each in named if not any(each is step for step in way)]
            target = pick(others, theme)
            if target is None and len(others) == 1 and others[0].form != "css":
                target = others[0]  # a palette in a file called `dark` is there for all themes
            if len(way) > self._most_hops or len(through) > limits.ALIAS_STEPS:
                raise _NoValue
            if target:
                through.append(target)
                return self._expanded(target.value, theme, (*way, target), through)
            if fallback is None or len(others) < len(named):
                raise _NoValue
            return self._expanded(fallback.strip(), theme, way, through)

        if len(text) > _LONGEST_VALUE:
            raise _NoValue
        if text.startswith("#"):
            return text
        if text.startswith("var(") and text[4:-1] in self._catalog.by_name:
            return follow(text[4:-1])
        return re.sub(_ALIAS, lambda found: follow(found[1] or found[3], found[2]), text)

    @cached_property
    def _wrappers(self) -> dict[str, str]:
        """The functions in which the token files themselves put bare channels."""
        uses = (use for text in self._catalog.texts.values() for use in re.findall(_WRAPPER, text))
        return {name: function for function, name in uses}

    def _wrapper(self, name: str, leaf: str, text: str) -> str:
        if not text[:1].isdigit() and not text.startswith("."):
            return ""
        if known := self._wrappers.get(name) or self._wrappers.get(leaf):
            return known
        if re.search(_MEASURE, leaf):
            return ""
        shapes = (("hsl", _BARE_HSL), ("rgb", _BARE_RGB))
        return next((function for function, shape in shapes if re.fullmatch(shape, text)), "")


def compute(text: str) -> Color | None:
    if "(" not in text:
        return color.parse(text)
    from context_gates.tokens import computed

    return computed.value(text)
