"""What a repository holds, which hooks that calls for, and the settings that they need."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from context_gates import gates
from context_gates.commands.init import token_files
from context_gates.gates import spec_json
from context_gates.instructions import layout
from context_gates.memory import config
from context_gates.specs import components
from context_gates.specs.config import Components
from context_gates.specs.documents import Documents
from context_gates.specs.lookup import Finder
from context_gates.text import paths
from context_gates.text.errors import Inactive, Unreadable
from context_gates.text.words import count
from context_gates.tokens import sources
from context_gates.tokens.config import Tokens
from context_gates.verdict.gate import Run

# They need no settings, and they guard the first instruction file as well as the hundredth.
_ALWAYS = (
    "claude-md-size",
    "agents-md-sibling",
    "no-claude-rules",
    "context-refs",
    "context-content",
)
_HEADER = "# Settings for context-gates. What is left out here has its default.\n"
_ARCHIVE = re.compile(r"(.*\bmemory\b.*)[-.]archive\.md")


class Part(NamedTuple):
    note: str
    hooks: tuple[str, ...] = ()
    settings: str = ""


class Survey(NamedTuple):
    notes: list[str]
    hooks: list[str]
    settings: str


def survey(run: Run) -> Survey:
    parts = [*_instructions(run), *_specs(run), *_tokens(run), *_memory(run)]
    wanted = {*_ALWAYS, *(hook for part in parts for hook in part.hooks)}
    tables = [part.settings for part in parts if part.settings]
    return Survey(
        [part.note for part in parts],
        [hook for hook in gates.IDS if hook in wanted],
        "\n".join([_HEADER, *tables]) if tables else "",
    )


def _may_guess(run: Run) -> bool:
    """A settings file that exists is the team's, and says all that there is to say."""
    return run.settings.source is None


def _instructions(run: Run) -> Iterator[Part]:
    known = layout.Layout(run.tree)
    names = (layout.AGENTS, layout.CLAUDE, layout.GEMINI)
    if files := [*known.named(*names), *known.rules, *known.without_imports()]:
        yield Part(count(len(files), "instruction file"))


def _specs(run: Run) -> Iterator[Part]:
    finder = Finder(Documents(run.tree), run.settings[spec_json.Options].schemas)
    specs, unserved = [], []
    for path in finder.subjects():
        schema = None
        with suppress(Unreadable):
            schema = finder.choose(path).schema
            unserved += [path] if not schema and components.is_spec(path) else []
        specs += [path] if schema or components.is_spec(path) else []
    offered = [path for path in run.tree.ending("schema.json") if "spec" in paths.name(path)]
    table = ""
    if unserved and len(offered) == 1 and _may_guess(run):
        folder = paths.common_folder([paths.parent(path) for path in unserved])
        table = (
            "# This schema does not lie above the specs, so it has to be named.\n"
            "[[spec-json.schemas]]\n"
            f"files = {_toml([paths.child(folder, '**/*.spec.json')])}\n"
            f"schema = {_toml(offered[0])}\n"
        )
    if specs:
        yield Part(count(len(specs), "spec"), ("spec-json",), table)
    if found := components.find(run.tree, run.settings[Components]):
        yield Part(count(len(found), "component"), ("spec-json", "review-risk"))


def _tokens(run: Run) -> Iterator[Part]:
    hooks = ("raw-colors", "token-refs")
    try:
        files = sources.find(run.tree, run.settings[Tokens]).files
        yield Part(count(len(files), "token file"), hooks)
    except (Inactive, Unreadable):
        if guess := _may_guess(run) and token_files.guess(run.tree):
            table = "[tokens]\n# Where the design tokens are defined.\n"
            table += f"files = {_toml(guess.patterns)}\n"
            if guess.prefix:
                table += f"# Every var(--{guess.prefix}-...) must be one of them.\n"
                table += f"prefix = {_toml(guess.prefix)}\n"
            yield Part(count(len(guess.files), "token file"), hooks, table)


def _memory(run: Run) -> Iterator[Part]:
    memory = config.memory(run.tree, run.settings)
    if memory.always or memory.agents or memory.logs:
        yield Part("agent memory", ("memory-budget", "memory-retention"))
        return
    for archive in run.tree.ending("archive.md") if _may_guess(run) else ():
        if (found := _ARCHIVE.fullmatch(archive)) and (hot := f"{found[1]}.md") in run.tree:
            table = (
                "# A log that stays small: `context-gates trim` moves its old entries.\n"
                f"[[memory.logs]]\nhot = {_toml(hot)}\narchive = {_toml(archive)}\n"
            )
            yield Part(f"the log {hot}", ("memory-budget", "memory-retention"), table)


def _toml(value: str | list[str]) -> str:
    text = json.dumps(value, ensure_ascii=False)
    if isinstance(value, list) and len(text) > 90:
        return "[\n" + "".join(f"    {_toml(item)},\n" for item in value) + "]"
    return text
