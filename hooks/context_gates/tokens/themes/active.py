"""Lists the themes that can be active inside a CSS rule: inside `.dark .card`, the dark one."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product

from context_gates.tokens.definition import DARK, LIGHT, NO_WORDS, SUPPORTS, Definition, Words
from context_gates.tokens.scan import blocks
from context_gates.tokens.scan.blocks import Conditions, find_condition_words
from context_gates.tokens.themes import Theme, Variant, make_theme, variant_from_words
from context_gates.tokens.themes.listing import Themes

#: A variant with these words is the one that applies unless another is asked for.
_DEFAULT_VARIANT_WORDS = (NO_WORDS, LIGHT, frozenset({"base"}))


class ActiveThemes:
    """Tells which of a catalog's themes the selector of a CSS rule leaves possible."""

    def __init__(self, themes: Themes) -> None:
        self._themes = themes

    def in_rule(self, conditions: Conditions, definitions: list[Definition]) -> Iterator[Theme]:
        """Yield the themes that can be active inside a CSS rule with these conditions.

        Inside `.dark .card` that is the dark theme, and inside `.card` the default one. Variants
        that change none of `definitions` are not told apart.
        """
        words = find_condition_words(*filter(self._turns_on_theme, conditions))
        yield from self._list_themes(words, conditions, definitions)

        if "dark" not in words and any(map(_is_dark, conditions)):
            # The rule is for a dark mode that the tokens do not use, such as `.dark-mode`.
            # The tokens' own dark theme may well be on at the same time.
            dark_words = (words - LIGHT) | DARK
            yield from self._list_themes(dark_words, (*conditions, "@dark"), definitions)

    def _list_themes(
        self, words: Words, conditions: Conditions, definitions: list[Definition]
    ) -> Iterator[Theme]:
        """Yield the themes of a page that has these theme words and meets these conditions.

        Only the groups of variants that affect `definitions` are tried.
        """
        groups = self._themes.find_groups_affecting(definitions)
        possible_variants = [_keep_possible(group.variants, words) for group in groups]
        met_conditions = (*conditions, SUPPORTS)  # assume a current browser
        for variants in product(*possible_variants):
            theme = make_theme((*variants, variant_from_words(words)))
            if "dark" in theme.words:
                theme = theme._replace(words=theme.words - LIGHT)  # it cannot be both
            yield from self._themes.competing_blocks.split_theme(theme, met_conditions)

    def keep_theme_conditions(self, selectors: Iterable[Conditions]) -> tuple[Conditions, ...]:
        """Drop the conditions that say nothing about the theme, from each selector of a rule.

        [(".dark", ".card"), (".button",)] gives ((".dark",), ()).
        """
        return tuple(tuple(filter(self._affects_theme, conditions)) for conditions in selectors)

    def _affects_theme(self, condition: str) -> bool:
        """Return whether a condition, such as ".dark", can change which theme is active."""
        return (
            condition in self._themes.competing_blocks.deciding_conditions
            or self._turns_on_theme(condition)
            or _is_dark(condition)
        )

    def _turns_on_theme(self, condition: str) -> bool:
        """Return whether a condition turns on a theme of the tokens: `.dark` may, `.card` not."""
        words = find_condition_words(condition)
        if not words:
            return False
        is_at_rule = condition.startswith("@")
        if is_at_rule or condition in self._conditions_of_tokens:
            return True
        if condition.startswith(blocks.NOT_INHERITED):
            return False  # nothing is inherited from a sibling or a child
        # `dark.json` does not say which selector turns it on, so accept any with the same words.
        return words.issubset(self._words_in_file_names)

    @cached_property
    def _conditions_of_tokens(self) -> set[str]:
        """Every condition, such as ".dark", under which a token is defined."""
        conditions: set[str] = set()
        for definition in self._themes.catalog.in_effect():
            conditions.update(definition.conditions)
        return conditions

    @cached_property
    def _words_in_file_names(self) -> set[str]:
        """Every theme word, such as "acme", in the name of a token file, a set or a Figma mode."""
        words: set[str] = set()
        for group in self._themes.groups:
            words |= group.words
        for definition in self._themes.catalog.in_effect():
            words |= definition.implied_words
        return words


def _keep_possible(variants: list[Variant], words: Words) -> list[Variant]:
    """Keep those variants of a group that can be active in a CSS rule with these theme words.

    For [base, acme, zen], a rule inside `.acme` gives [acme]. A rule that names no variant gives
    the default: the declared one, or else one called "base", "light" or "default". If the group has
    no default, any variant can be active.
    """
    asked_for = [variant for variant in variants if variant.words and variant.words <= words]
    declared_default = [variant for variant in variants if variant.is_default]
    named_as_default = [variant for variant in variants if variant.words in _DEFAULT_VARIANT_WORDS]
    return asked_for or declared_default or named_as_default or variants


def _is_dark(condition: str) -> bool:
    return find_condition_words(condition) == DARK
