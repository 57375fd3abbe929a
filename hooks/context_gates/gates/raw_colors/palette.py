"""Looks up the tokens that have a given colour."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from context_gates.gates.raw_colors.surroundings import list_words
from context_gates.text import limits
from context_gates.tokens import color
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.color import Color, Rgb8
from context_gates.tokens.definition import Definition, Tier
from context_gates.tokens.resolve import ResolvedColor, Resolver, pick_definition
from context_gates.tokens.scan.blocks import Conditions
from context_gates.tokens.themes import Theme
from context_gates.tokens.themes.active import ActiveThemes
from context_gates.tokens.themes.listing import MAX_THEMES, Themes

#: A token's value in each theme. It is None where the token is not a colour.
_ValuesByTheme = list[tuple[Theme, ResolvedColor | None]]


#: Red, green and blue differ by at most this much in a grey, on a scale of 0 to 255.
_MAX_TINT_OF_GREY = 48


class TokenMatch(NamedTuple):
    """A token that has the wanted colour in at least one theme. Its alpha may differ."""

    name: str
    #: Its value in a theme in which it has the wanted colour.
    value: ResolvedColor
    #: The themes in which the token has this value, or () if it has it in all.
    only_in_themes: tuple[str, ...]

    @property
    def definition(self) -> Definition:
        """The token's own definition, before any alias is followed."""
        return self.value.definitions[0]

    @property
    def tier(self) -> Tier:
        """Whether the token is "semantic" (named for a purpose) or "primitive" (for a colour).

        A comment or a layer may declare that. Otherwise an alias is semantic, and a literal
        primitive.
        """
        if self.definition.tier:
            return self.definition.tier
        is_alias = len(self.value.definitions) > 1
        if is_alias:
            return "semantic"
        return "primitive"

    @property
    def changes_with_theme(self) -> bool:
        """True if the token has the wanted colour in only some of the themes."""
        return bool(self.only_in_themes)

    @property
    def is_numbered(self) -> bool:
        """True for a step of a scale, such as `--blue-500`."""
        return self.name[-1].isdigit()

    @property
    def is_black_or_white(self) -> bool:
        """True if the colour is pure black or pure white, with any alpha."""
        return self.value.color.rgb8 in ((0, 0, 0), (255, 255, 255))

    @property
    def is_named_black_or_white(self) -> bool:
        """True for a name such as `--white` or `$color-black`."""
        words = list_words(self.name)
        return "black" in words or "white" in words

    @property
    def is_grey(self) -> bool:
        """True for white, black and the greys between them, including tinted ones such as slate."""
        channels = self.value.color.rgb8
        return max(channels) - min(channels) <= _MAX_TINT_OF_GREY

    @property
    def is_primitive(self) -> bool:
        """True if the token is named for a colour, as `--blue-500` is, and not for a purpose.

        Usually the token's `tier` decides. The exception is a token that changes with the theme:
        that shows a purpose, unless its name ends in a number or it is declared to be primitive.
        """
        has_declared_tier = bool(self.definition.tier)
        if self.changes_with_theme and not self.is_numbered and not has_declared_tier:
            return False
        return self.tier == "primitive"

    def differs_in_alpha(self, wanted: Color) -> bool:
        """Return whether the token is more or less transparent than the wanted colour."""
        return self.value.color.alpha8 != wanted.alpha8


