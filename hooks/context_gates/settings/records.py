"""Typed records as the one description of a settings table and of its flags.

A record is a NamedTuple. A field's annotation gives its type and, through `Annotated`, its help
text, a `Flag`, and functions that tidy a value or refuse it with ValueError.
"""

import math
from collections.abc import Callable, Mapping
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin

from context_gates.text import paths
from context_gates.text.words import listing, nearest, shorten

R = TypeVar("R")

_KIND_NAMES = {
    bool: "true or false",
    int: "a whole number, 0 or more",
    float: "a number, 0.1 or more",
    str: "a string",
}


class Flag(NamedTuple):
    """For a flag that is not named after its key, or that has no key in the settings."""

    name: str
    in_settings: bool = True


class Field(NamedTuple):
    attribute: str
    kind: Any
    is_list: bool
    help: str
    flag: Flag
    tidy: tuple[Callable[[Any], Any], ...]

    @property
    def key(self) -> str:
        return self.attribute.replace("_", "-")

    @property
    def is_simple(self) -> bool:
        return self.kind in _KIND_NAMES


def project_path(written: str) -> str:
    path = paths.join("", written.strip().replace("\\", "/"))
    if not path:
        raise ValueError("must be a path inside the project, written from its root")
    return path


#: A path or a glob, from the project root.
ProjectPath = Annotated[str, project_path]


def fields(record: type) -> list[Field]:
    return [_field(attribute, hint) for attribute, hint in record.__annotations__.items()]


def _field(attribute: str, hint: Any) -> Field:
    kind, extras = _unwrap(hint)
    is_list = get_origin(kind) is tuple
    if is_list:
        kind, inner = _unwrap(get_args(kind)[0])
        extras += inner
    default_flag = Flag("--" + attribute.replace("_", "-"))
    return Field(
        attribute,
        kind,
        is_list,
        help=next((extra for extra in extras if isinstance(extra, str)), ""),
        flag=next((extra for extra in extras if isinstance(extra, Flag)), default_flag),
        tidy=tuple(filter(callable, extras)),
    )


def _unwrap(hint: Any) -> tuple[Any, tuple[object, ...]]:
    kind, *extras = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    return kind, tuple(extras)


def build(record: type[R], table: object, where: str, also: tuple[str, ...] = ()) -> R:
    """The record for a TOML table. `also` are keys of the table that the caller reads itself."""
    if not isinstance(table, Mapping):
        raise ValueError(f"{where} must be a table, found {_shown(table)}")
    known = {field.key: field for field in fields(record) if field.flag.in_settings}
    for key in table:
        if key not in known and key not in also:
            raise ValueError(unknown_key(key, [*known, *also], where))
    for key, field in known.items():
        if key not in table and field.attribute not in getattr(record, "_field_defaults", ()):
            raise ValueError(f"{where} needs the key `{key}`")
    given = {key: field for key, field in known.items() if key in table}
    return record(**{f.attribute: convert(f, table[k], f"{where}.{k}") for k, f in given.items()})


def convert(field: Field, value: object, where: str) -> object:
    if not field.is_list:
        return _convert_item(field, value, where)
    if not isinstance(value, list):
        form = "a list, such as [...]" if field.is_simple else f"a list of tables: [[{where}]]"
        raise ValueError(f"{where} must be {form}, found {_shown(value)}")
    return tuple(_convert_item(field, item, where) for item in value)


def _convert_item(field: Field, value: object, where: str) -> object:
    if not field.is_simple:
        return build(field.kind, value, where)
    if not _fits(value, field.kind):
        raise ValueError(f"{where} must be {_KIND_NAMES[field.kind]}, found {_shown(value)}")
    for tidy in field.tidy:
        try:
            value = tidy(value)
        except ValueError as error:
            raise ValueError(f"{where} {error}, found {_shown(value)}") from None
    return value


def _fits(value: Any, kind: type) -> bool:
    if kind is float:
        return type(value) in (int, float) and 0.1 <= value < math.inf
    is_negative = isinstance(value, int) and value < 0
    return type(value) is kind and not is_negative


def unknown_key(key: str, valid: list[str], where: str) -> str:
    close = nearest(key, valid, cutoff=0.5)
    mend = f"did you mean `{close}`?" if close else f"the keys are {listing(valid)}"
    return f"unknown key `{key}` in {where}; {mend}"


def _shown(value: object) -> str:
    if isinstance(value, Mapping):
        return "a table"
    return str(value).lower() if isinstance(value, bool) else shorten(repr(value))
