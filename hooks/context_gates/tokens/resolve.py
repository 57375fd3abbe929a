"""The colours that a token has, in each theme, once its aliases are followed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from context_gates.core import limits
from context_gates.core.errors import Unreadable
from context_gates.tokens import color
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.color import Color
from context_gates.tokens.definition import Definition, Layer, Theme

_REFERENCE = (
    r"var\(\s*(?P<property>--[\w-]+)\s*(?:,\s*(?P<fallback>.*))?\)|(?P<variable>[$@][\w-]+)"
)
_ALIAS = re.compile(_REFERENCE)
_WRAPPED_ALIAS = re.compile(
    r"(?P<function>[a-z]+)\(\s*(?:var\(\s*(?P<property>--[\w-]+)\s*\)|(?P<variable>[$@][\w-]+))"
    r"\s*(?P<alpha>[,/][^(),]*)?\)"
)
_WRAPPER = re.compile(r"\b(rgb|hsl|hwb|lab|lch|oklab|oklch)a?\(\s*var\(\s*(--[\w-]+)")
_BARE_HSL = re.compile(r"[\d.]+(?:deg)?[ ,]+[\d.]+%[ ,]+[\d.]+%(?: ?[,/] ?[\d.]+%?)?")
_BARE_RGB = re.compile(r"\d{1,3}[ ,]+\d{1,3}[ ,]+\d{1,3}")
_COLOR_AND_ALPHA = re.compile(r"rgba?\((#\w+|[a-z]+|[a-z]+\([^()]*\)) ?,([^,]+)\)")


class Value(NamedTuple):
    """A token's colour in one theme."""

    color: Color | None
    fallback: Color | None
    theme: Theme
    layer: Layer
    #: The function that bare channels have to stand in, or "".
    wrapper: str


class _Resolved(NamedTuple):
    text: str
    hex: str
    theme: Theme
    leaf: str


class Resolver:
    def __init__(self, catalog: Catalog) -> None:
        self._by_name = catalog.by_name
        self._wrappers = {
            name: function
            for text in catalog.texts.values()
            for function, name in _WRAPPER.findall(text)
        }
        self._steps_left = 0

    def values(self, name: str) -> list[Value]:
        self._steps_left = limits.ALIAS_STEPS
        definitions = self._by_name[name]
        return [
            self._value(definition, resolved)
            for definition, theme, ruled_out in _branches(definitions, frozenset(), frozenset())
            for resolved in self._follow(definition, definition.value, theme, ruled_out, 0)
        ]

    def _value(self, definition: Definition, resolved: _Resolved) -> Value:
        text = resolved.text
        wrapper = "" if definition.path else self._wrapper(definition.name, resolved)
        parsed = _parse(f"{wrapper}({text})" if wrapper else text)
        fallback = color.parse(resolved.hex)
        if parsed and fallback:
            fallback = fallback._replace(alpha=parsed.alpha)
        is_alias = resolved.leaf != definition.name
        layer = definition.layer or ("semantic" if is_alias else "primitive")
        return Value(parsed, fallback, resolved.theme, layer, wrapper)

    def _wrapper(self, name: str, resolved: _Resolved) -> str:
        text = resolved.text
        if not text[:1].isdigit() and not text.startswith("."):
            return ""
        by_shape = (
            "hsl" if _BARE_HSL.fullmatch(text) else "rgb" if _BARE_RGB.fullmatch(text) else ""
        )
        return self._wrappers.get(name) or self._wrappers.get(resolved.leaf) or by_shape

    def _follow(
        self,
        definition: Definition,
        text: str,
        theme: Theme,
        ruled_out: frozenset[Theme],
        hops: int,
    ) -> Iterator[_Resolved]:
        self._steps_left -= 1
        if self._steps_left < 0:
            reason = (
                f"the aliases of {definition.name} branch past the limit of {limits.ALIAS_STEPS:,}"
            )
            raise Unreadable(definition.file, reason, "give fewer themes their own aliases")
        found = _ALIAS.fullmatch(text) or _WRAPPED_ALIAS.fullmatch(text)
        if not found:
            yield _Resolved(text, definition.hex, theme, definition.name)
            return
        parts = found.groupdict()
        targets = self._by_name.get(parts["property"] or parts["variable"], [])
        if hops >= limits.ALIAS_HOPS:  # which also ends every cycle
            return
        if not targets and parts.get("fallback"):
            yield from self._follow(definition, parts["fallback"], theme, ruled_out, hops + 1)
        for target, narrower, excluded in _branches(targets, theme, ruled_out):
            for inner in self._follow(target, target.value, narrower, excluded, hops + 1):
                if function := parts.get("function"):
                    inner = inner._replace(text=f"{function}({inner.text}{parts['alpha'] or ''})")
                yield inner


def _branches(
    definitions: list[Definition], theme: Theme, ruled_out: frozenset[Theme]
) -> Iterator[tuple[Definition, Theme, frozenset[Theme]]]:
    """The definitions that can apply under `theme`.

    Each comes with the theme that choosing it implies, and with the themes that this rules
    out: under those, one of its siblings would have applied.
    """
    if len(definitions) == 1:
        yield definitions[0], theme | definitions[0].theme, ruled_out
        return
    applying = [each for each in definitions if each.theme and each.theme <= theme]
    options = [max(applying, key=lambda each: len(each.theme))] if applying else definitions
    for chosen in options:
        if chosen.theme not in ruled_out:
            narrower = theme | chosen.theme
            rivals = (each.theme for each in definitions if not each.theme <= narrower)
            yield chosen, narrower, ruled_out.union(rivals)


def _parse(text: str) -> Color | None:
    """Also `rgba(#000, 0.5)`, which Sass and Tokens Studio allow."""
    if found := _COLOR_AND_ALPHA.fullmatch(text):
        base, veil = color.parse(found[1]), color.parse(f"rgba(0,0,0,{found[2]})")
        return base._replace(alpha=veil.alpha) if base and veil else None
    return color.parse(text)