class Palette:
    """An index of a catalog's tokens by colour.

    Resolving every alias in every theme would be slow. So plain aliases are left out of the
    index, and are resolved only when the colour that they lead to is looked up.
    """

    def __init__(self, catalog: Catalog) -> None:
        """Index the tokens of a catalog."""
        self.catalog = catalog
        self.themes = Themes(catalog)
        self.active_themes = ActiveThemes(self.themes)
        self._resolver = Resolver(catalog, limits.ALIAS_HOPS)
        #: The position of each token in the token files, for sorting.
        self._catalog_order = {name: index for index, name in enumerate(catalog.by_name)}

        #: The results of `find_matches`, by the wanted colour.
        self._cached_matches: dict[Color, list[TokenMatch]] = {}
        #: By a token's name, its values in all themes.
        self._cached_values_by_theme: dict[str, _ValuesByTheme] = {}
        #: By a token's name and a theme, its value in that one theme.
        self._cached_values: dict[tuple[str, Theme], ResolvedColor | None] = {}
        #: By the names of two tokens, whether their colours differ in some theme.
        self._cached_comparisons: dict[tuple[str, str], bool] = {}

        #: For each token, the tokens whose value refers to it.
        self._referrers: dict[str, list[str]] = defaultdict(list)
        for definition in catalog.definitions:
            for referenced in definition.references:
                self._referrers[referenced].append(definition.name)

        #: For each colour without its alpha, the tokens that have it, apart from plain aliases.
        self._names_by_rgb: dict[Rgb8, list[str]] = defaultdict(list)
        self._index_literals()
        self._index_computed()

    def _index_literals(self) -> None:
        """Index the tokens whose value is a colour literal, such as `#f00`.

        A JSON token is also indexed under the `hex` that it gives beside its value.
        """
        for definition in self._list_color_definitions():
            for written in (definition.value, definition.hex_fallback):
                if parsed := _parse_literal(written):
                    self._names_by_rgb[parsed.rgb8].append(definition.name)

    def _index_computed(self) -> None:
        """Index the tokens with a value such as `color-mix(...)`, by their colour in each theme."""
        names = set()
        for definition in self._list_color_definitions():
            has_several_parts = "," in definition.value or " " in definition.value
            if has_several_parts and not _parse_literal(definition.value):
                names.add(definition.name)
        for name in self._with_referrers(names):
            for _, value in self._resolve_in_every_theme(name):
                if value:
                    self._names_by_rgb[value.color.rgb8].append(name)

    def _list_color_definitions(self) -> list[Definition]:
        """List the definitions whose declared type is a colour, or that declare no type."""
        return [each for each in self.catalog.definitions if each.is_color in (True, None)]

    def _with_referrers(self, names: set[str]) -> set[str]:
        """Return these tokens, and all that refer to one of them directly or through aliases.

        With `--text: var(--ink)`, {"--ink"} gives {"--ink", "--text"}. A chain of aliases is
        followed for at most `ALIAS_HOPS` steps.
        """
        reached = set(names)
        for _ in range(limits.ALIAS_HOPS):
            for name in list(reached):
                reached.update(self._referrers.get(name, ()))
        return reached

    def find_matches(self, wanted: Color) -> list[TokenMatch]:
        """List the tokens that have this colour in some theme, with any alpha, in file order."""
        if wanted not in self._cached_matches:
            # Plain aliases are not in the index, so add those that lead to an indexed token.
            candidates = self._with_referrers(set(self._names_by_rgb[wanted.rgb8]))
            matches = []
            for name in sorted(candidates, key=lambda name: self._catalog_order[name]):
                if match := self._match_token(name, wanted):
                    matches.append(match)
            self._cached_matches[wanted] = matches
        return self._cached_matches[wanted]

    def _match_token(self, name: str, wanted: Color) -> TokenMatch | None:
        """Return a token with the themes in which it has the colour, or None if it never has it.

        The alpha may differ. But if the alpha matches too in some themes, only those themes are
        listed.
        """
        values_by_theme = self._resolve_in_every_theme(name)
        same_rgb = []
        same_rgb_and_alpha = []
        for theme, value in values_by_theme:
            if value and _has_rgb(value, wanted):
                same_rgb.append((theme, value))
                if value.color.alpha8 == wanted.alpha8:
                    same_rgb_and_alpha.append((theme, value))
        if not same_rgb:
            return None

        best = same_rgb_and_alpha or same_rgb
        _, first_value = best[0]
        matching_themes = [theme for theme, _ in best]
        all_themes = [theme for theme, _ in values_by_theme]
        return TokenMatch(name, first_value, _name_themes(matching_themes, all_themes))

    def confirm_value(
        self, name: str, wanted: Color, selectors: Sequence[Conditions]
    ) -> ResolvedColor | None:
        """Return the token's value if it is sure to be the wanted colour inside a CSS rule.

        `selectors` has what each selector of the rule requires: `.dark a` gives ((".dark",),).
        Every theme that can apply under those selectors is tried. Return None if:
        - there are too many themes to try;
        - the token has another colour, or none, in one of them;
        - its alpha is unknown, or varies between them. It may differ from the wanted alpha.
        """
        possible_themes = self._list_possible_themes(name, selectors)
        themes = list(islice(possible_themes, MAX_THEMES + 1))
        if len(themes) > MAX_THEMES:
            return None

        values = []
        for theme in themes:
            value = self._resolve(name, theme)
            if value is None or not _has_rgb(value, wanted):
                return None
            values.append(value)
        opacities = {value.color.alpha8 for value in values}
        if len(opacities) != 1 or None in opacities:  # None is an alpha that is not a literal
            return None
        return values[0]

    def changes_with_theme(self, name: str) -> bool:
        """Return whether a token's colour depends on the theme."""
        return len({value.color for _, value in self._resolve_in_every_theme(name) if value}) > 1

    def differ_in_some_theme(self, first: str, second: str) -> bool:
        """Return whether there is a theme in which two tokens have different colours."""
        if (first, second) not in self._cached_comparisons:
            are_always_equal = all(
                _are_equal(
                    self._find_color(first, theme),
                    self._find_color(second, theme),
                )
                for theme in self.themes.for_tokens(first, second)
            )
            self._cached_comparisons[first, second] = not are_always_equal
        return self._cached_comparisons[first, second]

    def find_disagreement(
        self, name: str, selectors: Sequence[Conditions]
    ) -> tuple[Definition, Definition] | None:
        """Return two definitions that give a token, or one that it aliases, different colours.

        That happens when a JSON file and the style sheet built from it are both listed, and the
        build changes the colour. Only the themes that can apply under the selectors in
        `selectors` are tried. Return None if the definitions agree.
        """
        for theme in islice(self._list_possible_themes(name, selectors), MAX_THEMES):
            value = self._resolve(name, theme)
            if value is None:
                continue
            for definition in value.definitions:
                if other := self._find_conflicting_definition(definition, theme):
                    return definition, other
        return None

    def _find_conflicting_definition(
        self, definition: Definition, theme: Theme
    ) -> Definition | None:
        """Return a definition in another file format that gives the same token another colour.

        For a definition in JSON, that may be one in a style sheet. Return None if no other format
        defines the token in this theme, if the colours agree, or if one of the colours is not
        known.
        """
        in_other_formats = [
            other
            for other in self.catalog.by_name[definition.name]
            if other.file_format != definition.file_format
        ]
        other = pick_definition(in_other_formats, theme)
        if other is None:
            return None
        own_color = self._find_color_of_definition(definition, theme)
        other_color = self._find_color_of_definition(other, theme)
        if own_color and other_color and not _are_equal(own_color, other_color):
            return other
        return None

    def _find_color_of_definition(self, definition: Definition, theme: Theme) -> Color | None:
        """Return the colour of a literal or a plain alias, or None for any other value."""
        for target in definition.references:
            if definition.value == f"var({target})":
                return self._find_color(target, theme)
        return color.parse(definition.value)

    def _find_color(self, name: str, theme: Theme) -> Color | None:
        """Return a token's colour in one theme, or None if it has none there."""
        if value := self._resolve(name, theme):
            return value.color
        return None

    def _list_possible_themes(self, name: str, selectors: Sequence[Conditions]) -> Iterator[Theme]:
        """Yield the themes that can decide a token's value under the given selectors.

        `selectors` has what each selector requires: `.dark, .dim` gives ((".dark",), (".dim",)).
        """
        definitions = self.catalog.reachable_definitions([name])
        for conditions in selectors:
            yield from self.active_themes.in_rule(conditions, definitions)

    def _resolve(self, name: str, theme: Theme) -> ResolvedColor | None:
        """Return a token's value in one theme, or None if it is not a colour there."""
        if (name, theme) not in self._cached_values:
            self._cached_values[name, theme] = self._resolver.resolve_color(name, theme)
        return self._cached_values[name, theme]

    def _resolve_in_every_theme(self, name: str) -> _ValuesByTheme:
        """List each theme, such as "acme dark", with the token's value in it.

        The value is None where the token is not a colour. For a deprecated token the list is empty,
        so that it matches no colour and is never offered.
        """
        if name not in self._cached_values_by_theme:
            values = []
            if self.catalog.deprecation_note(name) is None:
                for theme in self.themes.for_tokens(name):
                    values.append((theme, self._resolve(name, theme)))
            self._cached_values_by_theme[name] = values
        return self._cached_values_by_theme[name]


