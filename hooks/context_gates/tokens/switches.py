"""Blocks of a style sheet that have the same theme by their words, and are still told apart.

Such are `.dark` and `prefers-color-scheme: dark`, or `:root` and a `.light` that overrides it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from context_gates.tokens.catalog import Catalog
from context_gates.tokens.definition import LIGHT, Definition, Theme, off

_Way = frozenset[str]


class Switches:
    def __init__(self, catalog: Catalog) -> None:
        rivals: dict[Theme, set[_Way]] = defaultdict(set)
        for theme, found in _contests(catalog):
            rivals[theme].update(frozenset(each.conditions) for each in found)
        self._ways = {
            theme: sorted((way - frozenset.intersection(*ways) for way in ways), key=sorted)
            for theme, ways in rivals.items()
        }
        #: The conditions that choose between such blocks.
        self.conditions = {each for ways in self._ways.values() for way in ways for each in way}

    def settle(self, theme: Theme, met: Iterable[str]) -> Iterator[Theme]:
        """With the blocks off that these conditions leave out. If none is met, each in turn."""
        known = frozenset(met)
        options = []
        for ways in (ways for words, ways in self._ways.items() if words <= theme):
            chosen = [known] if any(way <= known for way in ways) else ways
            options.append([off(frozenset().union(*ways) - way) for way in chosen])
        return (theme.union(*each) for each in product(*options))


def _contests(catalog: Catalog) -> Iterator[tuple[Theme, list[Definition]]]:
    """The values that one token has in one theme, under different conditions."""
    for found in catalog.by_name.values():
        by_theme = defaultdict(list)
        for each in found if len(found) > 1 else ():
            if each.form == "css":
                by_theme[each.theme - LIGHT].append(each)
        for theme, rivals in by_theme.items():
            # To repeat a value of `:root` changes nothing.
            written = {(each.file, each.at) if theme else each.value for each in rivals}
            if len(written) > 1 and len({each.conditions for each in rivals}) > 1:
                yield theme, rivals
