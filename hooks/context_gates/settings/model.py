"""A project's settings, as layers: the file, then each of its [[overrides]], then the flags."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Annotated, Any, Literal, NamedTuple, Protocol

from context_gates.settings.records import ProjectPath, R, Trait
from context_gates.text import globs

Level = Literal["error", "warning", "note", "off"]


class Policy(NamedTuple):
    """The keys at the top of the file."""

    extends: Annotated[ProjectPath, "a settings file to start from", Trait.NO_FLAG] = ""
    exclude: Annotated[tuple[ProjectPath, ...], "leave out the files that match"] = ()
    only_new: Annotated[bool, "drop the findings that were there before the change"] = False
    severity: Annotated[
        Mapping[str, Level], "the level of a code, a hook id or hook/code", Trait.PER_PATH
    ] = MappingProxyType({})


class Exclude(NamedTuple):
    """What the table of each gate takes, besides its own keys."""

    exclude: Annotated[tuple[ProjectPath, ...], "leave out the files that match"] = ()


class Override(NamedTuple):
    paths: Annotated[tuple[ProjectPath, ...], "the files for which this entry holds"]


class NoOptions(NamedTuple):
    """The table of a gate that takes only `exclude`."""


class GateDescription(Protocol):
    @property
    def options(self) -> type: ...
    @property
    def codes(self) -> Mapping[str, object]: ...


class Registry(NamedTuple):
    """What the settings may name. Calling one of the functions imports its module."""

    gates: Mapping[str, Callable[[], GateDescription]]
    subjects: Mapping[str, Callable[[], type]]
    #: The codes that any gate may report.
    common_codes: tuple[str, ...]

    @property
    def tables(self) -> tuple[str, ...]:
        return (*self.subjects, *self.gates)

    def record(self, table: str) -> type:
        return self.gates[table]().options if table in self.gates else self.subjects[table]()

    def codes(self) -> Iterator[str]:
        yield from self.common_codes
        yield from (code for gate in self.gates.values() for code in gate().codes)


class Layer(NamedTuple):
    #: For each record, the attributes that this layer sets.
    values: Mapping[type, Mapping[str, Any]]
    #: None: everywhere.
    paths: tuple[str, ...] | None = None

    def holds_at(self, path: str) -> bool:
        return self.paths is None or globs.matcher(self.paths, beneath=True)(path)


class Settings:
    """Records are looked up by type: `settings[Tokens]`, or `settings.at(path)[Tokens]`."""

    def __init__(
        self,
        registry: Registry,
        files: Sequence[str],
        layers: Sequence[Layer],
        gate_tables: Mapping[str, tuple[str, ...]],
    ) -> None:
        self.registry = registry
        #: The settings file, then those that it extends.
        self.files = files
        self.source = files[0] if files else None
        #: For each gate whose table the file has, the `exclude` in it.
        self.gate_tables = gate_tables
        self.flags = layers[-1]
        self._layers = layers
        self._overrides = [layer for layer in layers if layer.paths is not None]

    def __getitem__(self, record: type[R]) -> R:
        return record(**{key: value for each in self._set(record) for key, value in each.items()})

    def at(self, path: str) -> "Settings":
        """With the [[overrides]] for this path in force."""
        matching = [each for each in self._overrides if each.holds_at(path)]
        return self._with(matching) if matching else self

    def every(self, record: type[R]) -> list[R]:
        """The record as it is without [[overrides]], and under each of them alone."""
        setting_it = (each for each in self._overrides if record in each.values)
        return [self[record], *(self._with([each])[record] for each in setting_it)]

    def excluded(self, gate: str = "") -> globs.Matcher:
        """Excludes add up."""
        shared = (pattern for each in self._set(Policy) for pattern in each.get("exclude", ()))
        return globs.matcher((*shared, *self.gate_tables.get(gate, ())), beneath=True)

    def level(self, gate: str, code: str, *, by_hook: bool = True) -> Level | None:
        """The last layer that speaks of it wins, and in a layer the most exact key."""
        tables = [each.get("severity", {}) for each in self._set(Policy)]
        keys = [f"{gate}/{code}", code, *([gate] if by_hook else [])]
        return next((table[key] for table in tables[::-1] for key in keys if key in table), None)

    def _with(self, overrides: list[Layer]) -> "Settings":
        layers = [Layer(each.values) if each in overrides else each for each in self._layers]
        return Settings(self.registry, self.files, layers, self.gate_tables)

    def _set(self, record: type) -> Iterator[Mapping[str, Any]]:
        in_force = (layer for layer in self._layers if layer.paths is None)
        return (layer.values[record] for layer in in_force if record in layer.values)
