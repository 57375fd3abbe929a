"""The custom properties that a source file reads, and those that it defines."""

import re
from collections.abc import Iterator

from context_gates.tokens.scan import css, languages

# A name that is built at run time goes on with `$`, `#{` or a quote, and so does not match.
VAR = re.compile(r"\((?<=[vV][aA][rR]\()\s*(--[\w-]*\w)\s*(?:[,)]|/\*)")

_COMMENT = re.compile(r"/\*.*?\*/|/\*.*", re.DOTALL)
_WHOLE_COMMENT = re.compile(r"(?<![^\s;{}])(?:/\*.*?(?:\*/|\Z)|//[^\n]*)", re.DOTALL)
_FALLBACK = re.compile(r"\s*,")
_DEFINITION = re.compile(
    r"""(?<![\w-])(--[\w-]+)["'`]?(?: as \w+)?\]?\s*[:=]"""
    r"""|(?:@property\s+|setProperty\(\s*["'`])(--[\w-]+)"""
)


def read(path: str, text: str) -> Iterator[tuple[str, int]]:
    """Each name in a `var()` outside comments, with its offset."""
    for fragment in languages.fragments(path, text, VAR):
        if fragment.is_stylesheet:
            code = css.mask(fragment.text, fragment.syntax)
        else:
            code = _COMMENT.sub(css.blank, fragment.text)
        yield from ((found[1], fragment.offset + found.start(1)) for found in VAR.finditer(code))


def has_fallback(text: str, name_end: int) -> bool:
    return _FALLBACK.match(text, name_end) is not None


def defined(text: str) -> set[str]:
    """In a declaration, a style object, `setProperty` or `@property`."""
    code = _WHOLE_COMMENT.sub("", text)
    return {declared or registered for declared, registered in _DEFINITION.findall(code)}
