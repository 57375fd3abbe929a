import json
import shutil

import pytest

from support import SETTINGS

RED = "a { color: #f00 }"


@pytest.fixture
def repo(repo):
    return repo.write(
        {SETTINGS: '[tokens]\nfiles = ["t/*.css"]', "t/a.css": ":root { --red: #f00 }"}
    )


def advice(repo, name="a.css", **given):
    event = {
        "cwd": str(repo.path),
        "tool_name": "Write" if "content" in given else "Edit",
        "tool_input": {"file_path": str(repo.path / name), **given},
    }
    result = repo.run("post-write", cwd="..", stdin=json.dumps(event).encode())
    assert (result.code, result.err) == (0, "")
    if not result.out:
        return None
    [(key, answer)] = json.loads(result.out).items()
    assert (key, answer["hookEventName"]) == ("hookSpecificOutput", "PostToolUse")
    return answer["additionalContext"].splitlines()[1:]


def test_five_distinct_literals_with_tokens_from_the_disk(repo):
    shutil.rmtree(repo.path / ".git")
    lines = advice(repo, content=RED * 2 + "".join(f"a{{color:#00{n}}}" for n in range(6)))
    assert lines[0] == "- #f00: use var(--red) (a primitive token)"
    assert lines[5:] == ["+2 more"]


def test_an_edit_is_judged_on_what_it_adds_in_its_context(repo):
    repo.write({"a.css": "a { fill: #111; color: #222; top: #f00 } /* was #333 */"})
    lines = advice(repo, old_string="color: #222;", new_string="color: #222; top: #f00")
    assert [line[:6] for line in lines] == ["- #f00"]
    assert advice(repo, old_string="9", new_string="3") is None
    assert advice(repo, old_string="was red", new_string="was #333") is None


def test_a_short_edit_is_not_blamed_for_its_words_elsewhere(repo):
    repo.write({"a.css": "a { color: rgba(0, 0, 0, 0.5); opacity: 0.5 }"})
    assert advice(repo, old_string="0.8", new_string="0.5") is None


@pytest.mark.parametrize(
    ("name", "content", "files"),
    [
        ("a.css", "a { color: var(--red) }", {}),
        ("a.md", RED, {}),
        ("t/a.css", RED, {}),
        ("a.css", RED + "\n" * 300_000, {}),
        ("a.css", RED, {SETTINGS: None}),
        ("a.css", RED, {SETTINGS: "["}),
        ("a.css", RED, {".gitattributes": "a.css linguist-generated"}),
        ("../outside.css", RED, {}),
    ],
    ids=range(8),
)
def test_silence(repo, name, content, files):
    assert advice(repo.write(files), name, content=content) is None


@pytest.mark.parametrize("stdin", [b"", b"\xff", b"[]", b'{"tool_name": "Bash", "tool_input": {}}'])
def test_bad_input_is_no_error(repo, stdin):
    assert repo.run("post-write", stdin=stdin) == (0, "", "")
