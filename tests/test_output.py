import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

GATE = "agents-md-sibling"
HOSTILE = "::error::x\n::add-mask::%0A,\x1b[31m##[group]\u202e"


def test_text_is_a_place_a_message_a_code_and_a_hint(repo):
    assert repo.stage({"CLAUDE.md": "# A\n\né @gone.md"}).run("context-refs").out == (
        "CLAUDE.md:3:3: error: @gone.md will not load: gone.md does not exist [broken-import]\n"
        "  hint: `git add` the file, correct the path, or put it in backticks if it is no import\n"
    )


def test_json_has_the_promised_fields_also_when_clean(repo):
    assert json.loads(repo.run(GATE, "--format", "json").out) == {"version": 1, "findings": []}
    finding = repo.stage({"a/AGENTS.md": ""}).only(GATE)
    assert list(finding) == [
        "gate",
        "code",
        "severity",
        "path",
        "line",
        "column",
        "message",
        "hint",
        "data",
        "new",
    ]
    assert (finding["gate"], finding["line"], finding["column"]) == (GATE, None, None)


def test_github_annotations(repo):
    out = (
        repo.stage({"a,b/CLAUDE.md": "@~/100%.md @~/a.md"})
        .run("context-refs", "--format", "github")
        .out
    )
    assert out.startswith(
        "::warning file=a%2Cb/CLAUDE.md,line=1,col=12,title=context-refs [outside-import]::@~/"
    )
    assert out.count("\n") == 1 and "%0A" in out


def test_sarif(repo):
    log = json.loads(
        repo.stage({"a ñ/CLAUDE.md": "\n@gone.md"}).run("check", "--format", "sarif").out
    )
    [run] = log["runs"]
    [result] = run["results"]
    assert log["version"] == "2.1.0" and run["tool"]["driver"]["rules"] == [{"id": "broken-import"}]
    assert (result["ruleId"], result["level"]) == ("broken-import", "error")
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20%C3%B1/CLAUDE.md"},
        "region": {"startLine": 2, "startColumn": 1},
    }


@pytest.mark.parametrize(
    "command",
    [
        *([GATE, "--format", form] for form in ("text", "json", "github", "sarif")),
        *(["report", "--tool", "codex", "--format", form] for form in ("text", "markdown", "json")),
        [GATE, "--fix"],
    ],
)
def test_a_name_cannot_command_a_terminal_or_a_runner(repo, command):
    result = repo.stage({f"{HOSTILE}/AGENTS.md": ""}).run(*command)
    printed = result.out + result.err
    assert "add-mask" in printed
    assert not any(mark in printed for mark in ("\x1b", "##[", "\u202e"))
    commands = [line for line in printed.splitlines() if line.lstrip().startswith("::")]
    assert [line[:13] for line in commands] == (["::error file="] if "github" in command else [])


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_narrow_console(repo, encoding):
    result = repo.stage({"配色/AGENTS.md": ""}).spawn(GATE, PYTHONIOENCODING=encoding)
    assert (result.code, result.err) == (1, "") and result.out.startswith(
        "\\u914d\\u8272/AGENTS.md"
    )


def run_into(repo, descriptor, **env):
    program = Path(sys.executable).parent / GATE
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}
    repo.stage({"a/AGENTS.md": ""})
    return subprocess.run(
        [program], cwd=repo.path, env=environment, stdout=descriptor, stderr=subprocess.PIPE
    )


def test_a_closed_pipe_keeps_the_verdict(repo):
    reader, writer = os.pipe()
    os.close(reader)
    done = run_into(repo, writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_on_a_terminal(repo, no_color):
    reader, writer = pytest.importorskip("pty").openpty()
    run_into(repo, writer, NO_COLOR=no_color)
    assert (b"\x1b[31merror" in os.read(reader, 4096)) == (not no_color)
    os.close(reader)
    os.close(writer)
