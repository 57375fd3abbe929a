"""Links and paths that lead to nothing, as against those that only look so."""

import pytest

from support import Link

GATE = "context-refs"
FILES = {"src/a.ts": "", "app/[id]/page.tsx": "", ".gitignore": "out/\n"}
SKILL = "---\nname: a\ndescription: Does a.\n---\n"
CURSOR = ".cursor/rules/a.mdc"


@pytest.mark.parametrize(
    ("gate", "path"), [(GATE, CURSOR), ("agent-skills", ".claude/skills/a/SKILL.md")]
)
def test_cursors_links_count_from_the_root(repo, gate, path):
    quiet = "[a](mdc:src/a.ts) [b](mdc:shop/src/a.ts) [c](mdc:https:/a.example) [d](mdc:../b/c.md)"
    examples = "[e](mdc:filename) [f](pr_url)\n\nExample: [g](mdc:prisma/schema.prisma)"
    repo.stage({**FILES, path: f"{SKILL}[a](mdc:lib/a.ts)\n{quiet} {examples}"})
    finding = repo.only(gate)
    assert (finding["code"], finding["line"]) == ("dead-link", 5)
    assert finding["hint"] == "did you mean mdc:src/a.ts?"


@pytest.mark.parametrize(
    "text",
    [
        "The server is `backend/api/main.py`.",
        "The helpers are in `lib/util.ts`.",
        "The entry is `old/a.ts`.",
        "- `sdk/` - the client\n- `src/` - the server",
        "The cart is `app/(shop)/cart/page.tsx`.",
        "The form is `app/[id]/edit.tsx`.",
        "The post is `app/blog/[...slug]/page.tsx`.",
    ],
)
def test_a_dead_path(repo, text):
    assert repo.stage({**FILES, "CLAUDE.md": text}).only(GATE)["code"] == "dead-path"


@pytest.mark.parametrize(
    "text",
    [
        "Each feature has a `hooks/` folder.\n\n- `utils/` - helpers\n- `types/` - types",
        "See `github.com/a/b/main.go`, `@scope/pkg/dist/a.js` and `.config/a/b.toml`.",
        "A page is `app/[name]/page.tsx`, as `app/[id]/page.tsx` is.",
    ],
)
def test_a_path_that_is_no_claim(repo, text):
    assert repo.stage({**FILES, "CLAUDE.md": text}).codes(GATE) == []


def test_a_folder_that_the_change_deletes(repo):
    repo.commit({"sdk/a.ts": "", "CLAUDE.md": "The client is in `sdk/`."})
    assert repo.stage({"sdk/a.ts": None}).only(GATE)["code"] == "dead-path"


def test_a_sample_with_fences_inside_fences_is_not_judged(repo):
    sample = "```markdown\n```sh\nmake\n```\n[next](02.md) `src/b.ts`\n```\n```\nb\n```\n"
    repo.stage({**FILES, "CLAUDE.md": f"[a](gone.md)\n\n{sample}"})
    assert [f["line"] for f in repo.findings(GATE) if f["code"] != "open-fence"] == [1]


def test_backticks_around_a_destination_are_no_part_of_it(repo):
    assert repo.stage({**FILES, "CLAUDE.md": "[a](`src/a.ts`)"}).codes(GATE) == []


def test_a_link_to_a_route(repo):
    repo.stage({**FILES, "CLAUDE.md": "[a](app/[id]/page.tsx) [b](app/[id]/gone.tsx)"})
    assert "gone.tsx" in repo.only(GATE)["message"]


def test_a_stray_byte_does_not_spoil_a_link(repo):
    repo.stage({"é.md": "", "CLAUDE.md": "[a](é.md) ".encode() + b"caf\xe9\n"})
    assert repo.codes(GATE) == []


def test_a_link_to_a_file_whose_own_link_leaves_the_project_from_there(repo):
    files = {".claude/CLAUDE.md": "[a](../README.md)", "README.md": ""}
    repo.stage({**files, "AGENTS.md": Link(".claude/CLAUDE.md")})
    assert repo.codes(GATE) == [("fragile-ref", ".claude/CLAUDE.md")]


def test_an_import_before_a_full_stop_is_fragile_and_counts(repo):
    repo.stage({"CLAUDE.md": "See @a.md.", "a.md": "x" * 30_000})
    assert {code for code, _ in repo.codes("check")} == {"fragile-ref", "launch-too-large"}


def test_a_skill_that_links_to_a_missing_reference(repo):
    repo.stage({".claude/skills/a/SKILL.md": f"{SKILL}[steps](references/steps.md)"})
    assert repo.only("agent-skills")["code"] == "dead-link"


def test_too_many_imports_are_refused(repo):
    finding = repo.stage({"CLAUDE.md": "@a " * 5_001}).only(GATE)
    assert finding["code"] == "unreadable" and "5,000" in finding["message"]
