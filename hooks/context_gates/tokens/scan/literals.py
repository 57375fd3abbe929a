"""The colour literals of a source file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from context_gates.text.lines import Lines
from context_gates.tokens.color import Color
from context_gates.tokens.scan import languages, values
from context_gates.tokens.scan.fragments import Fragment

_MARKUP = re.compile(r"<(?:style\b|[A-Za-z][\w:-]*\s[^<>=]{0,200}=)")
_DIRECTIVE = re.compile(r"raw-colors:[ \t]*ignore(-next-line|-file)?(?!\w|-\w)")
_IN_COMMENT = re.compile(r"//|/\*|<!--|^[\s*]*$")
_CLOSER = re.compile(r"[\s*]{0,200}(?:\*/|-->)")  # of a comment that ends on a later line
_MOST_NESTING = 3


class Literal(NamedTuple):
    written: str
    offset: int
    color: Color
    target: str
    #: The syntax around it, which decides what kind of token can take its place.
    syntax: str

    @property
    def key(self) -> str:
        """The same for spellings that differ only as a formatter would make them differ."""
        tight = re.sub(r" ?([(),/]) ?", r"\1", " ".join(self.written.lower().split()))
        return re.sub(r"(?<!\d)\.(?=\d)", "0.", tight)


def find(path: str, text: str) -> list[Literal]:
    """In order, and without those that a comment excuses."""
    found = {
        literal.offset: literal
        for fragment in languages.fragments(path, text, values.CANDIDATE)
        for literal in _in_fragment(fragment, text)
    }
    return _not_excused([found[offset] for offset in sorted(found)], text)


def _in_fragment(fragment: Fragment, text: str, nesting: int = 0) -> Iterator[Literal]:
    if fragment.is_stylesheet:
        matches = values.in_stylesheet(fragment.text, fragment.syntax)
    else:
        from context_gates.tokens.scan import markup, strings  # a style sheet needs neither

        if nesting < _MOST_NESTING and _holds_markup(fragment.text):
            for inner in markup.fragments(fragment._replace(syntax="html"), values.CANDIDATE):
                yield from _in_fragment(inner, text, nesting + 1)
            return
        matches = strings.matches(fragment)
    for match in matches:
        start, end = fragment.offset + match.start, fragment.offset + match.end
        yield Literal(text[start:end], start, match.color, match.target, fragment.syntax)


def _holds_markup(string: str) -> bool:
    """An image in a data URL does not count, as it cannot use a token."""
    found = _MARKUP.search(string)
    return found is not None and "data:image" not in string[: found.start()]


def _not_excused(literals: list[Literal], text: str) -> list[Literal]:
    lines = Lines(text)
    excused = set()
    for found in _DIRECTIVE.finditer(text):
        if _IN_COMMENT.search(lines.around(found.start())[0]):
            if found[1] == "-file":
                return []
            closer = _CLOSER.match(text, found.end()) if found[1] else None
            excused.add(lines.place(closer.end() if closer else found.start())[0] + bool(found[1]))
    if not excused:
        return literals

    def is_excused(literal: Literal) -> bool:
        ends = (literal.offset, literal.offset + len(literal.written))
        return any(lines.place(end)[0] in excused for end in ends)

    return [literal for literal in literals if not is_excused(literal)]
