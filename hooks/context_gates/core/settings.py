"""The settings file, and the tables in it that several gates share."""

import sys
from collections.abc import Callable, Mapping
from typing import Annotated, Any, NamedTuple, cast

from context_gates.core import globs, options
from context_gates.core.errors import Fault, Unreadable
from context_gates.core.options import Flag, ProjectPath, R
from context_gates.core.text import decode
from context_gates.core.tree import Tree

OWN_FILE = ".context-gates.toml"
PYPROJECT = "pyproject.toml"

#: For each gate id, a function that gives the record of its table. Calling it imports the gate.
GateTables = Mapping[str, Callable[[], type]]


def _name_pattern(written: str) -> str:
    rest = written.replace("{name}", "")
    if "{" in rest or "}" in rest:
        raise ValueError("may hold no placeholder but {name}")
    return options.project_path(written)


def _prefix(written: str) -> str:
    prefix = written.strip("- ")
    if not all(character.isalnum() or character in "-_" for character in prefix):
        raise ValueError('must be the start of a CSS name, such as "ds"')
    return prefix


NamePattern = Annotated[str, _name_pattern]


class NoOptions(NamedTuple):
    """The table of a gate that takes only `exclude`."""


class Exclude(NamedTuple):
    exclude: Annotated[tuple[ProjectPath, ...], "leave out the files that match"] = ()


class Components(NamedTuple):
    dirs: Annotated[tuple[ProjectPath, ...], "the folders that are components"] = ()
    required: Annotated[tuple[NamePattern, ...], "a file that each component must have"] = ()
    a11y_test: Annotated[NamePattern, "the test that an interactive component must have"] = ""


class Tokens(NamedTuple):
    files: Annotated[tuple[ProjectPath, ...], "the token files", Flag("--tokens")] = ()
    prefix: Annotated[str, "what the tokens' CSS names start with", _prefix] = ""


class Log(NamedTuple):
    hot: ProjectPath
    archive: ProjectPath
    section: str = ""
    features: ProjectPath = ""
    max_bytes: int = 10_000
    keep_days: int = 45


class Memory(NamedTuple):
    always: Annotated[tuple[ProjectPath, ...], "a file that every agent loads"] = ()
    always_max_tokens: Annotated[int, "tokens allowed in the `always` files together"] = 2_000
    agents: Annotated[tuple[ProjectPath, ...], "the agent prompts"] = ()
    activation_max_tokens: Annotated[int, "tokens allowed in one prompt plus `always`"] = 8_000
    chars_per_token: Annotated[float, "characters counted as one token"] = 4
    logs: tuple[Log, ...] = ()


SHARED_TABLES: Mapping[str, type] = {"components": Components, "tokens": Tokens, "memory": Memory}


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


def load(tree: Tree, gate_tables: GateTables) -> Settings:
    try:
        source, document = _find(tree)
    except Unreadable as error:
        raise Fault(str(error)) from None
    settings = Settings(source)
    try:
        _fill(settings, document, gate_tables)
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


def _fill(settings: Settings, document: object, gate_tables: GateTables) -> None:
    top = options.build(Exclude, document, "the settings", also=(*SHARED_TABLES, *gate_tables))
    settings.exclude(top.exclude)
    for name, table in cast(Mapping[str, object], document).items():
        if name in SHARED_TABLES:
            settings.put(options.build(SHARED_TABLES[name], table, name))
        elif name in gate_tables:
            record = gate_tables[name]()
            settings.put(options.build(record, table, name, also=("exclude",)))
            own_keys = tuple(field.key for field in options.fields(record))
            settings.exclude(options.build(Exclude, table, name, also=own_keys).exclude, name)
