"""The comments of a file, in its own language."""

import re
from collections.abc import Iterator

from context_gates.text import kinds, markdown
from context_gates.text.markdown import Span

# An apostrophe in a word opens no string.
_STRING = r""""(?:[^"\\\n]|\\.){0,500}"|(?<!\w)'(?:[^'\\\n]|\\.){0,500}'"""
# A template that closes on its line is a string. A longer one may be CSS with comments.
_CODE = (
    rf"{_STRING}|`[^`\n]{{0,500}}`|\w://"
    r"|(?P<comment>//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)|<!--[\s\S]*?(?:-->|\Z))"
)
_HASH = rf"{_STRING}|(?<!\S)(?P<comment>#[^\n]*)"
_CODE_KINDS = {"css", "scss", "sass", "less", "javascript", "jsx", "ts", "tsx", "json5"}
_CODE_KINDS |= {"html", "vue", "svelte", "astro"}


def find(path: str, text: str) -> Iterator[Span]:
    tags = kinds.tags(path)
    if not _CODE_KINDS.isdisjoint(tags):
        yield from _matches(_CODE, text, len(text))
    elif tags & {"toml", "yaml", "python", "shell"}:
        yield from _matches(_HASH, text, len(text))
    elif "json" not in tags:
        for span in markdown.parse(text).non_prose:
            if span.value == "frontmatter":
                yield from _matches(_HASH, text, span.end)
            elif span.value == "comment":
                yield span


def _matches(pattern: str, text: str, end: int) -> Iterator[Span]:
    found = re.compile(pattern).finditer(text, 0, end)
    return (Span("comment", *each.span()) for each in found if each["comment"])
