"""Checks one file's text, and reports the colour literals that are not allowed."""

from collections.abc import Iterator

from context_gates.engine.findings import Finding, Show, unreadable
from context_gates.engine.project import Project
from context_gates.gates.raw_colors import files, literals
from context_gates.gates.raw_colors.literals import ColorLiteral
from context_gates.gates.raw_colors.options import Options
from context_gates.text.lines import Lines
from context_gates.text.words import shorten
from context_gates.tokens import color
from context_gates.tokens.scan import languages


def check_text(project: Project, path: str, text: str) -> Iterator[Finding]:
    """Report the colour literals in one file, and any of its token files that cannot be read.

    Nothing is reported for a minified or generated file, or for one with only allowed colours.
    """
    if languages.looks_minified(text):
        project.skip([path], files.IS_MINIFIED)
        return
    raw_colors = _drop_allowed(literals.find(path, text), project.settings.at(path)[Options])
    if not raw_colors:
        return
    if files.says_it_is_generated(text):
        project.skip([path], files.SAYS_GENERATED)
        return

    for problem in files.load_catalog(project, path).problems:
        yield unreadable(problem)

    show = Show.ALWAYS
    if files.reports_only_new_colors(project, path):
        show = Show.IF_NEW
    lines = Lines(text)
    for literal in raw_colors:
        yield _report_literal(path, lines, literal, show)


def _drop_allowed(found: list[ColorLiteral], options: Options) -> list[ColorLiteral]:
    """Return the literals whose colour is not in `allow`. "#FFF" allows `rgb(255 255 255)` too."""
    allowed = set()
    for written in options.allow:
        if parsed := color.parse(written):
            allowed.add((parsed.rgb8, parsed.alpha8))
    return [each for each in found if (each.color.rgb8, each.color.alpha8) not in allowed]


def _report_literal(path: str, lines: Lines, literal: ColorLiteral, show: Show) -> Finding:
    """Return the finding for one literal. `advise` completes its message and adds the hint.

    `show` says whether the finding is always shown, or only if the change adds the literal.
    """
    line, column = lines.place(literal.offset)
    last_line, _ = lines.place(literal.end)
    return Finding(
        "raw-color",
        path,
        message=f"raw colour {shorten(literal.written)}",
        hint="",
        line=line,
        column=column,
        last_line=last_line,
        keys=(literal.key,),
        contents={literal.key: f"{literal.color.hex} with alpha {literal.color.alpha8}"},
        show=show,
        detail=literal,
    )
