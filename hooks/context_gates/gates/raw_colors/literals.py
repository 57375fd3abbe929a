"""Finds the colour literals, such as `#f00` and `rgb(0 0 0)`, in a source file of any language."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from context_gates.gates.raw_colors import values
from context_gates.gates.raw_colors.quick_search import POSSIBLE_COLOR
from context_gates.tokens.color import Color
from context_gates.tokens.scan import languages
from context_gates.tokens.scan.fragments import Fragment

#: A string can hold markup, with a script that holds a string, and so on. This is the limit.
_MAX_MARKUP_DEPTH = 3
_SVG_START = r"[^<]*<(?:svg|path|g)\b"


class ColorLiteral(NamedTuple):
    """A colour that is written out in a source file."""

    #: The text as the file has it, such as "#F00".
    written: str
    #: Where it starts in the file, in characters.
    offset: int
    color: Color
    #: The CSS property, or the name in a script, that gets the colour.
    target: str
    #: The style sheet or string that it is in.
    fragment: Fragment
    #: True if it is in a string that is known to reach the browser as CSS.
    is_style: bool = False
    #: How to write an expression in place of its string, such as "{%s}" in a JSX attribute.
    #: It is "" if no expression is allowed there, or if the literal is not in a string.
    expression_format: str = ""

    @property
    def end(self) -> int:
        """The offset after the literal."""
        return self.offset + len(self.written)

    @property
    def key(self) -> str:
        """The literal in a form that no formatter changes, by which a baseline knows it.

        `RGBA(0, 0, 0, .5)` gives "rgba(0,0,0,0.5)".
        """
        one_line = " ".join(self.written.lower().split())
        without_padding = re.sub(r" ?([(),/]) ?", r"\1", one_line)
        return re.sub(r"(?<!\d)\.(?=\d)", "0.", without_padding)  # .5 becomes 0.5


def find(path: str, text: str) -> list[ColorLiteral]:
    """List the colour literals in a file, in the order of the text."""
    by_offset = {}  # so that a literal that is found twice is listed once
    for fragment in languages.find_fragments(path, text, POSSIBLE_COLOR):
        for literal in _find_in_fragment(fragment, text, depth=0):
            by_offset[literal.offset] = literal
    return [by_offset[offset] for offset in sorted(by_offset)]


def _find_in_fragment(fragment: Fragment, file_text: str, depth: int) -> Iterator[ColorLiteral]:
    """Yield the literals in a style sheet or a string. `depth` counts the strings around it."""
    if fragment.is_stylesheet:
        for span in values.find_in_stylesheet(fragment.text, fragment.syntax):
            yield _make_literal(span, fragment, file_text)
    else:
        yield from _find_in_string(fragment, file_text, depth)


def _find_in_string(fragment: Fragment, file_text: str, depth: int) -> Iterator[ColorLiteral]:
    """Yield the literals in a string. If it holds HTML or SVG, its parts are searched in turn."""
    # Imported late, because most commits have no script or markup with a colour in it.
    from context_gates.gates.raw_colors import strings, usage

    if depth < _MAX_MARKUP_DEPTH and strings.holds_markup(fragment.text):
        # An SVG in a string often becomes an image, which cannot read the page's tokens.
        may_be_image = re.match(_SVG_START, fragment.text) is not None
        for inner in strings.split_as_markup(fragment):
            for literal in _find_in_fragment(inner, file_text, depth + 1):
                yield literal._replace(is_style=literal.is_style and not may_be_image)
        return
    string_usage = usage.describe(fragment)
    for span in strings.find_colors(fragment.text, string_usage):
        literal = _make_literal(span, fragment, file_text)
        yield literal._replace(
            is_style=string_usage.is_style, expression_format=string_usage.expression_format
        )


def _make_literal(span: values.ColorSpan, fragment: Fragment, file_text: str) -> ColorLiteral:
    """Return the literal for a span of a fragment, with its place and text in the file."""
    start = fragment.offset + span.start
    end = fragment.offset + span.end
    # A finding keeps its literal until the end of the run. It must not keep the syntax tree too.
    without_tree = fragment._replace(parsed=None)
    return ColorLiteral(file_text[start:end], start, span.color, span.target, without_tree)
