"""Advice on the colour literals that a change adds."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Annotated, NamedTuple

from context_gates.repository.tree import Tree
from context_gates.text import limits
from context_gates.text.errors import Inactive, TooLarge, Unreadable
from context_gates.text.lines import Lines
from context_gates.tokens import color, novelty, sources
from context_gates.tokens.config import Tokens
from context_gates.tokens.scan import languages, literals, values
from context_gates.tokens.scan.literals import Literal
from context_gates.verdict.findings import Finding, each, unreadable
from context_gates.verdict.gate import Gate, Run

if TYPE_CHECKING:
    from context_gates.tokens.advice import Palette


def _color(written: str) -> str:
    if color.parse(written) is None:
        raise ValueError('must be a colour, such as "#fff"')
    return written


class Options(NamedTuple):
    whole_file: Annotated[bool, "report every literal, not only those that are new"] = False
    allow: Annotated[tuple[str, ...], "a colour that may be written out", _color] = ()
    docs: Annotated[str, "where the tokens are documented"] = "docs/design/tokens.md"


def token_sources(tree: Tree, settings: Tokens) -> sources.Sources:
    try:
        found = sources.find(tree, settings)
    except Unreadable as error:
        raise Inactive(str(error)) from None
    if found.why_incomplete:
        raise Inactive(f"{found.why_incomplete}; `git add` it, or correct the path")
    return found


def load_palette(tree: Tree, found: sources.Sources, options: Options) -> "Palette":
    from context_gates.tokens.advice import Palette
    from context_gates.tokens.catalog import Catalog

    return Palette(Catalog(tree, found.files, found.prefix), options.docs)


def not_allowed(found: list[Literal], options: Options) -> list[Literal]:
    allowed = set(map(color.parse, options.allow))
    return [literal for literal in found if literal.color not in allowed]


def check(run: Run) -> Iterator[Finding]:
    tree, options = run.tree, run.settings[Options]
    found = token_sources(tree, run.settings[Tokens])
    token_files = set(map(tree.file, found.files))
    palette = cache(lambda: load_palette(tree, found, options))  # only once there is a literal
    judges_all = options.whole_file or run.wants_old
    sides = [] if judges_all else [novelty.Novelty(tree, side) for side in run.change.sides]

    def check_file(path: str) -> Iterator[Finding]:
        is_whole = judges_all or not (run.change.base or path in run.change.diff.paths)
        text = _text(run, path, [] if is_whole else sides)
        present = not_allowed(literals.find(path, text), options)
        new = set(present)
        for side in sides if present and not is_whole else ():
            new.intersection_update(side.added(path, text, present))
        if not new:
            return
        yield from map(unreadable, palette().problems)
        lines = Lines(text)
        for literal in present:
            summary, hint, data = palette().advise(literal)
            place = lines.place(literal.offset)
            finding = Finding("raw-color", path, f"raw colour {summary}", hint, *place, data=data)
            yield finding._replace(keys=(literal.key,), is_old=literal not in new)

    named = sorted(tree if run.names is None else run.names)
    if run.change.base and not judges_all:
        named = [path for path in named if path in run.change.diff.paths]
    wanted = (
        p for p in named if languages.is_source(p) and tree.is_file(p) and p not in token_files
    )
    return each((path for path in wanted if not run.excluded(path)), check_file)


def _text(run: Run, path: str, sides: list[novelty.Novelty]) -> str:
    """The file's text, or "" if it is not to be scanned."""
    if languages.has_minified_name(path) or run.tree.is_generated(path):
        return ""
    try:
        text = languages.read(run.tree, path)
        if not values.CANDIDATE.search(text):
            return ""
        size = run.tree.size(path)
        if size > limits.NEW_TEXT_BYTES and sides:
            size = min(novelty.new_bytes(text, side.old_text(path, text)) for side in sides)
    except TooLarge:
        text, size = "", run.tree.size(path)
    if size > limits.NEW_TEXT_BYTES:
        limit = limits.NEW_TEXT_BYTES // 1024
        run.remarks.append(f"skipped {path}: {size:,} bytes to scan, over the limit of {limit} KiB")
        run.unjudged.add(path)
        return ""
    return "" if languages.looks_minified(text) else text


GATE = Gate(
    id="raw-colors",
    summary="Point out the colour literals that a change adds, and name the token for each.",
    example="raw-colors --strict --tokens 'tokens/**/*.json' src/button.css",
    codes={"raw-color": "warning"},
    check=check,
    options=Options,
    shared=(Tokens,),
    picks_files=True,
    is_advice=True,
)
