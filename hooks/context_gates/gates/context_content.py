"""Instruction files repeat nothing, and hold nothing that the team forbids."""

import re
from collections.abc import Iterator
from typing import Annotated, NamedTuple

from context_gates.instructions import duplicates
from context_gates.instructions.loading import Instructions
from context_gates.instructions.setup import applies
from context_gates.settings.records import Trait
from context_gates.text import markdown
from context_gates.text.words import shorten
from context_gates.verdict.findings import Code, Finding, each, unreadable
from context_gates.verdict.gate import Gate, Run


def _regex(pattern: str) -> str:
    try:
        matches_nothing = re.match(pattern, "")
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"must be a regular expression ({error})") from None
    if matches_nothing:
        raise ValueError("must not match the empty string")
    return pattern


class Forbidden(NamedTuple):
    pattern: Annotated[str, _regex]
    reason: str
    in_code: bool = True


_FIGMA_RULES = Forbidden(
    pattern=r"^# Using figma-cli[ \t]*$",
    reason="figma-cli wrote this block, and every session pays for it; "
    "move it into a skill or a doc that loads on demand",
    in_code=False,
)


class Options(NamedTuple):
    forbidden: Annotated[tuple[Forbidden, ...], "text that may not stand there", Trait.PER_PATH] = (
        _FIGMA_RULES,
    )


def check(run: Run) -> Iterator[Finding]:
    model = run.once(Instructions)
    loads = list(model.every_load(run.excluded))
    yield from (unreadable(problem) for load in loads for problem in load.problems)
    files = {file.real for load in loads for file in load if not run.excluded(file.real)}
    yield from each(
        sorted(files), lambda real: _forbidden(model, real, run.settings.at(real)[Options])
    )

    for copy, original in duplicates.copies(model, run.excluded):
        line, _ = model.document(original.path).lines.place(original.offset)
        yield Finding(
            "duplicate-line",
            copy.path,
            f'"{shorten(copy.text)}" also stands in {original.path}:{line}',
            "both files load together; keep the line in one of them",
            *model.document(copy.path).lines.place(copy.offset),
            keys=(copy.text,),
            related=(original.path,),
        )


def _forbidden(model: Instructions, real: str, options: Options) -> Iterator[Finding]:
    text = model.text(real).replace("\r\n", "\n")  # or `$` would not match
    hits = [
        (rule, hit) for rule in options.forbidden for hit in re.finditer(rule.pattern, text, re.M)
    ]
    if not hits:
        return
    document = markdown.parse(text)
    in_code = document.coverage(span for span in document.non_prose if span.value == "code")
    for rule, hit in hits:
        if rule.in_code or not in_code[hit.start()]:
            message = f'"{shorten(hit[0])}" is forbidden here: {rule.reason}'
            hint = "remove it, or change [[context-content.forbidden]] in the settings"
            place = document.lines.place(hit.start())
            yield Finding("forbidden-content", real, message, hint, *place, keys=(rule.pattern,))


CODES = {
    "duplicate-line": Code(
        "error",
        cause="A line stands in two files that load together: a folder's CLAUDE.md and "
        "AGENTS.md, their imports and rules, and those of the folders above",
        mend="Keep it in one",
        why="It costs twice, and the two copies drift apart.",
    ),
    "forbidden-content": Code(
        "error",
        cause="The text matches a forbidden pattern",
        mend="Remove it",
        why="Tools and agents append text to these files that the team has ruled out.",
    ),
}

GATE = Gate(
    id="context-content",
    summary="Find lines that are copied between instruction files, and forbidden text.",
    example="context-content packages/api/AGENTS.md",
    codes=CODES,
    applies=applies,
    check=check,
    options=Options,
)
