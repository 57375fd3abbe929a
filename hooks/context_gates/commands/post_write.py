"""`context-gates post-write`: the advice of `raw-colors`, in the turn that writes the colour."""

import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from context_gates import gates
from context_gates.commands import arguments
from context_gates.gates import raw_colors
from context_gates.repository.git import Repository
from context_gates.repository.worktree import FolderTree
from context_gates.settings import loading
from context_gates.settings.model import Layer
from context_gates.text import globs, limits, paths
from context_gates.text.errors import Fault
from context_gates.tokens import novelty, sources
from context_gates.tokens.advice import Adviser
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.config import Tokens
from context_gates.tokens.palette import Palette
from context_gates.tokens.scan import languages, literals
from context_gates.tokens.scan.literals import Literal
from context_gates.verdict import console
from context_gates.verdict.formats.text import SHOWN_LITERALS

EXAMPLE = """echo '{"tool_name": "Write", "tool_input": {...}}' | context-gates post-write"""

_MOST_READINGS = 20
_ROOT_MARKERS = (loading.OWN_FILE, sources.MANIFEST, ".git")


def run(parser: arguments.Parser, argv: Sequence[str]) -> int:
    # Claude Code shows any failure to the agent, and this is only advice.
    with suppress(Exception):
        parser.parse_args(argv)
        if advice := _advice(json.loads(sys.stdin.buffer.read())):
            answer = {"hookEventName": "PostToolUse", "additionalContext": advice}
            console.out([json.dumps({"hookSpecificOutput": answer})])
    return 0


def _advice(event: Any) -> str | None:
    given = event["tool_input"]
    written = given[{"Write": "content", "Edit": "new_string"}[event["tool_name"]]]
    if len(written.encode()) > limits.NEW_TEXT_BYTES or not languages.is_source(given["file_path"]):
        return None
    cwd = event.get("cwd") or os.getcwd()
    native = os.path.join(cwd, given["file_path"])
    tree = FolderTree(_root(native, cwd))
    path = paths.from_disk(tree.root, native)
    loaded = loading.load(tree, gates.REGISTRY, Layer({}))
    if not path or loaded.excluded(raw_colors.GATE.id)(path) or languages.has_minified_name(path):
        return None

    options = loaded[raw_colors.Options]
    found = raw_colors.not_allowed(_new_literals(tree, path, written, given), options)
    if not found or languages.looks_minified(written) or _is_generated(tree.root, path):
        return None
    for pattern in filter(globs.is_glob, sources.patterns(tree, loaded[Tokens])):
        tree.explore(globs.fixed_folder(pattern))
    scope = sources.find(tree, loaded[Tokens])
    catalog = Catalog(tree, scope)
    if scope.gap or catalog.problems or path in map(tree.file, scope.files):
        return None
    text = languages.read_or_empty(tree, path) if "old_string" in given else written
    adviser = Adviser(tree, Palette(catalog), text.replace("\r\n", "\n"), options.docs)

    distinct: dict[str, Literal] = {}
    for literal in found:
        distinct.setdefault(literal.key, literal)
    shown = [f"- {adviser.advise(each).summary}" for each in [*distinct.values()][:SHOWN_LITERALS]]
    more = [f"+{len(distinct) - len(shown)} more"] if len(distinct) > len(shown) else []
    heading = f"Raw colours were written in {path}. Prefer design tokens (see {adviser.docs}):"
    return "\n".join(map(console.printable, [heading, *shown, *more]))


def _root(file: str, cwd: str) -> str:
    folder = os.path.realpath(os.path.dirname(file))
    while not any(os.path.exists(os.path.join(folder, marker)) for marker in _ROOT_MARKERS):
        if folder == (folder := os.path.dirname(folder)):
            return os.path.realpath(cwd)
    return folder


def _new_literals(tree: FolderTree, path: str, written: str, given: Any) -> list[Literal]:
    replaced = given.get("old_string")
    if replaced is None or not written:
        return literals.find(path, written)
    # An edit is a scrap. Only the file around it tells whether it lies in a comment or a string.
    text = languages.read_or_empty(tree, path).replace("\r\n", "\n")
    written = written.replace("\r\n", "\n")
    text = text if written in text else written
    present = literals.find(path, text)
    # The same words may stand elsewhere too, so the reading that blames least is taken.
    places = islice(re.finditer(re.escape(written), text), _MOST_READINGS)
    readings = [text[: place.start()] + replaced + text[place.end() :] for place in places]
    if given.get("replace_all"):
        readings = [text.replace(written, replaced)]
    added = (novelty.unmatched(present, text, literals.find(path, old), old) for old in readings)
    return min(added, key=len)


def _is_generated(root: str, path: str) -> bool:
    with suppress(Fault), Repository(root) as repo:
        return repo.root == root and repo.is_generated(path, staged=False)
    return False