def _parse_literal(value: str) -> Color | None:
    """Return the colour that a token's value writes out, or None for any other value."""
    if not value or value.startswith("var("):
        return None  # most values are aliases, and this is quicker than parsing them
    return color.parse(value)


def _are_equal(first: Color | None, second: Color | None) -> bool:
    """Return whether two colours look the same, or are both unknown."""
    if first is None or second is None:
        return first is second
    return first.rgb8 == second.rgb8 and first.alpha8 == second.alpha8


def _has_rgb(value: ResolvedColor, wanted: Color) -> bool:
    """Return whether a token's value is the wanted colour, apart from the alpha.

    The `hex` that a JSON token gives beside a colour in another space counts too. A value with an
    alpha of 0, or an unknown one, matches only a fully transparent literal. Otherwise
    `transparent`, which is black with an alpha of 0, would match `#000`.
    """
    may_be_invisible = value.color.alpha in (0, None)
    if may_be_invisible and wanted.alpha != 0:
        return False
    if value.color.rgb8 == wanted.rgb8:
        return True
    return value.hex_fallback is not None and value.hex_fallback.rgb8 == wanted.rgb8


def _name_themes(matching: list[Theme], all_themes: list[Theme]) -> tuple[str, ...]:
    """Return short names for the matching themes, or () if all themes match.

    If "acme dark" and "zeta dark" match, and no other theme is dark, this gives ("dark",). If no
    one word picks out the matching themes, each is named in full: ("acme dark", "zeta light").
    `matching` must not be empty.
    """
    if len(matching) == len(all_themes):
        return ()
    for name in matching[0].names:
        with_this_name = [theme for theme in all_themes if name in theme.names]
        if with_this_name == matching:
            return (name,)
    distinct_names = dict.fromkeys(theme.display_name for theme in matching)
    return tuple(distinct_names)
