"""Lists the themes in which tokens can have different values, and names them.

The variants of different groups combine freely. Selectors do not: a theme has both "dark" and
"compact" only if a style sheet has a block for `.dark.compact`.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

from context_gates.tokens.catalog import Catalog
from context_gates.tokens.definition import (
    DARK,
    LIGHT,
    NO_WORDS,
    SCHEMES,
    SUPPORTS,
    Definition,
    Words,
)
from context_gates.tokens.scan import blocks
from context_gates.tokens.themes import Theme, make_theme, variant_from_words
from context_gates.tokens.themes.competing_blocks import CompetingBlocks
from context_gates.tokens.themes.groups import VariantGroup, find_groups, is_contradictory

MAX_THEMES = 256


class _SelectorState(NamedTuple):
    """Which selectors are on in a theme: none, say, or `.dark`, or `.dark.compact`."""

    #: Such as {"dark", "compact"}. It never has "light", which is the default.
    words: Words
    #: If several blocks have these words, the conditions of the one that is on: (".dark",).
    conditions: blocks.Conditions = ()


class Themes:
    """The themes of one catalog."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        #: The groups of variants, such as the brands.
        self.groups = find_groups(catalog)
        self.competing_blocks = CompetingBlocks(catalog)

    def find_groups_affecting(self, definitions: list[Definition]) -> list[VariantGroup]:
        """List the groups of variants on which one of these definitions depends.

        A definition in `acme.json` depends on the brands, but not on the screen sizes.
        """
        return [group for group in self.groups if any(map(group.affects, definitions))]

    def for_tokens(self, *names: str) -> Iterator[Theme]:
        """Yield the themes that can change the value of one of these tokens, up to MAX_THEMES."""
        return self.for_definitions(self.catalog.reachable_definitions(names))

    def for_definitions(self, definitions: list[Definition]) -> Iterator[Theme]:
        """Yield the themes that can change which of these definitions apply, up to MAX_THEMES."""
        groups = self.find_groups_affecting(definitions)
        return islice(self._combine(groups, self._find_selector_states(definitions)), MAX_THEMES)

    def for_groups(
        self, groups: list[VariantGroup], definitions: list[Definition]
    ) -> Iterator[Theme]:
        """Yield all themes made of these groups' variants and of these definitions' selectors.

        If the project has a dark theme, it is included even if no definition here is dark.
        """
        states = self._find_selector_states(definitions)
        has_dark_state = any(state.words == DARK for state in states)
        if self._has_dark_theme and not has_dark_state:
            states.add(_SelectorState(DARK))
        return self._combine(groups, states)

    def _find_selector_states(self, definitions: list[Definition]) -> set[_SelectorState]:
        """Return the default state, in which no selector is on, and the state for each definition.

        Definitions in `:root` and in `.dark` give two states, with the words {} and {"dark"}.
        """
        states = {_SelectorState(NO_WORDS)}
        for definition in definitions:
            conditions = self.competing_blocks.keep_deciding(definition.conditions)
            states.add(_SelectorState(_find_words_outside_variants(definition), conditions))

        if any(SUPPORTS in definition.conditions for definition in definitions):
            # Every state can also be seen in a browser that passes the `@supports` test.
            for words, conditions in list(states):
                if SUPPORTS not in conditions:
                    states.add(_SelectorState(words, (*conditions, SUPPORTS)))
        return states

    def _combine(self, groups: list[VariantGroup], states: set[_SelectorState]) -> Iterator[Theme]:
        """Yield each distinct theme that has one variant of each group, and one selector state.

        The group [acme, zen] and the states for `:root` and `.dark` give four, each with its names.
        """
        has_selectors = any(state.words for state in states)
        seen = set()
        for theme in self._try_all_combinations(groups, states):
            # Its parts can contradict each other, as a `light.json` and a `.dark` block do.
            is_light_and_dark = "light" in theme.words and "dark" in theme.words
            identity = (theme.words, theme.variant_ids, theme.unmet_conditions)
            if is_light_and_dark or identity in seen:
                continue
            seen.add(identity)

            names = self._list_names(theme)
            has_other_themes = has_selectors or bool(self._conditions_needed_for_light)
            if not names and has_other_themes:
                names = ("default",)
            yield theme._replace(names=names)

    def _try_all_combinations(
        self, groups: list[VariantGroup], states: Iterable[_SelectorState]
    ) -> Iterator[Theme]:
        """Yield a theme for each way to take one variant of each group, and one selector state.

        The themes have no names yet, and some may be repeats or impossible.
        """
        sorted_states = sorted(states, key=lambda state: (sorted(state.words), state.conditions))
        for variants in product(*(group.variants for group in groups)):
            if is_contradictory(variants, groups):
                continue
            for state in sorted_states:
                theme = make_theme((*variants, variant_from_words(state.words)))
                theme = theme._replace(conditions=state.conditions)
                yield from self.competing_blocks.split_theme(theme, state.conditions)

    def _list_names(self, theme: Theme) -> tuple[str, ...]:
        """Return the names that describe a theme to the user, such as ("acme", "light")."""
        names = tuple(variant.name for variant in theme.variants if variant.id or variant.words)
        says_light_or_dark = any(variant.words & SCHEMES for variant in theme.variants)
        if not says_light_or_dark and self._should_be_called_light(theme):
            return (*names, "light")
        return names

    def _should_be_called_light(self, theme: Theme) -> bool:
        """Return whether to add "light" to the names of a theme that is not marked as dark."""
        if self._conditions_needed_for_light:
            # `:root` is dark here, so the theme is light only if a selector such as `.light` is on.
            light_conditions_on = self._conditions_needed_for_light - theme.unmet_conditions
            return bool(light_conditions_on)
        return self._has_dark_theme  # in a project without one, the word says nothing

    @cached_property
    def _conditions_needed_for_light(self) -> set[str]:
        """The selectors that make the page light, if it is not light without them.

        Where `:root` is dark and `.light` overrides it, this is {".light"}. Usually it is empty.
        """
        light_conditions = {
            condition
            for condition in self.competing_blocks.deciding_conditions
            if blocks.find_condition_words(condition) == LIGHT
        }
        # The theme of a page on which no selector or query is on.
        plain_page = next(self.competing_blocks.split_theme(Theme(LIGHT), met_conditions=()))
        if light_conditions.issubset(plain_page.unmet_conditions):
            return light_conditions
        return set()

    @cached_property
    def _has_dark_theme(self) -> bool:
        return any("dark" in definition.theme_words for definition in self.catalog.in_effect())


def _find_words_outside_variants(definition: Definition) -> Words:
    """Return the theme words that a definition needs, apart from those of a variant and "light".

    A `.compact` block in `acme-dark.css` gives {"compact", "dark"}, since "acme" is a variant.
    """
    variant_words = definition.implied_words - SCHEMES
    return definition.theme_words - variant_words - LIGHT  # light is the default
