"""Advice on the colour literals that a change adds."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Annotated, NamedTuple

from context_gates.repository.tree import Tree
from context_gates.settings.records import Trait
from context_gates.text import limits
from context_gates.text.errors import Inactive, TooLarge, Unreadable
from context_gates.text.lines import Lines
from context_gates.tokens import color, novelty, sources
from context_gates.tokens.config import Tokens
from context_gates.tokens.scan import languages, literals, values
from context_gates.tokens.scan.literals import Literal
from context_gates.tokens.setup import applies
from context_gates.verdict.findings import Code, Finding, each, unreadable
from context_gates.verdict.gate import Gate, Run

if TYPE_CHECKING:
    from context_gates.tokens.advice import Palette


def _color(written: str) -> str:
    if color.parse(written) is None:
        raise ValueError('must be a colour, such as "#fff"')
    return written


class Options(NamedTuple):
    whole_file: Annotated[bool, "report every literal, not only those that are new"] = False
    allow: Annotated[
        tuple[str, ...], "a colour that may be written out", _color, Trait.PER_PATH
    ] = ()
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
    diff = run.change.diff
    judges_all = options.whole_file or run.is_census

    def check_file(path: str) -> Iterator[Finding]:
        only_if_new = not judges_all and path in diff.paths
        text = _text(run, path, only_if_new=only_if_new)
        present = not_allowed(literals.find(path, text), run.settings.at(path)[Options])
        if present and not run.is_census:
            yield from map(unreadable, palette().problems)
        lines = Lines(text)
        for literal in present:
            summary, hint, data = ("", "", {}) if run.is_census else palette().advise(literal)
            yield Finding(
                "raw-color",
                path,
                f"raw colour {summary}",
                hint,
                *lines.place(literal.offset),
                data=data,
                keys=(literal.key,),
                last_line=lines.place(literal.offset + len(literal.written))[0],
                only_if_new=only_if_new,
            )

    named = sorted(tree if run.names is None else run.names)
    if run.change.base and not judges_all:
        named = [path for path in named if path in diff.paths]
    wanted = (
        p for p in named if languages.is_source(p) and tree.is_file(p) and p not in token_files
    )
    return each((path for path in wanted if not run.excluded(path)), check_file)


def _text(run: Run, path: str, *, only_if_new: bool) -> str:
    """The file's text, or "" if it is not to be scanned."""
    if languages.has_minified_name(path) or run.tree.is_generated(path):
        return ""
    try:
        text = languages.read(run.tree, path)
        if not values.CANDIDATE.search(text):
            return ""
        is_earlier = run.is_census and run.names is not None  # a large file may gain one line
        size = 0 if is_earlier else run.tree.size(path)
        if size > limits.NEW_TEXT_BYTES and only_if_new:
            olds = (languages.read_or_empty(s.before, s.origin(path)) for s in run.change.sides)
            size = min(novelty.new_bytes(text, old) for old in olds)
    except TooLarge:
        text, size = "", run.tree.size(path)
    if size > limits.NEW_TEXT_BYTES:
        limit = limits.NEW_TEXT_BYTES // 1024
        run.remarks.append(f"skipped {path}: {size:,} bytes to scan, over the limit of {limit} KiB")
        run.unjudged.add(path)
        return ""
    return "" if languages.looks_minified(text) else text


CODES = {
    "raw-color": Code(
        "warning",
        cause="The change adds a colour literal",
        mend="Write the token that is named, add a token, or make an exception",
        why="A literal does not follow the theme, and an agent copies the literals that it sees.",
    ),
}

GATE = Gate(
    id="raw-colors",
    summary="Point out the colour literals that a change adds, and name the token for each.",
    example="raw-colors --strict --tokens 'tokens/**/*.json' src/button.css",
    codes=CODES,
    applies=applies,
    check=check,
    options=Options,
    shared=(Tokens,),
    picks_files=True,
    is_advice=True,
)
