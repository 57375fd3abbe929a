"""Logs stay small, and their history is moved, never deleted."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial

from context_gates.memory import config, entries, history
from context_gates.memory.config import Log
from context_gates.memory.entries import Entry, Parsed
from context_gates.memory.setup import applies
from context_gates.repository.change import Diff
from context_gates.repository.tree import Tree
from context_gates.text.errors import TooLarge, Unreadable
from context_gates.text.words import shorten
from context_gates.verdict.findings import Code, Finding, each, exceeds, over_cap
from context_gates.verdict.gate import Gate, Run


def check(run: Run) -> Iterator[Finding]:
    logs = config.memory(run.tree, run.settings).logs
    return each(logs, lambda log: _check_log(run, log))


def _check_log(run: Run, log: Log) -> Iterator[Finding]:
    tree = run.tree
    real = log._replace(
        hot=tree.locate(log.hot) or log.hot, archive=tree.locate(log.archive) or log.archive
    )
    size = tree.size(log.hot) if real.hot in tree else 0
    if is_over := exceeds(size, log.max_bytes):
        hint = f"run `context-gates trim`, which moves old entries to {log.archive}"
        yield over_cap("log-too-large", log.hot, "the log has", size, log.max_bytes, "byte", hint)

    diff = run.change.diff
    current = cache(partial(_parse, tree))
    try:
        hot = current(real.hot)
    except TooLarge:
        if is_over:
            return
        raise
    if not diff.paths.isdisjoint((real.hot, real.archive)):
        yield from _judge_change(run, real, current)
    if real.hot in tree and hot.section(log.section) is None:
        raise entries.no_section(log)
    if real.hot not in tree and real.hot not in diff.deleted and log is not config.AIOSON_LOG:
        raise Unreadable(log.hot, "this log is not staged", "`git add` it, or correct `hot`")


def _judge_change(run: Run, log: Log, current: Callable[[str], Parsed]) -> Iterator[Finding]:
    def before(side: Diff, path: str) -> Parsed:
        return _earlier(run, side, path) if path in side.paths else current(path)

    hot = current(log.hot)
    earlier = [(before(side, log.hot), before(side, log.archive)) for side in run.change.sides]
    on_any_side = {entry.text for files in earlier for file in files for entry in file.entries}
    for entry in hot.section(log.section) or ():
        if entry.tag is None and entry.text not in on_any_side:
            message = f'the new entry "{shorten(entry.text)}" has no tag with a valid date'
            hint = "start it with [slug \u00b7 YYYY-MM-DD]; a - or | may stand for the dot"
            yield Finding(
                "untagged-entry", log.hot, message, hint, entry.line, 1, keys=(entry.text,)
            )

    archived = current(log.archive).entries
    for old_hot, old_archive in earlier:
        known = {entry.text for entry in (*old_hot.entries, *old_archive.entries)}
        logged = old_hot.section(log.section) or []
        for entry in history.dropped(logged, [*hot.entries, *archived], known):
            hint = f"put it back, or move it to {log.archive}, as `context-gates trim` does"
            yield _lost(log.hot, entry, "left this log and is not in the archive", hint, log)
        for entry in history.dropped(old_archive.entries, archived, known):
            yield _lost(
                log.archive, entry, "left the archive", "put it back; archives only grow", log
            )


def _lost(path: str, entry: Entry, what: str, hint: str, log: Log) -> Finding:
    message = f'the entry "{shorten(entry.text, 80)}" (it was on line {entry.line}) {what}'
    about = (log.hot, log.archive)
    return Finding("entry-lost", path, message, hint, keys=(entry.text,), related=about)


def _earlier(run: Run, side: Diff, path: str) -> Parsed:
    origin = side.origin(path)
    # The change that mends an unreadable file must be able to pass.
    with suppress(Unreadable):
        return _parse(side.before, origin or path)
    run.remarks.append(f"the earlier {path} could not be read, so lost entries were not sought")
    return entries.parse(path, b"")


def _parse(tree: Tree, path: str) -> Parsed:
    return entries.parse(path, tree.read(path) if path in tree else b"")


CODES = {
    "log-too-large": Code(
        "error",
        cause="The hot file is over `max-bytes`",
        mend="Run `context-gates trim`",
        why="The hot log is read whole, however old its entries are.",
    ),
    "untagged-entry": Code(
        "error",
        cause="A new entry has no tag. Old untagged entries are tolerated",
        mend="Add the tag",
        why="The tag tells `trim` when the entry may move.",
    ),
    "entry-lost": Code(
        "error",
        cause="An entry left the hot file and is not in the archive, or left the archive",
        mend="Put it back, or archive it in the same change",
        why="An agent that is asked to shorten a log deletes its history.",
    ),
}

GATE = Gate(
    id="memory-retention",
    summary="Keep memory logs small, their new entries tagged, and their history whole.",
    example="memory-retention --base origin/main",
    codes=CODES,
    applies=applies,
    check=check,
)
