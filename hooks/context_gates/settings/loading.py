"""Finds and reads the settings file."""

import sys
from collections.abc import Callable, Mapping
from typing import Annotated, Any, NamedTuple, cast

from context_gates.repository.tree import Tree
from context_gates.settings import records
from context_gates.settings.records import ProjectPath, R
from context_gates.text import globs
from context_gates.text.encoding import decode
from context_gates.text.errors import Fault, Unreadable

OWN_FILE = ".context-gates.toml"
PYPROJECT = "pyproject.toml"


class Tables(NamedTuple):
    """For each table, a function that gives its record. Calling one imports the table's owner."""

    gates: Mapping[str, Callable[[], type]]
    subjects: Mapping[str, Callable[[], type]]


class NoOptions(NamedTuple):
    """The table of a gate that takes only `exclude`."""


class Exclude(NamedTuple):
    exclude: Annotated[tuple[ProjectPath, ...], "leave out the files that match"] = ()


class Settings:
    """The records of a project, looked up by their type: `settings[Tokens].prefix`."""

    def __init__(self, source: str | None = None) -> None:
        self.source = source
        self._records: dict[type, Any] = {}
        self._excludes: dict[str, tuple[str, ...]] = {}

    def __getitem__(self, record: type[R]) -> R:
        return cast(R, self._records[record]) if record in self._records else record()

    def put(self, record: object) -> None:
        self._records[type(record)] = record

    def exclude(self, patterns: tuple[str, ...], gate: str = "") -> None:
        """Add to what one gate leaves out, or to what all do."""
        self._excludes[gate] = self._excludes.get(gate, ()) + patterns

    def excluded(self, gate: str) -> globs.Matcher:
        patterns = self._excludes.get("", ()) + self._excludes.get(gate, ())
        return globs.matcher(patterns, beneath=True)


def load(tree: Tree, tables: Tables) -> Settings:
    try:
        source, document = _find(tree)
    except Unreadable as error:
        raise Fault(str(error)) from None
    settings = Settings(source)
    try:
        _fill(settings, document, tables)
    except ValueError as error:
        raise Fault(f"{source}: {error}") from None
    return settings


def _find(tree: Tree) -> tuple[str | None, object]:
    if OWN_FILE in tree:
        return OWN_FILE, parse_toml(OWN_FILE, decode(OWN_FILE, tree.read(OWN_FILE)))
    text = decode(PYPROJECT, tree.read(PYPROJECT)) if tree.file(PYPROJECT) else ""
    if "context-gates" in text:  # most have no table of ours, and are not worth tomllib's import
        tools = parse_toml(PYPROJECT, text).get("tool")
        if isinstance(tools, dict) and "context-gates" in tools:
            return PYPROJECT, tools["context-gates"]
    return None, {}


def parse_toml(path: str, text: str) -> dict[str, object]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    try:
        return dict(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise Fault(f"{path} is not valid TOML: {error}; mend it and stage it") from None


def _fill(settings: Settings, document: object, tables: Tables) -> None:
    top = records.build(Exclude, document, "the settings", also=(*tables.subjects, *tables.gates))
    settings.exclude(top.exclude)
    for name, table in cast(Mapping[str, object], document).items():
        if name in tables.subjects:
            settings.put(records.build(tables.subjects[name](), table, name))
        elif name in tables.gates:
            record = tables.gates[name]()
            settings.put(records.build(record, table, name, also=("exclude",)))
            own_keys = tuple(field.key for field in records.fields(record))
            settings.exclude(records.build(Exclude, table, name, also=own_keys).exclude, name)
