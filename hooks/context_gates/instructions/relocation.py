"""Keeps the relative links and imports of a Markdown text working when the text moves."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote

from context_gates.core import paths
from context_gates.core.tree import Tree
from context_gates.instructions import markdown
from context_gates.instructions.dead_paths import link_path
from context_gates.instructions.markdown import Document, Span

# An inline link, a link definition, and an HTML link or image.
_DESTINATION = re.compile(
    r"(?:\]\(\s*|^ {0,3}\[(?!\^)[^\]\n]+\]:\s*)(?:<([^<>\n]+)>|((?:[^\s()]|\([^\s()]*\))+))"
    r"""|\b(?:href|src)=["']([^"'\n]+)""",
    re.MULTILINE,
)


def relocated(tree: Tree, text: str, source: str, moves: Mapping[str, str]) -> str:
    """The text of `source` as it must read at `moves[source]`. Other files in `moves` move too."""
    document = markdown.parse(text)
    edits = [*_links(document, source, moves), *_imports(tree, document, source, moves)]
    for edit in sorted(edits, key=lambda edit: -edit.start):
        text = text[: edit.start] + edit.value + text[edit.end :]
    return text


def _respelled(written: str, source: str, moves: Mapping[str, str]) -> str | None:
    target = paths.join(paths.parent(source), written)
    if target is None:
        return None
    spelling = paths.relative(moves.get(target, target), paths.parent(moves[source]))
    return spelling + "/" * written.endswith("/")


def _links(document: Document, source: str, moves: Mapping[str, str]) -> Iterator[Span]:
    verbatim = [*document.code_spans, *(span for span in document.asides if span.value == "code")]
    for found in _DESTINATION.finditer(document.text):
        start, end = found.span(found.lastindex or 0)
        if any(span.start <= start < span.end for span in verbatim):
            continue
        destination = document.text[start:end]
        written = link_path(destination)
        if written and (spelling := _respelled(written, source, moves)):
            length = len(re.split(r"[#?]", destination)[0])
            in_brackets = found.lastindex == 1
            spelling = (
                spelling if in_brackets else re.sub(r"[ ()%]", lambda c: quote(c[0]), spelling)
            )
            yield Span(spelling, start, start + length)


def _imports(
    tree: Tree, document: Document, source: str, moves: Mapping[str, str]
) -> Iterator[Span]:
    for mention in document.mentions:
        is_import = tree.file(paths.join(paths.parent(source), mention.target))
        if is_import and (spelling := _respelled(mention.target, source, moves)):
            end = mention.offset + 1 + len(mention.written.partition("#")[0])
            yield Span(markdown.spell_import(spelling), mention.offset, end)
