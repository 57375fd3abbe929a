import json
from importlib import metadata
from types import SimpleNamespace

import pytest
import yaml

from context_gates.text import tomlfile
from support import SETTINGS

CONFIG = ".pre-commit-config.yaml"
PIN = ("--repo", "https://example.com/gates.git", "--rev", "1.0")
ALWAYS = [
    "claude-md-size",
    "agents-md-sibling",
    "no-claude-rules",
    "context-refs",
    "context-content",
]
OTHER = (
    "-   repo: local  # ours\n    hooks:\n    -   id: lint\n        entry: |\n            lint\n"
)


def last_entry(repo):
    return yaml.safe_load(repo.read(CONFIG))["repos"][-1]


def hooks(repo):
    return [hook["id"] for hook in last_entry(repo)["hooks"]]


def test_a_plain_repository_needs_no_settings(repo):
    result = repo.run("init", *PIN)
    assert hooks(repo) == ALWAYS and last_entry(repo)["rev"] == "1.0"
    assert not (repo.path / SETTINGS).exists()
    assert result.out.splitlines()[-1].startswith("Next: context-gates baseline")


def test_it_finds_specs_tokens_and_memory(repo):
    repo.commit(
        {
            "ui/Tag/Tag.spec.json": {},
            "schemas/spec.schema.json": {"required": ["a"]},
            "tokens/a.json": {"red": {"$value": "#f00"}},
            "tokens/b.json": {"text": {"$value": "{red}"}},
            "tests/tokens/c.json": {"red": {"$value": "#f00"}},
            "a.css": "a { color: var(--acme-text); fill: var(--acme-txt) }",
            "memory/log.md": "",
            "memory/log-archive.md": "",
        }
    ).run("init", *PIN)
    assert len(hooks(repo)) == 11
    assert 'files = ["tokens/**/*.json"]' in repo.read(SETTINGS)
    assert [code for code, _ in repo.stage().codes("check")] == [
        "unknown-token",
        "display",
        "schema-violation",
    ]

    repo.commit().run("init", *PIN)
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("head", "tail"),
    [
        (f"# Top\nrepos:\n{OTHER}", ""),
        (f"repos:\n{OTHER}", "\n# About CI\nci:\n  skip: [lint]\n"),
        (f"repos:\n{OTHER}".replace("\n", "\r\n"), ""),
        ("repos:\n  - {repo: meta, hooks: [{id: identity}]}\n", "fail_fast: true\n"),
        ("repos:  # none yet\n", "fail_fast: true\n"),
        (f"repos: &all\n{OTHER}", ""),
        ("# Only a comment\n", ""),
    ],
)
def test_the_rest_of_the_configuration_is_untouched(repo, head, tail):
    repo.write({CONFIG: head + tail}).run("init", *PIN)
    text = repo.read(CONFIG)
    assert text.startswith(head) and text.endswith(tail) and hooks(repo) == ALWAYS
    assert text.count("\r") in (0, text.count("\n"))


def test_hooks_join_an_entry_that_exists_and_keep_its_pin(repo):
    config = "repos:\n- repo: x\n  rev: old\n  hooks:\n  - id: claude-md-size\n    args: [--strict]"
    repo.write({CONFIG: config}).run("init")
    assert hooks(repo) == ALWAYS and repo.read(CONFIG).startswith(config)


@pytest.mark.parametrize("config", ["repos: [{repo: meta}]\n", "- a list\n"])
def test_a_configuration_that_cannot_be_edited_is_kept(repo, config):
    result = repo.write({CONFIG: config}).run("init", *PIN)
    assert result.code == 2 and "context-content by hand" in result.err
    assert repo.read(CONFIG) == config


def test_broken_yaml_is_kept(repo):
    result = repo.write({CONFIG: "repos: [\n"}).run("init", *PIN)
    assert result.code == 2 and "not valid YAML" in result.err
    assert repo.read(CONFIG) == "repos: [\n"


@pytest.mark.parametrize("empty", ["[]", "null", "~"])
def test_an_empty_list_is_filled(repo, empty):
    repo.write({CONFIG: f"repos: {empty}\n"}).run("init", *PIN)
    assert hooks(repo) == ALWAYS


def test_another_project_may_share_a_hook_id(repo):
    config = "repos:\n- repo: x\n  rev: a\n  hooks:\n  - id: spec-json\n  - id: lint\n"
    repo.write({CONFIG: config}).run("init", *PIN)
    assert hooks(repo) == ALWAYS and last_entry(repo)["rev"] == "1.0"


@pytest.mark.parametrize(("hook", "rev"), [("lint", "1.0"), ("claude-md-size", "old")])
def test_prek_toml_takes_the_hooks_where_it_exists(repo, hook, rev):
    config = f'# Ours\n[[repos]]\nrepo = "x"\nrev = "old"\nhooks = [{{ id = "{hook}" }}]'
    assert repo.write({"prek.toml": config}).run("init", *PIN).out.endswith("prek install\n")
    text = repo.read("prek.toml")
    entry = tomlfile.parse("prek.toml", text)["repos"][-1]
    assert [each["id"] for each in entry["hooks"]] == [each for each in ALWAYS if each != hook]
    assert text.startswith(config) and entry["rev"] == rev
    repo.commit().run("init", *PIN)
    assert repo.git("status", "--porcelain") == "" and not (repo.path / CONFIG).exists()


def test_a_prek_toml_that_cannot_be_edited_is_kept(repo):
    result = repo.write({"prek.toml": "repos = []\n"}).run("init", *PIN)
    assert result.code == 2 and "by hand" in result.err
    assert repo.read("prek.toml") == "repos = []\n"


def test_a_broken_spec_does_not_call_for_a_mapping(repo):
    repo.commit({"Tag/Tag.spec.json": "{,}", "spec.schema.json": {}}).run("init", *PIN)
    assert "spec-json" in hooks(repo) and not (repo.path / SETTINGS).exists()


def test_dry_run_changes_nothing(repo):
    assert "+       - id: claude-md-size" in repo.run("init", "--dry-run", *PIN).out
    assert repo.git("status", "--porcelain") == ""


def installed_from(monkeypatch, source):
    found = SimpleNamespace(read_text=lambda name: json.dumps(source))
    monkeypatch.setattr(metadata, "distribution", lambda name: found)


def test_the_default_pin_leaves_out_credentials(repo, monkeypatch):
    installed_from(
        monkeypatch, {"url": "https://me:secret@example.com/g", "vcs_info": {"commit_id": "abc"}}
    )
    repo.run("init")
    assert (last_entry(repo)["repo"], last_entry(repo)["rev"]) == ("https://example.com/g", "abc")


def test_a_wheel_has_no_pin_to_offer(repo, monkeypatch):
    installed_from(monkeypatch, {"url": "file:///a.whl", "archive_info": {}})
    result = repo.run("init")
    assert result.code == 2 and "--repo URL and --rev" in result.err
