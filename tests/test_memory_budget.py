import pytest

from support import SETTINGS, sized

GATE = "memory-budget"
MEMORY = '[memory]\nalways = ["a.md", "b.md"]\nagents = ["agents/*.md"]\n'
LOG = '[[memory.logs]]\nhot = "log.md"\narchive = "old.md"\n'


def test_without_memory_both_gates_pass(repo):
    repo.stage({"a.md": ""})
    assert repo.run(GATE) == repo.run("memory-retention") == (0, "", "")


def test_the_always_tier_counts_characters_and_rounds_up(repo):
    repo.stage({SETTINGS: MEMORY, "a.md": "é" * 4_000, "b.md": sized(4_000), "agents/x.md": ""})
    assert repo.codes(GATE) == []
    finding = repo.stage({"b.md": sized(4_001)}).only(GATE)
    assert (finding["code"], finding["data"]) == (
        "tier-too-large",
        {"actual": 2_001, "limit": 2_000},
    )
    assert "estimated" in finding["message"]
    assert repo.codes(GATE, "--chars-per-token", "4.5") == []


def test_an_activation_is_one_prompt_plus_always(repo):
    prompts = {"agents/fits.md": sized(28_000), "agents/over.md": sized(28_001)}
    repo.stage({SETTINGS: MEMORY, "a.md": sized(4_000), "b.md": "", **prompts})
    assert repo.codes(GATE) == [("activation-too-large", "agents/over.md")]


def test_a_listed_file_is_missing(repo):
    assert repo.stage({SETTINGS: MEMORY, "a.md": ""}).codes(GATE) == [("missing-file", "b.md")]


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({SETTINGS: f'[memory]\nalways = ["o*.md"]\n{LOG}'}, "old.md"),
        ({"CLAUDE.md": "@via.md", "via.md": "@old.md"}, "via.md"),
        ({"CLAUDE.md": "See `old.md`", "pkg/CLAUDE.md": "@../old.md"}, None),
    ],
)
def test_an_archive_on_the_hot_path(repo, files, path):
    repo.stage({SETTINGS: LOG, "old.md": "", **files})
    assert repo.codes(GATE) == ([("archive-on-hot-path", path)] if path else [])


def test_an_aioson_folder_needs_no_settings(repo):
    context = ".aioson/context"
    repo.stage(
        {
            f"{context}/bootstrap/what-is.md": sized(4_000),
            f"{context}/bootstrap/current-state.md": sized(
                10_001, "## What the system already has\n"
            ),
            ".aioson/agents/dev.md": sized(28_004),
        }
    )
    assert repo.codes("check") == [
        ("activation-too-large", ".aioson/agents/dev.md"),
        ("log-too-large", f"{context}/bootstrap/current-state.md"),
        ("missing-file", f"{context}/project-pulse.md"),
    ]
