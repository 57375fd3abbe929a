import json

import pytest

from support import BASELINE, SETTINGS, sized

TOKENS = {SETTINGS: '[tokens]\nfiles = ["t.css"]', "t.css": ""}

# Format version 1, as users have it stored. Every later release must read it so.
STORED = """{
  "version": 1,
  "findings": [
    {"path": "AGENTS.md", "gate": "claude-md-size", "code": "too-many-bytes", "size": 9000},
    {"path": "AGENTS.md", "gate": "context-refs", "code": "broken-import", "key": "gone.md"},
    {"path": "a.css", "gate": "raw-colors", "code": "raw-color", "key": "rgb(0,0,0)", "count": 2},
    {"path": "a.spec.json", "gate": "spec-json", "code": "schema-violation", "key": "/* type 1"},
    {"path": "a/AGENTS.md", "gate": "agents-md-sibling", "code": "missing-sibling"}
  ]
}
"""
DEBT = {
    **TOKENS,
    "AGENTS.md": sized(9_000, "@gone.md\n"),
    "a/AGENTS.md": "",
    "a.css": "a { color: RGB(0, 0, 0); fill: rgb(0,0,0) }",
    "a.spec.json": [1],
    "spec.schema.json": {"items": {"type": "string"}},
}


def record(repo, files, *args):
    assert repo.commit(files).run("baseline", *args).code == 0
    return repo.commit()


def test_the_stored_format(repo):
    assert record(repo, DEBT).read(BASELINE) == STORED
    assert repo.codes("check", "--strict") == []
    assert len(repo.codes("check", "--no-baseline")) == 6


def test_a_recorded_finding_stays_silent_when_it_moves(repo):
    record(repo, DEBT).stage({"a.spec.json": ["a", 1], "AGENTS.md": "# A\n\n@gone.md @new.md"})
    assert repo.only("check")["message"].startswith("@new.md")


def test_a_size_may_shrink_but_not_grow(repo):
    record(repo, {"CLAUDE.md": sized(30_000)})
    assert repo.stage({"CLAUDE.md": sized(29_999)}).codes("claude-md-size") == []
    grown = repo.stage({"CLAUDE.md": sized(30_001)}).findings("claude-md-size")
    assert len(grown) == 2 and "the baseline allows 30,000" in grown[0]["message"]


@pytest.mark.parametrize("new", ["a{color:#abc}", "a{color:#fff}b{fill:#fff}"])
def test_another_colour_or_one_more_is_new(repo, new):
    record(repo, {**TOKENS, "a.css": "a{color:#fff}"}).stage({"a.css": new})
    assert repo.only("raw-colors")["column"] == new.rindex("#") + 1
    assert repo.commit().only("raw-colors")["column"] == new.rindex("#") + 1


def test_a_total_stays_recorded_when_another_file_heads_it(repo):
    record(repo, {"AGENTS.md": "@big.md", "big.md": sized(30_000), "p/CLAUDE.md": sized(17_000)})
    moved = {"p/CLAUDE.md": "@AGENTS.md", "p/AGENTS.md": sized(16_500)}
    repo.stage({"CLAUDE.md": "@AGENTS.md", "big.md": sized(29_000), **moved})
    assert repo.codes("claude-md-size") == []


def test_fix_says_that_it_leaves_recorded_findings(repo):
    result = record(repo, {"a/AGENTS.md": ""}).run("agents-md-sibling", "--fix")
    assert result.code == 0 and "--no-baseline" in result.err


def test_prune_lowers_and_drops_but_never_adds(repo):
    mended = {
        "AGENTS.md": sized(8_500),
        "a.css": "a{color:rgb(0,0,0)}",
        "a.spec.json": [],
        "b/AGENTS.md": "",
    }
    left = json.loads(record(record(repo, DEBT), mended, "--prune").read(BASELINE))["findings"]
    assert [(each["path"], each.get("size"), each.get("count")) for each in left] == [
        ("AGENTS.md", 8_500, None),
        ("a.css", None, None),
        ("a/AGENTS.md", None, None),
    ]


@pytest.mark.parametrize(
    "mishap",
    [
        {"spec.schema.json": "{,}"},
        {"spec.schema.json": None},
        {"a.spec.json": "[1,]"},
        {"a.css": DEBT["a.css"] + "a { top: 0 }\n" * 30_000},
    ],
)
def test_prune_keeps_what_it_could_not_judge(repo, mishap):
    assert record(record(repo, DEBT), mishap, "--prune").read(BASELINE) == STORED


def test_a_broken_spec_is_one_debt_for_all_the_gates(repo):
    repo.commit({**TOKENS, "Tag/Tag.spec.json": "{,}", "spec.schema.json": {}})
    assert repo.codes("check") == [("invalid-json", "Tag/Tag.spec.json")]
    assert "unreadable" not in repo.run("baseline").out
    assert repo.stage().codes("review-risk") == repo.codes("token-refs") == []
    repo.stage({"Tag/Tag.spec.json": "{}".encode("utf-16")})
    assert repo.codes("review-risk") == [("unreadable", "Tag/Tag.spec.json")]


def test_it_names_what_is_not_staged(repo):
    repo.commit({"pyproject.toml": "[tool.context-gates]\n"})
    assert "pyproject.toml" not in repo.run("baseline").out
    repo.write({"pyproject.toml": '[tool.context-gates]\nexclude = ["x"]', "a/AGENTS.md": ""})
    result = repo.run("baseline")
    assert result.out.endswith(f"git add {BASELINE} pyproject.toml\n")
    assert "a/AGENTS.md: not staged, so not recorded" in result.err


def test_gates_read_the_staged_copy(repo):
    repo.commit({"a/AGENTS.md": ""}).run("baseline")
    result = repo.run("agents-md-sibling")
    assert result.code == 1 and f"{BASELINE}: not staged" in result.err


def test_settings_that_are_not_staged_yet_count(repo):
    repo.commit({"a.css": "a{color:#fff}", "t.css": ""}).write(TOKENS).run("baseline")
    assert "#fff" in repo.read(BASELINE)


def test_an_unreadable_file_is_never_recorded(repo):
    record(repo, {"CLAUDE.md": "text".encode("utf-16")})
    assert repo.run("baseline").out.count("[unreadable]") == 1
    assert repo.codes("context-refs") == [("unreadable", "CLAUDE.md")]


@pytest.mark.parametrize(
    "content", ["<<<<<<< HEAD", {"version": 2}, {"version": 1, "findings": [1]}]
)
def test_a_baseline_that_is_not_understood_is_an_error_and_is_kept(repo, content):
    repo.commit({BASELINE: content})
    for command in ("claude-md-size", "baseline"):
        result = repo.run(command)
        assert result.code == 2 and BASELINE in result.err
        assert "upgrade" in result.err or "git rm" in result.err
    assert repo.git("status", "--porcelain") == ""
