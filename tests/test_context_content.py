import pytest

from support import SETTINGS, Link

GATE = "context-content"
RULE = "Run the whole test suite before you push a branch."


@pytest.mark.parametrize(
    ("original", "copy"),
    [
        ("AGENTS.md", "CLAUDE.md"),
        ("AGENTS.md", "a/b/AGENTS.md"),
        ("a/CLAUDE.md", "a/b/AGENTS.md"),
        ("CLAUDE.md", ".claude/rules/a.md"),
    ],
)
def test_a_copied_line_is_reported_with_both_places(repo, original, copy):
    finding = repo.stage({original: f"# A\n\n{RULE}\n", copy: f"-  {RULE}\r\n"}).only(GATE)
    assert (finding["code"], finding["path"], finding["line"]) == ("duplicate-line", copy, 1)
    assert f"{original}:3" in finding["message"]


def test_imported_files_load_together(repo):
    repo.stage({"CLAUDE.md": "@a.md @b.md", "a.md": RULE, "b.md": RULE})
    assert repo.codes(GATE) == [("duplicate-line", "b.md")]


@pytest.mark.parametrize(
    "files",
    [
        {"a/AGENTS.md": RULE, "b/AGENTS.md": RULE},
        {"AGENTS.md": RULE, "GEMINI.md": RULE},
        {"AGENTS.md": f"{RULE}\n\n{RULE}", "CLAUDE.md": "@AGENTS.md"},
        {"AGENTS.md": RULE, "CLAUDE.md": Link("AGENTS.md"), "a/CLAUDE.md": "@../AGENTS.md"},
        {f".claude/rules/{x}.md": f"---\npaths: '*.{x}'\n---\n{RULE}" for x in "ab"},
    ],
)
def test_files_that_do_not_double_anything(repo, files):
    assert repo.stage(files).codes(GATE) == []


@pytest.mark.parametrize(
    "text",
    [
        f"## {RULE}",
        f"{RULE}\n===",
        "|" + "---|" * 20,
        "Be brief.",
        "[docs]: https://example.com/some/long/documentation/page",
        f"```\n{RULE}\n```",
        f"<!-- {RULE} -->",
    ],
)
def test_lines_that_do_not_count(repo, text):
    assert repo.stage({"AGENTS.md": text, "a/AGENTS.md": text}).codes(GATE) == []


def test_the_figma_block_is_forbidden_by_default(repo):
    finding = repo.stage({"AGENTS.md": "Ours\r\n\r\n# Using figma-cli\r\nTheirs\r\n"}).only(GATE)
    assert (finding["code"], finding["line"]) == ("forbidden-content", 3)
    assert repo.stage({"AGENTS.md": "```\n# Using figma-cli\n```\n"}).codes(GATE) == []


def test_a_team_forbids_its_own_patterns(repo):
    rule = "[[context-content.forbidden]]\npattern = '{}'\nreason = 'we use pnpm'\n"
    repo.stage({"AGENTS.md": "Run `npm i`, not pnpm i", SETTINGS: rule.format(r"\bnpm i")})
    assert "we use pnpm" in repo.only(GATE)["message"]
    result = repo.stage({SETTINGS: rule.format("(")}).run(GATE)
    assert result.code == 2 and "regular expression" in result.err
