"""The manifest, the console scripts, the code and the docs agree."""

import ast
import re
from importlib import metadata

import pytest
import yaml

from context_gates import __version__, gates
from context_gates.commands.main import COMMANDS
from context_gates.settings import records
from context_gates.text import limits, markdown
from context_gates.tokens.scan.languages import LANGUAGES
from support import PROJECT, SETTINGS

SOURCE = PROJECT / "hooks/context_gates"
PAGES = {
    path: path.read_text("utf-8") for path in [*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")]
}
MANUAL = "\n".join(text for path, text in PAGES.items() if path.parent.name == "docs")
MANIFEST = {
    hook["id"]: hook for hook in yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
}


def test_the_manifest_and_the_scripts_list_every_gate():
    scripts = metadata.distribution("context-gates").entry_points
    assert {script.name for script in scripts} == {*gates.IDS, "context-gates"}
    assert all(each.load().args == (each.name,) for each in scripts if each.name in gates.IDS)
    assert tuple(MANIFEST) == gates.IDS


@pytest.mark.parametrize("gate", [*map(gates.load, gates.IDS)], ids=gates.IDS)
def test_each_gate(gate):
    hook = MANIFEST[gate.id]
    assert hook["entry"] == gate.id and "pre-push" not in hook["stages"]
    assert hook.get("pass_filenames", True) == gate.picks_files
    assert hook.get("always_run", False) != gate.is_advice
    assert hook.get("verbose", False) == (gate.is_advice or "note" in gate.codes.values())

    subject = next(
        text for text in PAGES.values() if f"\n## {gate.id}\n" in text and "| Mend |" in text
    )
    section = subject.partition(f"\n## {gate.id}\n")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `([\w-]+)` (?:\((warning|note)\) )?\|", section, re.MULTILINE)
    assert {code: severity or "error" for code, severity in rows} == gate.codes
    assert f"[`{gate.id}`]" in PAGES[PROJECT / "README.md"]

    tests = (PROJECT / f"tests/test_{gate.id.replace('-', '_')}.py").read_text("utf-8")
    assert [code for code in gate.codes if code not in tests] == []


def test_raw_colors_is_given_every_language():
    assert all(re.search(MANIFEST["raw-colors"]["files"], f"a{suffix}") for suffix in LANGUAGES)


@pytest.mark.parametrize("command", [*gates.IDS, *COMMANDS])
def test_help_has_an_example_and_the_manual_has_the_command(repo, command):
    result = repo.run(command, "--help")
    assert result.code == 0 and command in result.out.partition("\nexample:\n")[2]
    assert f"## {command}\n" in MANUAL or f"## `context-gates {command}`\n" in MANUAL


def keys(record):
    for field in records.fields(record):
        if field.flag.in_settings:
            yield from [field.key] if field.is_simple else keys(field.kind)


def test_the_settings_page_is_valid_and_complete(repo):
    example = "".join(
        re.findall(r"```toml\n(.*?)```", PAGES[PROJECT / "docs/settings.md"], re.DOTALL)
    )
    assert repo.stage({SETTINGS: example}).run("claude-md-size") == (0, "", "")
    tables = [table() for kind in gates.TABLES for table in kind.values()]
    assert [key for record in tables for key in keys(record) if f"\n{key} = " not in example] == []


def test_the_limits_and_the_version_are_documented():
    stated = PAGES[PROJECT / "docs/limits.md"]
    values = [value for name, value in vars(limits).items() if name.isupper()]
    assert [value for value in values if f"{value:,}" not in stated] == []
    assert f"## {__version__}\n" in PAGES[PROJECT / "CHANGELOG.md"]


def test_links_in_the_docs_lead_to_their_headings():
    for page, text in PAGES.items():
        for link in markdown.parse(text).links:
            name, _, anchor = link.value.partition("#")
            headings = markdown.parse(
                PAGES[(page.parent / name).resolve() if name else page]
            ).headings
            anchors = {
                re.sub(r"[^\w-]", "", each.value.lower().replace(" ", "-")) for each in headings
            }
            assert not anchor or anchor in anchors, (page.name, link.value)


def test_imports_point_one_way():
    ranks = {"commands": 3, "gates": 2, "verdict": 0, "settings": -1, "repository": -2, "text": -3}
    for path in SOURCE.glob("*/**/*.py"):
        layer = path.relative_to(SOURCE).parts[0]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import) and node.names[0].name == "subprocess":
                assert path in (SOURCE / "repository/git.py", SOURCE / "specs/patterns.py")
            if isinstance(node, ast.ImportFrom) and node.module.startswith("context_gates."):
                imported = node.module.split(".")[1]
                assert ranks.get(imported, 1) <= ranks.get(layer, 1), path
                assert (layer, imported) != ("gates", "gates"), path
