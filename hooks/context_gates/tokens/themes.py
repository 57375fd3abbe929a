"""The combinations of brand and theme in which tokens have values.

Files, sets and modes combine freely: each group of rivals is an axis. The themes of a style sheet
are only those that it spells out.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

from context_gates.text import paths
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.definition import (
    DARK,
    LIGHT,
    SCHEMES,
    Definition,
    Theme,
    off,
    theme_of,
    words,
)
from context_gates.tokens.scan import blocks
from context_gates.tokens.switches import Switches

MOST_COMBINATIONS = 256

_NONE: Theme = frozenset()
_DEFAULTS = (_NONE, LIGHT, frozenset({"base"}))


class Choice(NamedTuple):
    name: str
    words: Theme
    #: The file of a declared variant.
    file: str = ""

    @property
    def theme(self) -> Theme:
        return self.words | {self.file} if self.file else self.words


class Combination(NamedTuple):
    names: tuple[str, ...]
    theme: Theme
    #: The conditions that set it apart from others of the same name.
    under: blocks.Conditions = ()

    @property
    def title(self) -> str:
        return " ".join(self.names)


Axis = list[Choice]


class Themes:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._definitions = [each for found in catalog.by_name.values() for each in found]
        declared = (layer.files for layer in catalog.sources.layers if layer.variants)
        self.axes = [*(_variants(files) for files in declared if files), *self._rivals()]
        self._switches = Switches(catalog)

    def _rivals(self) -> list[Axis]:
        """Undeclared files, sets and modes are rivals if they define the same token."""
        contested = (found for found in self._catalog.by_name.values() if len(found) > 1)
        groups: list[set[Theme]] = []
        for rivals in dict.fromkeys(frozenset(d.labels - SCHEMES for d in f) for f in contested):
            related = [group for group in groups if any(group & rivals)]
            merged = set(rivals).union(*related)
            if not all(_NONE in each for each in (rivals, *related)):
                merged.discard(_NONE)
            groups = [*(group for group in groups if group not in related), merged]
        return [[*map(_choice, sorted(group, key=sorted))] for group in groups if any(group)]

    def axes_of(self, definitions: Iterable[Definition]) -> list[Axis]:
        words = _NONE.union(*(each.theme for each in definitions))
        return [axis for axis in self.axes if any(choice.theme & words for choice in axis)]

    def combinations(
        self, definitions: list[Definition], axes: list[Axis] | None = None
    ) -> Iterator[Combination]:
        """All that can make a difference to these definitions, or else all of these axes."""
        spelled = self._spelled(definitions)
        if axes is not None and self._has_dark:
            spelled.setdefault(DARK, {()})
        own = [_choice(each) for each in sorted(spelled, key=sorted)]
        seen = set()
        for choices in product(*(self.axes_of(definitions) if axes is None else axes), own):
            for under in sorted(spelled[choices[-1].words]):
                for theme in self._switches.settle(_theme(choices), under):
                    if theme not in seen and not theme >= SCHEMES:
                        seen.add(theme)
                        names = self._names(choices, theme)
                        is_alone = len(own) == 1 and not self._light_switches
                        yield Combination(names or ("default",)[is_alone:], theme, under)

    def of_token(self, name: str) -> Iterator[Combination]:
        """Those that can make a difference to a token's value, up to the limit."""
        return islice(self.combinations(self._catalog.closure([name])), MOST_COMBINATIONS)

    def _spelled(self, definitions: list[Definition]) -> dict[Theme, set[blocks.Conditions]]:
        """The themes that their style sheets spell out, each with the ways to switch it on."""
        found: dict[Theme, set[blocks.Conditions]] = defaultdict(set, {_NONE: {()}})
        for each in definitions:
            theme = (each.theme - each.labels - {each.file}) | (each.labels & SCHEMES)
            way = tuple(c for c in each.conditions if c in self._switches.conditions)
            found[theme - LIGHT].add(way)
        if any(blocks.SUPPORTS in each.conditions for each in definitions):
            for ways in found.values():
                ways |= {(*way, blocks.SUPPORTS) for way in ways if blocks.SUPPORTS not in way}
        return found

    def _names(self, choices: tuple[Choice, ...], theme: Theme) -> tuple[str, ...]:
        """What is not dark is light, unless the light theme has to be switched on."""
        names = tuple(choice.name for choice in choices if choice.file or choice.words)
        is_light = not self._light_switches <= theme if self._light_switches else self._has_dark
        is_said = any(choice.words & SCHEMES for choice in choices)
        return (*names, "light") if is_light and not is_said else names

    def at(self, conditions: blocks.Conditions, definitions: list[Definition]) -> Iterator[Theme]:
        """The themes that may hold under these selectors: theirs, or else the default one.

        Where no choice is known to be the default, it may be any of them.
        """
        words = theme_of(*(blocks.label(each) for each in conditions if self._words(each)))
        axes = [
            [choice for choice in axis if choice.words and choice.words <= words]
            or [choice for choice in axis if choice.words in _DEFAULTS]
            or axis
            for axis in self.axes_of(definitions)
        ]
        met = (*conditions, blocks.SUPPORTS)  # as in a browser of today
        for theme in (_theme((*choices, _choice(words))) for choices in product(*axes)):
            yield from self._switches.settle(theme - LIGHT if theme >= SCHEMES else theme, met)
        if DARK - words and any(map(_is_dark, conditions)):
            yield from self.at((*conditions, "@dark"), definitions)  # which may go along with ours

    def telling(self, ways: Iterable[blocks.Conditions]) -> tuple[blocks.Conditions, ...]:
        """Without the conditions that say nothing of the theme, as most classes do not."""
        known = self._switches.conditions
        return tuple(
            tuple(c for c in way if c in known or self._words(c) or _is_dark(c)) for way in ways
        )

    def _words(self, condition: str) -> Theme:
        """`.dark` turns a theme on if the tokens stand under it, or do not say what does."""
        words = theme_of(blocks.label(condition))
        is_around = not condition.startswith(blocks.BESIDE)
        is_ours = condition in self._conditions or (is_around and words <= self._labels)
        return words if is_ours or condition.startswith("@") else _NONE

    @cached_property
    def _conditions(self) -> set[str]:
        return {condition for each in self._definitions for condition in each.conditions}

    @cached_property
    def _labels(self) -> Theme:
        chosen = (choice.words for axis in self.axes for choice in axis)
        return _NONE.union(*chosen, *(each.labels for each in self._definitions))

    @cached_property
    def _light_switches(self) -> Theme:
        """What the default theme of a dark-first style sheet has off."""
        default = next(self._switches.settle(LIGHT, ()))
        lights = off(c for c in self._switches.conditions if theme_of(blocks.label(c)) == LIGHT)
        return lights if lights <= default else _NONE

    @cached_property
    def _has_dark(self) -> bool:
        return any(each.theme >= DARK for each in self._definitions)


def _is_dark(condition: str) -> bool:
    return theme_of(blocks.label(condition)) == DARK


def _variants(files: tuple[str, ...]) -> Axis:
    """`dark-dimmed` beside `dark` is a dark theme, as `acme-dark` is. `dark-blue` is a brand."""
    stems = {path: paths.name(path).rpartition(".")[0].removesuffix(".tokens") for path in files}
    has_scheme = any(theme_of(stem) in (LIGHT, DARK) for stem in stems.values())
    all_end_so = all(SCHEMES.intersection(words(stem)[-1:]) for stem in stems.values())
    idle = _NONE if has_scheme or all_end_so else SCHEMES
    return [Choice(stem, theme_of(stem) - idle, path) for path, stem in stems.items()]


def _choice(words: Theme) -> Choice:
    return Choice(" ".join(sorted(words, key=lambda word: (word in SCHEMES, word))), words)


def _theme(choices: Iterable[Choice]) -> Theme:
    theme = _NONE.union(*(choice.theme for choice in choices))
    return theme if theme >= DARK else theme | LIGHT
