"""Finds tokens that should hold a colour, but hold a value that a browser drops."""

import re
from collections.abc import Iterator

from context_gates.engine.findings import Finding
from context_gates.text.words import shorten
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.color_functions import COLOR_FUNCTION_NAME
from context_gates.tokens.computed import compute_color
from context_gates.tokens.definition import Definition

#: Text that looks like a colour, valid or not.
_COLOR_LITERAL = rf"""(?ix)
    (?<![\w&-]) \#[0-9a-z]+\b                                             # "#12345"
    | (?<![\w.-]) (?:{COLOR_FUNCTION_NAME}|color) \( [-+\d.] [^()$@]* \)  # "rgb(1, 2)"
"""
#: Valid colours that we cannot compute.
_COLOR_KEYWORD = r"""(?ix)
    currentcolor|inherit|initial|unset|revert|none|auto
    # System colours, such as CanvasText.
    | (?:canvas|button|field|gray|link|visited|active|mark|highlight|accent|selecteditem) [a-z]*
"""
#: Nested functions, a gradient, a variable or a relative colour.
_COMPLEX_VALUE = r"\(.*\(|gradient\(|var\(|\(from "
#: Three or four numbers with no function around them: "0 0% 9%" or "255, 255, 255".
_BARE_CHANNELS = r"[\d.]+\S*(?:[ ,/]+[\d.]+%?){2,3}"


def check_colors(catalog: Catalog) -> Iterator[Finding]:
    """Report the tokens that should hold a colour, but hold something else."""
    for token in catalog.definitions:
        if message := _describe_bad_color(catalog, token):
            yield Finding(
                "bad-token-value",
                token.file,
                message,
                "write a colour, such as #1a2b3c, or an alias to one",
                *catalog.place(token),
                keys=(token.written_name,),
            )


def _describe_bad_color(catalog: Catalog, token: Definition) -> str | None:
    """Return a message if a colour is malformed, as "#12345", or aliases a number, as "4px"."""
    if token.is_color is False:  # it has another type; None means that it has no type
        return None

    if token.is_color and len(token.aliases) == 1:
        alias = token.aliases[0]
        if token.value == f"var({alias.name})":
            if _is_number_token(catalog, alias.name):
                return f"{token.written_name} is a colour, but {alias.written} is not"
            return None

    for text in _list_supposed_colors(token):
        if compute_color(text) is None:
            return f"{token.written_name} holds {shorten(text)}, which is not a colour"
    return None


def _is_number_token(catalog: Catalog, name: str) -> bool:
    """Return whether the token always has a type other than colour, and a value such as "4px"."""
    definitions = catalog.by_name.get(name)
    if not definitions:
        return False
    return all(token.is_color is False and token.value[:1].isdigit() for token in definitions)


def _list_supposed_colors(token: Definition) -> list[str]:
    """List the parts of a token's value that have to be valid colours.

    If the token has the type `color` and a simple value with no alias, that is the whole value.
    Otherwise it is the parts that look like colours: "0 0 4px #12345" gives ["#12345"]. Outside a
    style sheet, a value that does not start like a colour gives nothing.
    """
    if token.is_color and not token.aliases and _is_simple_value(token.value):
        return [token.value]
    # Outside CSS a value may be any text, such as "see issue #12345".
    starts_like_color = re.match(rf"#|{COLOR_FUNCTION_NAME}", token.value)
    if token.file_format == "css" or starts_like_color:
        return re.findall(_COLOR_LITERAL, token.value)
    return []


def _is_simple_value(value: str) -> bool:
    """Return whether a value is simple enough for us to judge whether it is a valid colour.

    "#12345" and "4px" are. These are not, because they may be right although we cannot compute
    them: an empty value, a gradient, nested functions, a variable, a keyword such as
    `currentColor`, and a colour's numbers with no function around them, such as "0 0% 9%".
    """
    if not value or re.search(_COMPLEX_VALUE, value):
        return False
    if re.fullmatch(_COLOR_KEYWORD, value):
        return False
    return re.fullmatch(_BARE_CHANNELS, value) is None
