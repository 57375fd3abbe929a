"""The token that has exactly a literal's value, and how to say so."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from context_gates.text.words import listing, shorten
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.color import OPAQUE, Color
from context_gates.tokens.definition import Layer, words
from context_gates.tokens.resolve import Resolver, Value
from context_gates.tokens.scan.literals import Literal

_ROLES = {
    **dict.fromkeys(("text", "fg", "foreground", "ink", "content", "on", "font"), "text"),
    **dict.fromkeys(("background", "bg", "surface", "canvas"), "background"),
    **dict.fromkeys(("border", "outline", "ring", "divider", "stroke"), "border"),
    **dict.fromkeys(("icon", "fill"), "icon"),
    "shadow": "shadow",
}
_VARIABLE_SYNTAXES = {"$": ("scss", "sass"), "@": ("less",)}


class Candidate(NamedTuple):
    name: str
    layer: Layer
    alpha: int | None
    wrapper: str
    #: The themes in which the token has this value, or () if it has it in all.
    only_in: tuple[str, ...]

    @property
    def usage(self) -> str:
        reference = f"var({self.name})" if self.name.startswith("--") else self.name
        return f"{self.wrapper}({reference})" if self.wrapper else reference

    def fits(self, syntax: str) -> bool:
        return syntax in _VARIABLE_SYNTAXES.get(self.name[0], (syntax,))


class Advice(NamedTuple):
    summary: str
    hint: str
    data: dict[str, object]


class Palette:
    def __init__(self, catalog: Catalog, docs: str) -> None:
        self.problems = catalog.problems
        self._catalog = catalog
        self._docs = docs
        self._resolver = Resolver(catalog)
        self._candidates: dict[str, list[tuple[Color, Candidate]]] = {}
        self._best: dict[tuple[Color, str | None, str], Candidate | None] = {}

    def _with_color(self, opaque: Color) -> Iterator[Candidate]:
        for name in self._resolver.suspects(opaque):
            if name not in self._candidates:
                is_usable = self._catalog.deprecation(name) is None
                self._candidates[name] = list(self._describe(name)) if is_usable else []
            yield from (each for color, each in self._candidates[name] if color == opaque)

    def _describe(self, name: str) -> Iterator[tuple[Color, Candidate]]:
        values = self._resolver.values(name)
        by_color: dict[Color, list[Value]] = defaultdict(list)
        for value in values:
            for color in filter(None, {value.color, value.fallback}):
                by_color[color].append(value)
        for color, matching in by_color.items():
            everywhere = len(matching) == len(values) and any("dark" not in v.theme for v in values)
            only_in = () if everywhere else _theme_names(matching, values)
            first = matching[0]
            yield color.opaque, Candidate(name, first.layer, color.alpha, first.wrapper, only_in)

    def advise(self, literal: Literal) -> Advice:
        question = (literal.color, _role_of_target(literal.target), literal.syntax)
        if question not in self._best:
            self._best[question] = self._choose(*question)
        best = self._best[question]
        token = best if best and best.fits(literal.syntax) else None
        differs = token is not None and token.alpha != literal.color.alpha
        data: dict[str, object] = {
            "literal": literal.written,
            "token": token and token.name,
            "layer": token and token.layer,
            "alpha_differs": differs,
        }
        written = shorten(literal.written)
        if token is None:
            cause = (
                f"{best.name} has it, but does not work here" if best else "no token has this value"
            )
            return Advice(
                f"{written}: {cause}", f"choose a token from {self._docs}, or add one", data
            )
        notes = _notes(token, literal.color)
        summary = f"{written}: use {token.usage}" + (f" ({'; '.join(notes)})" if notes else "")
        hint = "write the token in its place"
        if token.layer == "primitive":
            hint = f"no semantic token fits as well; {self._docs} may have one for this purpose"
        return Advice(summary, hint, data)

    def _choose(self, color: Color, role: str | None, syntax: str) -> Candidate | None:
        def rank(candidate: Candidate) -> tuple[int, ...]:
            own_role = _role(candidate.name)
            return (
                not candidate.fits(syntax),
                candidate.alpha != color.alpha,
                candidate.layer != "semantic",
                0 if role is None or own_role == role else 1 if own_role is None else 2,
                bool(candidate.only_in),
                all("dark" in theme for theme in candidate.only_in),
                candidate.alpha != OPAQUE,
                candidate.name.rpartition("-")[2].isdigit(),
            )

        # `transparent` is black with no alpha, and no answer to a colour that can be seen.
        visible = (c for c in self._with_color(color.opaque) if c.alpha or color.alpha == 0)
        return min(visible, key=rank, default=None)


def _theme_names(matching: list[Value], values: list[Value]) -> tuple[str, ...]:
    """Where the matches are all the values of one theme, such as `dark`, that word is enough."""
    for word in sorted(frozenset.intersection(*(value.theme for value in matching))):
        if sum(word in value.theme for value in values) == len(matching):
            return (word,)
    return tuple(dict.fromkeys(" ".join(sorted(value.theme)) or "default" for value in matching))


def _notes(token: Candidate, color: Color) -> list[str]:
    notes = ["a primitive token"] if token.layer == "primitive" else []
    if token.only_in:
        themes = "theme" if len(token.only_in) == 1 else "themes"
        notes.append(f"it matches in the {listing(token.only_in, most=4)} {themes} only")
    if token.alpha != color.alpha:
        notes.append(
            f"the alpha differs: {_alpha(color.alpha)} here, {_alpha(token.alpha)} in the token"
        )
    return notes


def _alpha(alpha: int | None) -> str:
    return "variable" if alpha is None else f"{round(alpha / OPAQUE, 2):g}"


def _role(name: str) -> str | None:
    """`text-field-bg` is a background, but `text-on-bg` and `text-muted` are text."""
    parts = words(name)
    if parts and parts[-1] in _ROLES and "on" not in parts:
        return _ROLES[parts[-1]]
    return next((_ROLES[word] for word in parts if word in _ROLES), None)


def _role_of_target(target: str) -> str | None:
    parts = words(target)
    if parts[-1:] == ["shadow"]:
        return "shadow"
    return "text" if parts in (["color"], ["style", "color"]) else _role(target)
