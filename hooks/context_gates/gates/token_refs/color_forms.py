"""Tells whether a token holds a whole colour, or only a colour's numbers."""

from context_gates.tokens.catalog import Catalog
from context_gates.tokens.resolve import ResolvedColor, Resolver
from context_gates.tokens.themes.listing import Themes


class ColorForms:
    """Tells the form of a token's colour: whole, as "#123", or bare channels, as "0 0% 9%".

    A token's themes may differ, so it can have both. A name that is no colour token has neither.
    """

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._themes = Themes(catalog)
        self._resolver = Resolver(catalog)
        self._colors_by_name: dict[str, list[ResolvedColor]] = {}

    def is_whole_color(self, name: str) -> bool:
        """Return whether some theme gives the token a whole colour, such as "#123"."""
        return any(not color.channel_function for color in self._list_colors(name))

    def find_needed_functions(self, name: str) -> set[str]:
        """Return the functions that the token's bare channels need: {"hsl"} for "0 0% 9%"."""
        colors = self._list_colors(name)
        return {color.channel_function for color in colors if color.channel_function}

    def _list_colors(self, name: str) -> list[ResolvedColor]:
        """List the colours that `var(name)` has in the themes. It has none if it is no token."""
        if name not in self._catalog.by_name or not self._catalog.has_css_name(name):
            return []
        if name not in self._colors_by_name:
            themes = self._themes.for_tokens(name)
            colors = [self._resolver.resolve_color(name, theme) for theme in themes]
            self._colors_by_name[name] = [color for color in colors if color]
        return self._colors_by_name[name]
