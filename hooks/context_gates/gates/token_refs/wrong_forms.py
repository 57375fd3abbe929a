"""Finds tokens that are used in the wrong form, such as a whole colour in `hsl(var(--x))`."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from context_gates.tokens.catalog import Catalog
from context_gates.tokens.color_functions import COLOR_FUNCTION_NAME

if TYPE_CHECKING:
    from context_gates.gates.token_refs.color_forms import ColorForms

_VAR_CALL = r"var\(\s*(?P<name>--[\w-]+)\s*\)"
_VAR_IN_FUNCTION = r"\(\s*var\("
#: A token that gives all the channels of a colour function: hsl(var(--x)).
_USE_AS_CHANNELS = rf"""(?x)
    (?<![\w-]) (?P<function>{COLOR_FUNCTION_NAME}) \( \s* {_VAR_CALL} \s*
    (?: \) | / | ,[^,()]*\) )  # the function ends, or only an alpha follows
"""
#: A token that is the whole value of a colour property: `border-color: var(--x);`.
_USE_AS_COLOR = rf"""(?x)
    (?<![\w-]) (?: (?:[a-z]+-)*color | background | fill | stroke )
    \s* : \s* {_VAR_CALL} \s* [;}}!]
"""


class WrongForm(NamedTuple):
    """What to tell the user about one use of a token in the wrong form."""

    message: str
    hint: str


class WrongFormFinder:
    """Finds a whole colour where channels belong, as in `hsl(var(--x))`, and the reverse."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def find(self, text: str) -> dict[int, WrongForm]:
        """Return the wrong uses, by the offset of the token's name. Comments are searched too."""
        return self._find_colors_used_as_channels(text) | self._find_channels_used_as_colors(text)

    def _find_colors_used_as_channels(self, text: str) -> dict[int, WrongForm]:
        """Find `hsl(var(--x))` where --x is a whole colour such as #123.

        The result has a message and a hint for the offset of each wrongly used name.
        """
        if not re.search(_VAR_IN_FUNCTION, text):  # a much quicker search than the full one
            return {}
        wrong_uses = {}
        for use in re.finditer(_USE_AS_CHANNELS, text):
            name = use["name"]
            if self._forms.is_whole_color(name):
                wrong_uses[use.start("name")] = WrongForm(
                    f"{use['function']}(var({name})) is invalid, because {name} is a whole colour",
                    f"write var({name}), or to add transparency, "
                    f"color-mix(in srgb, var({name}) 50%, transparent)",
                )
        return wrong_uses

    def _find_channels_used_as_colors(self, text: str) -> dict[int, WrongForm]:
        """Find each `color: var(--x)` where --x holds only a colour's numbers, as "0 0% 9%".

        Such a token works only inside a function, as in `hsl(var(--x))`. The result has a message
        and a hint for the offset of each wrongly used name.
        """
        if not self._may_have_bare_channels:
            return {}
        wrong_uses = {}
        for use in re.finditer(_USE_AS_COLOR, text):
            name = use["name"]
            functions = self._forms.find_needed_functions(name)
            if functions:
                function = max(functions)  # if the themes disagree, always offer the same one
                wrong_uses[use.start("name")] = WrongForm(
                    f"var({name}) is not a colour, because {name} holds bare channels",
                    f"write {function}(var({name}))",
                )
        return wrong_uses

    @cached_property
    def _may_have_bare_channels(self) -> bool:
        """Whether some style sheet token may hold only a colour's numbers, such as "0 0% 9%".

        This is a quick, rough test. If it is false, no file has to be searched for wrong uses of
        such a token.
        """
        for token in self._catalog.definitions:
            has_several_parts = " " in token.value or "," in token.value
            if token.file_format == "css" and has_several_parts and token.value[:1].isdigit():
                return True
        return False

    @cached_property
    def _forms(self) -> "ColorForms":
        # Imported late, because it computes colours in every theme, and most files need none.
        from context_gates.gates.token_refs.color_forms import ColorForms

        return ColorForms(self._catalog)
