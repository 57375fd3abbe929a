"""The colours that a token has, in each theme, once its aliases are followed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from context_gates.text import limits
from context_gates.text.errors import Unreadable
from context_gates.tokens import color
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.color import Color
from context_gates.tokens.definition import Definition, Layer, Theme

_REFERENCE = re.compile(r"(?:--|[$@])[\w-]+")
# These are compiled when first used, as most projects need few of them.
_ALIAS = r"var\(\s*(?P<property>--[\w-]+)\s*(?:,\s*(?P<fallback>.*))?\)|(?P<variable>[$@][\w-]+)"
_WRAPPED_ALIAS = (
    r"(?P<function>[a-z]+)\(\s*(?:var\(\s*(?P<property>--[\w-]+)\s*\)|(?P<variable>[$@][\w-]+))"
    r"\s*(?P<alpha>[,/][^(),]*)?\)"
)
_WRAPPER = r"\b(rgb|hsl|hwb|lab|lch|oklab|oklch)a?\(\s*var\(\s*(--[\w-]+)"
_BARE_HSL = r"[\d.]+(?:deg)?[ ,]+[\d.]+%[ ,]+[\d.]+%(?: ?[,/] ?[\d.]+%?)?"
_BARE_RGB = r"\d{1,3}[ ,]+\d{1,3}[ ,]+\d{1,3}"
_MEASURE = r"-(?:offset|pos|position|size|margin|padding|inset|spac\w+|flex|scale|radius)\b"
_COLOR_AND_ALPHA = r"rgba?\((#\w+|[a-z]+|[a-z]+\([^()]*\)) ?,([^,]+)\)"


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
        self._texts = catalog.texts.values()
        self._steps_left = 0
        self._holders: dict[Color | None, list[str]] = defaultdict(list)
        self._users: dict[str, list[str]] = defaultdict(list)
        for definitions in catalog.by_name.values():
            for definition in definitions:
                self._index(definition)

    def _index(self, definition: Definition) -> None:
        name, value = definition.name, definition.value
        for written in filter(None, (value, definition.hex)):
            if parsed := _parse(written):
                self._holders[parsed.opaque].append(name)
                continue
            for reference in _REFERENCE.findall(written):
                self._users[reference].append(name)
            if "," in written or " " in written:  # a fallback or bare channels: it may be anything
                self._holders[None].append(name)

    def suspects(self, opaque: Color) -> list[str]:
        """The tokens that hold a colour or lead to one that does, in their order."""
        found = {*self._holders[opaque], *self._holders[None]}
        for _ in range(limits.ALIAS_HOPS):
            found.update([user for name in found for user in self._users.get(name, ())])
        return [name for name in self._by_name if name in found] if found else []

    @cached_property
    def _wrappers(self) -> dict[str, str]:
        """The functions in which the token files themselves put bare channels."""
        uses = (use for text in self._texts for use in re.findall(_WRAPPER, text))
        return {name: function for function, name in uses}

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
        if re.search(_MEASURE, resolved.leaf) and resolved.leaf not in self._wrappers:
            return ""
        by_shape = (
            "hsl"
            if re.fullmatch(_BARE_HSL, text)
            else "rgb"
            if re.fullmatch(_BARE_RGB, text)
            else ""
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
            reason = f"the aliases of {definition.name} take more steps than {limits.ALIAS_STEPS:,}"
            raise Unreadable(definition.file, reason, "give fewer themes their own aliases")
        found = None if text.startswith("#") else _alias(text)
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


def _alias(text: str) -> re.Match[str] | None:
    return re.fullmatch(_ALIAS, text) or re.fullmatch(_WRAPPED_ALIAS, text)


def _parse(text: str) -> Color | None:
    """Also `rgba(#000, 0.5)`, which Sass and Tokens Studio allow."""
    if text.startswith("rgb") and (found := re.fullmatch(_COLOR_AND_ALPHA, text)):
        base, veil = color.parse(found[1]), color.parse(f"rgba(0,0,0,{found[2]})")
        return base._replace(alpha=veil.alpha) if base and veil else None
    return color.parse(text)
