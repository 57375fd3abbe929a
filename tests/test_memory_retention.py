import pytest

from support import SETTINGS, sized

GATE = "memory-retention"
LOG = '[[memory.logs]]\nhot = "log.md"\narchive = "old.md"\nsection = "Done"\n'
HEAD = "# State\n\n- not an entry\n\n## Done\n\n"
ONE = "- [one · 2026-01-01] First\n  goes on\n  - and has a sub-item\n"
TWO = "- [one · 2026-01-01] Second\n"
PLAIN = "- Untagged\n"
OLD = "- [old · 2025-01-01] Archived\n"


@pytest.fixture
def repo(repo):
    return repo.commit({SETTINGS: LOG, "log.md": HEAD + ONE + TWO + PLAIN, "old.md": OLD})


def test_the_hint_for_a_large_log_gives_the_command(repo):
    start = f"{repo.read('log.md')}\n## More\n"
    assert repo.stage({"log.md": sized(10_000, start)}).codes(GATE) == []
    finding = repo.stage({"log.md": sized(10_001, start)}).only(GATE)
    assert finding["code"] == "log-too-large" and "context-gates trim" in finding["hint"]


@pytest.mark.parametrize(
    ("added", "passes"),
    [
        ("- [a-b · 2026-02-01] x", True),
        ("* [v1.2 - 2026-02-01] x", True),
        ("1. [a|2026-02-01] x", True),
        ("\n```\n- code\n```\n\n## Later\n\n- elsewhere", True),
        ("- New", False),
        ("- [a · 2026-02-30] x", False),
        ("\n### Sub\n- x [a · 2026-02-01]", False),
    ],
)
def test_new_entries_need_a_tag(repo, added, passes):
    repo.stage({"log.md": repo.read("log.md") + added})
    assert repo.codes(GATE) == ([] if passes else [("untagged-entry", "log.md")])


@pytest.mark.parametrize(
    ("hot", "archive", "lost_from"),
    [
        (TWO, OLD + ONE + PLAIN, None),
        (PLAIN + TWO + ONE.replace("\n", "\r\n"), OLD, None),
        (ONE + TWO.replace("Second", "Reworded") + PLAIN, OLD.replace("Archived", "Kept"), None),
        (ONE + TWO + "- [now · 2026-01-02] Untagged\n", OLD, None),
        (ONE + PLAIN, OLD, "log.md"),
        (ONE + TWO, OLD, "log.md"),
        (ONE + TWO.replace("01-01", "01-02") + PLAIN, OLD, "log.md"),
        (ONE + TWO + PLAIN + OLD, "", "old.md"),
        (ONE + TWO + PLAIN, None, "old.md"),
    ],
)
def test_history_is_moved_never_deleted(repo, hot, archive, lost_from):
    repo.stage({"log.md": HEAD + hot, "old.md": archive})
    assert repo.codes(GATE) == ([("entry-lost", lost_from)] if lost_from else [])


def test_deleting_the_log_loses_each_entry(repo):
    assert repo.stage({"log.md": None}).codes(GATE) == [("entry-lost", "log.md")] * 3


def test_renaming_the_log_loses_nothing(repo):
    repo.git("mv", "log.md", "new.md")
    assert repo.stage({SETTINGS: LOG.replace("log.md", "new.md")}).codes(GATE) == []


def test_merging_a_rewording_loses_nothing(repo):
    repo.git("checkout", "-qb", "topic")
    repo.commit({"log.md": repo.read("log.md").replace("Second", "Reworded") + "- Let in\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"x": ""}).git("merge", "--no-commit", "topic")
    assert repo.codes(GATE) == []


def test_a_loss_earlier_on_the_branch_shows_against_the_base(repo):
    repo.git("checkout", "-qb", "topic")
    assert repo.commit({"log.md": HEAD + ONE + TWO}).codes(GATE) == []
    assert repo.codes(GATE, "--base", "main") == [("entry-lost", "log.md")]


@pytest.mark.parametrize(
    "settings", [LOG.replace("Done", "Typo"), LOG.replace("log.md", "typo.md")]
)
def test_a_log_that_cannot_be_found_does_not_pass(repo, settings):
    assert repo.stage({SETTINGS: settings}).only(GATE)["code"] == "unreadable"
