"""Seeded property tests of trimming."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from context_gates.memory import entries, history, trimming
from context_gates.memory.config import Log

ENTRY = st.tuples(
    st.sampled_from(["", "[a · 2026-01-01] ", "[b - 2026-02-01] ", "[c | 2026-06-01] "]),
    st.sampled_from(["x", "é y", "z\n  more", "w\n  - sub\n\n  ```\n  - code\n  ```"]),
    st.sampled_from(["\n", "\n\n", "\n\n### Sub\n"]),
)


@given(
    st.lists(ENTRY, max_size=12),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.integers(0, 300),
    st.booleans(),
)
def test_no_log_loses_or_doubles_an_entry(items, end, max_bytes, is_killed):
    def trimmed(hot, archive):
        hot, archive = entries.parse("h", hot), entries.parse("a", archive)
        return trimming.move(
            log, hot, trimming.overdue(log, hot, hot.entries, archive, {"b"}), archive
        )

    def texts(data):
        return Counter(entry.text for entry in entries.parse("x", data).entries)

    log = Log("h", "a", max_bytes=max_bytes)
    original = (
        "".join(f"- {tag}{body}{gap}" for tag, body, gap in items)
        .rstrip("\n")
        .replace("\n", end)
        .encode()
    )
    outcome = trimmed(original, b"")
    if is_killed:
        outcome = trimmed(original, outcome.archive)
    assert texts(original).total() == len(items)
    assert texts(outcome.hot) + texts(outcome.archive) == texts(original)
    assert all(original[each.start : each.end] in outcome.archive for each in outcome.moved)
    assert b"[b" not in outcome.archive and outcome.hot.count(b"###") == original.count(b"###")
    before, after = (
        entries.parse("x", data).entries
        for data in (original, outcome.hot + b"\n\n" + outcome.archive)
    )
    assert not list(history.dropped(before, after, set()))
