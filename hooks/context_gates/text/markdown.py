"""What a Markdown file says that matters to the gates: imports, links, code and headings."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from context_gates.text.lines import CharOffsets, Lines

FRONTMATTER = re.compile(r"\A---[ \t]*\r?\n(.*?)^---[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)

_IMPORT = re.compile(r"(?<!\S)@((?:\\ |\S)+)")
_ESCAPE = re.compile(r"\\([ _*\[\]()])")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_BLANK_LINE = re.compile(r"\n\r?\n")
_REST_OF_WORD = re.compile(r"(?<=/)\S{1,255}")
_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image"})


class Mention(NamedTuple):
    """A word that starts with `@` where an import can stand. Most of them are not imports."""

    written: str  # without the `@`
    offset: int  # of the `@`

    @property
    def path(self) -> str:
        return self.written.partition("#")[0]

    @property
    def target(self) -> str:
        return _ESCAPE.sub(r"\1", self.path)


class Span(NamedTuple):
    value: str
    start: int
    end: int


class Document:
    """Offsets are in characters."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = Lines(text)
        self.mentions: list[Mention] = []
        self.links: list[Span] = []  # the value is the destination
        self.code_spans: list[Span] = []
        self.headings: list[Span] = []
        #: Frontmatter, code blocks, comments and table heads; the value says which.
        self.non_prose: list[Span] = []

    def coverage(self, spans: Iterable[Span]) -> bytearray:
        """For each offset, whether it lies in one of the spans."""
        covered = bytearray(len(self.text) + 1)
        for span in spans:
            covered[span.start : span.end] = b"\1" * (span.end - span.start)
        return covered


def spell_import(path: str) -> str:
    """The import that loads a relative path. Claude Code wants it to start with a plain letter."""
    return "@" + ("" if re.match(r"[\w.-]", path, re.ASCII) else "./") + path.replace(" ", "\\ ")


@lru_cache(maxsize=8)  # most nested CLAUDE.md files are the same one line
def mentions(text: str) -> list[Mention]:
    """As `parse(text).mentions`, without parsing what cannot matter."""
    last = text.rfind("@")
    if last < 0:
        return []
    # Past a blank line, only the definition of a `[@link]` can change what the text above means.
    frontmatter = FRONTMATTER.match(text)
    blank = _BLANK_LINE.search(text, max(last, frontmatter.end() if frontmatter else 0))
    return parse(text[: blank.end()] if blank and "]:" not in text else text).mentions


def parse(text: str) -> Document:
    import pyromark

    document = Document(text)
    if frontmatter := FRONTMATTER.match(text):
        document.non_prose.append(Span("frontmatter", *frontmatter.span()))
        text = "\n" * frontmatter.end() + text[frontmatter.end() :]
    reader = _Reader(document)
    to_chars = CharOffsets(text.encode())
    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
    for event, where in pyromark.events_with_range(text, options=options):
        reader.take(*unpack(event), to_chars(where["start"]), to_chars(where["end"]))
    return document


def unpack(event: Any) -> tuple[str, str, Any]:
    """A pyromark event as its kind, its tag if it starts or ends one, and its details."""
    kind, detail = _variant(event)
    return (kind, *_variant(detail)) if kind in ("Start", "End") else (kind, "", detail)


def _variant(value: Any) -> tuple[str, Any]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


class _Reader:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._run: tuple[int, int] | None = None  # text events that follow one another
        self._run_starts_word = True
        self._in_code_block = False

    def take(self, kind: str, tag: str, detail: Any, start: int, end: int) -> None:
        if kind == "Text":
            if not self._in_code_block:
                self._run = (self._run[0] if self._run else start, end)
            return
        if self._run and (kind, tag) == ("Start", "Strong") and self._document.text[start] == "_":
            # In `@pkg/__init__.py` the underscores are part of the path.
            rest = _REST_OF_WORD.match(self._document.text, start)
            self._run = (self._run[0], rest.end() if rest else start)
        self._finish_run()
        self._run_starts_word = kind != "Code" and not (kind == "End" and tag in _INLINE)
        self._in_code_block = (kind, tag) == ("Start", "CodeBlock")
        if kind == "Start":
            self._start(tag, detail, start, end)
        elif kind == "Code":
            self._document.code_spans.append(Span(detail, start, end))
        elif kind == "InlineHtml" and detail.startswith("<!--"):
            self._document.non_prose.append(Span("comment", start, end))

    def _start(self, tag: str, detail: Any, start: int, end: int) -> None:
        document = self._document
        if tag in ("Link", "Image") and detail["link_type"] not in ("Autolink", "Email"):
            document.links.append(Span(detail["dest_url"], start, end))
        elif tag == "Heading":
            title = document.text[start:end].partition("\n")[0].strip("# \t\r")
            document.headings.append(Span(title, start, end))
        elif tag in ("CodeBlock", "TableHead"):
            document.non_prose.append(Span("code" if tag == "CodeBlock" else "table", start, end))
        elif tag == "HtmlBlock":
            comments = list(_COMMENT.finditer(document.text, start, end))
            document.non_prose += [Span("comment", *comment.span()) for comment in comments]
            if comments and not document.text[start : comments[0].start()].strip():
                self._find_mentions(comments[-1].end(), end, starts_word=True)

    def _finish_run(self) -> None:
        if self._run:
            start, end = self._run
            is_escaped = self._document.text[start - 1 : start] == "\\"
            self._find_mentions(start, end, starts_word=self._run_starts_word and not is_escaped)
            self._run = None

    def _find_mentions(self, start: int, end: int, *, starts_word: bool) -> None:
        self._document.mentions += [
            Mention(found[1], start + found.start())
            for found in _IMPORT.finditer(self._document.text[start:end])
            if found.start() or starts_word
        ]
