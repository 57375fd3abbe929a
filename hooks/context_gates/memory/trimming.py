"""Which entries leave a hot log, and what the two files hold afterwards."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Container
from datetime import date
from itertools import accumulate, pairwise, takewhile
from typing import NamedTuple

from context_gates.memory.config import Log
from context_gates.memory.entries import Entry, Parsed, parse
from context_gates.text import paths
from context_gates.text.errors import Unreadable
from context_gates.text.lines import append_block, line_end
from context_gates.verdict.findings import exceeds


class Outcome(NamedTuple):
    moved: list[Entry]
    hot: bytes
    archive: bytes


def of_feature(entries: list[Entry], slug: str) -> list[Entry]:
    return [entry for entry in entries if entry.tag and entry.tag.slug == slug]


def is_active(entry: Entry, active: Container[str]) -> bool:
    return entry.tag is not None and entry.tag.slug in active


def overdue(
    log: Log, hot: Parsed, entries: list[Entry], archive: Parsed, active: Container[str]
) -> list[Entry]:
    """The stale entries, then the oldest until the file fits."""
    days = _days(entries)
    newest = max(days.values(), default=date.min)
    ordered = reversed(entries) if _is_newest_first(entries) else entries
    # Twins move together, or the second would be taken for one that is archived already.
    twins: dict[str, list[Entry]] = defaultdict(list)
    for entry in sorted(ordered, key=days.__getitem__):
        if not is_active(entry, active):
            twins[entry.text].append(entry)

    archived = {entry.text for entry in archive.entries if entry.tag}  # by a run cut short
    due: list[list[Entry]] = []
    spare: list[list[Entry]] = []
    for text, group in twins.items():
        is_stale = exceeds((newest - days[group[-1]]).days, log.keep_days)
        (due if is_stale or text in archived else spare).append(group)

    def leaving(extra: int) -> list[Entry]:
        return sorted(entry for group in (*due, *spare[:extra]) for entry in group)

    def fits(extra: int) -> bool:
        return not exceeds(len(_without(hot, leaving(extra))), log.max_bytes)

    return leaving(bisect_left(range(len(spare)), True, key=fits))


def move(log: Log, hot: Parsed, leaving: list[Entry], archive: Parsed) -> Outcome:
    # A run that was cut short has archived some of them. A tag makes an entry unique, but
    # untagged words can come again, so those count only at the end of the archive.
    texts = {entry.text for entry in hot.entries}
    tail = set(takewhile(lambda entry: entry.text in texts, reversed(archive.entries)))
    already = Counter(entry.text for entry in archive.entries if entry.tag or entry in tail)
    arriving = []
    for entry in leaving:
        already[entry.text] -= 1
        if already[entry.text] < 0:
            arriving.append(entry)
    outcome = Outcome(leaving, _without(hot, leaving), _extended(log, archive, hot, arriving))

    # An odd indent or an unclosed fence can make one entry part of another. Rather stop.
    staying = sorted(set(hot.entries).difference(leaving))
    for path, data, expected in (
        (log.hot, outcome.hot, staying),
        (log.archive, outcome.archive, [*archive.entries, *arriving]),
    ):
        if [entry.text for entry in parse(path, data).entries] != [e.text for e in expected]:
            hint = "close its code fences, and start the entries of both files at the left margin"
            raise Unreadable(path, "moving entries would change where others begin or end", hint)
    return outcome


def _days(entries: list[Entry]) -> dict[Entry, date]:
    """An untagged entry is as old as the younger of its tagged neighbours."""
    own = [entry.tag.day if entry.tag else date.min for entry in entries]

    def carry(last: date, day: date) -> date:
        return last if day == date.min else day

    above = accumulate(own, carry)
    below = reversed(list(accumulate(reversed(own), carry)))
    return dict(zip(entries, map(max, above, below), strict=True))


def _is_newest_first(entries: list[Entry]) -> bool:
    days = [entry.tag.day for entry in entries if entry.tag]
    return sum((first > second) - (first < second) for first, second in pairwise(days)) > 0


def _without(hot: Parsed, leaving: list[Entry]) -> bytes:
    """The file without these entries, and without the blank lines that only set them apart."""
    gone = set(leaving)
    pieces = []
    position = 0
    follows_kept = False
    for index, entry in enumerate(hot.entries):
        between = hot.data[position : entry.start]
        starts_list = index == 0 or bool(between.strip())
        follows_kept = follows_kept and not starts_list
        if starts_list or (follows_kept and entry not in gone):
            pieces.append(between)
        if entry not in gone:
            pieces.append(hot.data[entry.start : entry.end])
            follows_kept = True
        position = entry.end
    return b"".join(pieces) + hot.data[position:]


def _extended(log: Log, archive: Parsed, hot: Parsed, arriving: list[Entry]) -> bytes:
    if not arriving:
        return archive.data
    end = line_end(hot.data)
    sources = (hot.data[entry.start : entry.end] for entry in arriving)
    block = b"".join(source if source.endswith(b"\n") else source + end for source in sources)
    data = archive.data or b"# Archive of " + paths.to_git(paths.name(log.hot)) + end
    if archive.entries and archive.entries[-1].end == len(data):
        return data + (b"" if data.endswith(b"\n") else line_end(data)) + block
    return append_block(data, block)
