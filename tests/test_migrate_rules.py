import pytest

from support import Link, sized

RULE = ".claude/rules/ui.md"


def rule(body, paths="pkg/ui/**"):
    return f"---\npaths: {paths}\n---\n\n{body}"


@pytest.fixture
def repo(repo):
    return repo.commit(
        {
            "pkg/ui/a.ts": "",
            "docs/a b.md": "",
            "docs/c.md": "",
            "docs/c#.md": "",
            ".gitignore": "local.md",
        }
    )


def test_a_rule_moves_and_the_gates_pass(repo):
    repo.commit({RULE: rule("# UI\n"), "AGENTS.md": "Root\n"})
    result = repo.run("migrate-rules")
    assert result.code == 0
    assert repo.read("pkg/ui/AGENTS.md") == "# UI\n"
    assert repo.read("pkg/ui/CLAUDE.md") == repo.read("CLAUDE.md") == "@AGENTS.md\n"
    repo.git(*result.out.splitlines()[-1].split()[2:])
    assert repo.codes("check") == []

    repo.commit().run("migrate-rules")
    assert repo.git("status", "--porcelain") == ""


def test_dry_run_changes_nothing(repo):
    assert "would move" in repo.commit({RULE: rule("UI\n")}).run("migrate-rules", "--dry-run").out
    assert repo.git("status", "--porcelain") == ""


def test_rules_are_appended_with_the_line_ends_of_the_file(repo):
    repo.commit(
        {
            RULE: rule("One\nTwo"),
            ".claude/rules/z.md": rule("Three\n"),
            "pkg/ui/AGENTS.md": "Old\r\n",
        }
    )
    repo.run("migrate-rules")
    assert repo.read("pkg/ui/AGENTS.md") == "Old\r\n\r\nOne\r\nTwo\r\n\r\nThree\r\n"


def test_a_run_that_was_cut_short_is_finished_without_a_copy(repo):
    repo.commit({RULE: rule("UI\n"), "pkg/ui/AGENTS.md": "Old\n\nUI\n"}).run("migrate-rules")
    assert repo.read("pkg/ui/AGENTS.md") == "Old\n\nUI\n"
    assert not (repo.path / RULE).exists()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('[a](../../pkg/ui/a.ts#L1 "t")', '[a](a.ts#L1 "t")'),
        (
            "![a](<../../docs/a b.md>) [b](../../docs/a%20b.md)",
            "![a](<../docs/a b.md>) [b](../docs/a%20b.md)",
        ),
        ("[a][r]\n\n[r]: ../../docs/", "[a][r]\n\n[r]: ../docs/"),
        ("é @../../docs/a\\ b.md#x and @alice", "é @../docs/a\\ b.md#x and @alice"),
        (
            '<img src="../../docs/c.md"> [a](../../docs/c%23.md)',
            '<img src="../docs/c.md"> [a](../docs/c%23.md)',
        ),
        ("@../../local.md", "@../local.md"),
        ('<Image src="logo.png" /> on[name](event) [a](url)\n\n[NOTE]: never do that',) * 2,
        ("[other](other.md)", "[other](../docs/AGENTS.md)"),
        ("`[a](b.md)` [w](https://example.com) [t](#top)",) * 2,
    ],
)
def test_links_and_imports_keep_working(repo, before, after):
    folder = "pkg/ui" if "a.ts" in before else "pkg"
    repo.commit(
        {RULE: rule(before, f"{folder}/**"), ".claude/rules/other.md": rule("O", "docs/**")}
    )
    repo.run("migrate-rules")
    assert repo.read(f"{folder}/AGENTS.md") == f"{after}\n"


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({RULE: "Always\n"}, "no `paths:`"),
        ({RULE: rule("A", "pkg/**, docs/**")}, "share no folder"),
        ({RULE: rule("A", "gone/**")}, "no folder of the project"),
        ({RULE: rule("A", "../../**")}, "share no folder"),
        ({RULE: rule("[1]: a.md"), "pkg/ui/AGENTS.md": "[1]: b.md"}, "defines the link [1]"),
        ({RULE: rule("A"), "pkg/ui/ui.spec.json": {}}, "component"),
        ({RULE: rule("A"), "pkg/ui/AGENTS.md": Link("../../docs/c.md")}, "link"),
        ({RULE: rule("é").encode("latin-1")}, "UTF-8"),
        ({RULE: rule(sized(9_000)), "pkg/ui/AGENTS.md": sized(7_000, "A")}, "pair-max-bytes"),
        ({RULE: rule(sized(9_000)), "pkg/ui/x/AGENTS.md": sized(24_000)}, "chain-max-bytes"),
    ],
)
def test_a_rule_without_a_place_stays(repo, files, reason):
    assert reason in repo.commit(files).run("migrate-rules").out
    assert repo.git("status", "--porcelain") == ""


def test_what_names_a_rule_is_pointed_at_its_new_place(repo):
    text = "\ufeffSee `{0}`, [ui]({0}#top) and ~/{1}.\r\n"
    skill = "---\ndescription: A\n---\n[ui](../../{})\n"
    repo.commit(
        {
            RULE: rule("UI\n"),
            "CLAUDE.md": text.format(RULE, RULE),
            ".claude/skills/a/SKILL.md": skill.format("rules/ui.md"),
            "GEMINI.md": f"é `{RULE}`".encode("latin-1"),
        }
    )
    out = repo.run("migrate-rules").out
    assert repo.read("CLAUDE.md") == text.format("pkg/ui/AGENTS.md", RULE)
    assert repo.read(".claude/skills/a/SKILL.md") == skill.format("../pkg/ui/AGENTS.md")
    assert "still named in CLAUDE.md" in out and "by hand in GEMINI.md" in out
    repo.git(*out.splitlines()[-1].split()[2:])
    assert repo.codes("check") == [("dead-path", "GEMINI.md")]


def test_of_two_rules_that_do_not_fit_together_one_moves(repo):
    other = ".claude/rules/z.md"
    repo.commit({RULE: rule(sized(9_000)), other: rule(sized(9_000, "Z"))}).run("migrate-rules")
    assert repo.stage().codes("check") == [("rules-file", other)]
