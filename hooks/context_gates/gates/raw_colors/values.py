"""Finds colour literals in CSS values, and tells those values from selectors such as `#abc`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from context_gates.gates.raw_colors.quick_search import POSSIBLE_COLOR
from context_gates.tokens import color
from context_gates.tokens.color import Color
from context_gates.tokens.color_functions import COLOR_FUNCTION_NAME
from context_gates.tokens.scan import css

_HEX_COLOR = (
    r"(?<![&#])"  # not an HTML entity such as &#123;
    r"#(?:[0-9a-f]{8}|[0-9a-f]{6}|[0-9a-f]{3,4})"
    r"(?![\w$(\[-]|\.[a-z])"  # not the start of a longer name or selector, such as #abc.open
)
_COLOR_FUNCTION_START = (
    r"(?<![\w.$@-])"  # not the end of a longer name
    rf"(?:{COLOR_FUNCTION_NAME}|color)\("
    r"(?=\s*(?:[-+.\d]|[a-z][\w-]*[\s,]))"  # a number or a keyword comes first
)
_COLOR_START = f"(?i){_HEX_COLOR}|{_COLOR_FUNCTION_START}"
# Everything up to the `)` that closes a call, with up to three levels of brackets inside.
_REST_OF_CALL = r"(?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*\)"
_MAX_CALL_LENGTH = 400

# The `[0_0_2px_#000]` of a Tailwind class, where `_` means a space.
_TAILWIND_VALUE = r"\[[^\s\[\]]+\]"
_PROPERTY_NAME = re.compile(r"(?<![\w$@-])([\w$@-]+)\s*:")

# A statement that names a selector or an address, such as `@extend #abc`.
_RULE_WITH_SELECTOR = r"@(?:extend|custom-selector|import|namespace)\b|&:extend"
# The head of a block that has values and no selector, such as `@include a(#fff)`.
_BLOCK_WITH_VALUES = (
    r"@(?:mixin|include|function|if|else|each|while)\b"
    r"|[+=][\w-]+\("  # +mixin( and =mixin( in Sass's indented syntax
)
_VALUE_BEFORE_BLOCK = (
    r"(?m)(?<=[(,])\s?@[\w-]+\s?[:=].*"  # a Less mixin's parameters: .a(@color: #fff) {
    r"|^[ \t]*[\w$@-]+:[ \t].*"  # a declaration that lacks its semicolon
)


class ColorSpan(NamedTuple):
    """The place of a colour literal in the text that was searched."""

    start: int
    end: int
    color: Color
    #: The CSS property, or the name in a script, that gets the colour.
    target: str


def find_in_stylesheet(text: str, syntax: str) -> Iterator[ColorSpan]:
    """Yield the colours in a style sheet. In `#abc { color: #def }` that is only `#def`."""
    # In a Tailwind class, as in `@apply shadow-[0_0_#000]`, an underscore stands for a space.
    with_spaces = re.sub(_TAILWIND_VALUE, lambda match: match[0].replace("_", " "), text)
    masked = css.mask(with_spaces, syntax)  # blanks out comments, strings and URLs
    for statement in css.split_statements(masked, syntax):
        if POSSIBLE_COLOR.search(statement.text):
            for start, end in _find_value_ranges(statement):
                yield from find_in_value(masked, start, end)


def _find_value_ranges(statement: css.Statement) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each part of a statement where `#abc` is a colour, not an id.

    - Before a `{` there is usually a selector, so nothing is yielded. The exceptions are heads such
      as `@include a(#fff)`, a Less mixin's parameters, and a declaration without its semicolon.
    - In a call of a Less mixin, the arguments are yielded.
    - Any other statement is yielded whole, unless it names a selector, as `@extend #abc` does.
    """
    text = statement.text.lstrip()
    end = statement.end
    start = end - len(text)

    if statement.opens_block:
        if re.match(_BLOCK_WITH_VALUES, text):
            yield start, end
        elif not text.startswith(("@supports", "@container")):  # these only test a value
            for match in re.finditer(_VALUE_BEFORE_BLOCK, text):
                yield start + match.start(), start + match.end()
        return

    # An extra `)` shows that this is the rest of a call, as in `#fff, #000)`, and so is no mixin.
    is_less_mixin_call = text.startswith(("#", ".")) and text.count(")") <= text.count("(")
    if is_less_mixin_call:
        if "(" in text:  # in `#abc.mixin(#def)`, only the arguments are values
            yield start + text.index("("), end
    elif not re.match(_RULE_WITH_SELECTOR, text):
        yield start, end


def find_in_value(masked: str, start: int, end: int, target: str = "") -> Iterator[ColorSpan]:
    """Yield the colours between two offsets of CSS, in a part that has no selectors.

    `masked` is the CSS with its comments, strings and URLs blanked out. Each colour records the
    property that gets it, which is the last `name:` before it. If there is none, as in
    `1px solid #fff`, it records the `target` that is passed in.
    """
    previous_end = start
    for match in re.compile(_COLOR_START).finditer(masked, start, end):
        color_start, color_end = match.span()
        if color_start < previous_end:
            continue  # it is inside the previous colour
        if match[0].endswith("("):  # only `rgb(` is matched so far, so find its closing bracket
            limit = min(end, color_end + _MAX_CALL_LENGTH)
            rest_of_call = re.match(_REST_OF_CALL, masked[color_end:limit])
            if rest_of_call is None:
                continue
            color_end += rest_of_call.end()

        parsed = color.parse(masked[color_start:color_end])
        if parsed is None:
            continue
        for name in _PROPERTY_NAME.findall(masked, previous_end, color_start):
            is_inside_property = bool(target) and not target.startswith("$")
            if is_inside_property and name.startswith("$"):
                continue  # in `fill: rgba($color: #fff)`, the colour is for `fill`, not `$color`
            target = name
        previous_end = color_end
        yield ColorSpan(color_start, color_end, parsed, target)
