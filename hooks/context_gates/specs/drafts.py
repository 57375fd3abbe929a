"""jsonschema's validators, with ECMAScript patterns and a bound on references."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from types import SimpleNamespace
from typing import Any

from jsonschema import FormatChecker, ValidationError, validators

from context_gates.specs import patterns
from context_gates.text import limits

LATEST = "https://json-schema.org/draft/2020-12/schema"
DRAFT_4 = "http://json-schema.org/draft-04/schema#"

_DRAFTS = {
    "draft-04": DRAFT_4,
    "draft-06": "http://json-schema.org/draft-06/schema#",
    "draft-07": "http://json-schema.org/draft-07/schema#",
    "draft/2019-09": "https://json-schema.org/draft/2019-09/schema",
    "draft/2020-12": LATEST,
    "": LATEST,
}
_DRAFT_URI = re.compile(r"https?://json-schema\.org/(?:(.+)/)?schema#?")
_FRAMES_PER_REFERENCE = 12
_LABEL = r"[A-Za-z0-9](?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?"
_FORMATS = {  # jsonschema checks these only with libraries that are slow to import
    "hostname": rf"(?=.{{1,253}}\Z){_LABEL}(?:\.{_LABEL})*",
    "json-pointer": r"(?:/(?:[^~/]|~[01])*)*",
    "duration": r"P(?!\Z)(\d+W|(\d+Y)?(\d+M)?(\d+D)?(T(?!\Z)(\d+H)?(\d+M)?(\d+S)?)?)",
    "email": r"[^@\s]+@[^@\s]+",
}

Keyword = Callable[[Any, Any, Any, Any], Iterable[ValidationError]]


class Runaway(Exception):
    """The references of a schema do not come to an end. The arguments are a reason and a hint."""

    def __init__(self, subschema: object, keyword: str, reason: str) -> None:
        super().__init__(reason, "let each reference lead to a smaller part of the data")
        self.subschema = subschema
        self.keyword = keyword


def named(uri: object) -> str | None:
    """The draft that a `$schema` names, however people spell its address."""
    found = _DRAFT_URI.fullmatch(uri) if isinstance(uri, str) else None
    return _DRAFTS.get(found[1] or "") if found else None


def validator(draft: str, uri: str, registry: Any, check_formats: bool) -> Any:
    checker = format_checker() if check_formats else None
    return _validator_class(draft)({"$ref": uri}, registry=registry, format_checker=checker)


def errors(validator: Any, value: object, size: int) -> list[ValidationError]:
    _GUARD.steps_left = limits.REF_STEPS + limits.REF_STEPS_PER_VALUE * size
    return list(validator.iter_errors(value))


def schema_errors(draft: str, schema: object, size: int) -> list[ValidationError]:
    kind = _validator_class(draft)
    return errors(kind(kind.META_SCHEMA), schema, size)


@cache
def format_checker() -> FormatChecker:
    def for_strings(test: Callable[[str], object]) -> Callable[[object], bool]:
        return lambda value: not isinstance(value, str) or bool(test(value))

    checker = FormatChecker()
    checker.checkers.update(validators.Draft202012Validator.FORMAT_CHECKER.checkers)
    checker.checks("regex")(for_strings(patterns.is_valid))
    for name, pattern in _FORMATS.items():
        checker.checks(name)(for_strings(re.compile(pattern).fullmatch))
    return checker


class _Guard:
    """Stops a loop of references before Python's stack does, which would crash a Rust library."""

    def __init__(self) -> None:
        self.steps_left = 0
        self._open: set[tuple[str, int, int]] = set()

    def around(self, keyword: str, follow: Keyword) -> Keyword:
        def guarded(validator: Any, ref: Any, instance: Any, schema: Any) -> list[ValidationError]:
            step = (keyword, id(schema), id(instance))
            self.steps_left -= 1
            if step in self._open:
                raise Runaway(schema, keyword, f"{keyword} leads back to itself without end")
            if self.steps_left < 0 or len(self._open) >= limits.REF_DEPTH:
                raise Runaway(schema, keyword, "the references multiply past the limit")
            self._open.add(step)
            try:
                return list(follow(validator, ref, instance, schema))
            finally:
                self._open.remove(step)

        return guarded


_GUARD = _Guard()


def _validator_class(draft: str) -> Any:
    return _validator_classes()[draft]


@cache
def _validator_classes() -> dict[str, Any]:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.REF_DEPTH * _FRAMES_PER_REFERENCE))
    # Four keywords search with `re`, two of them in helpers that no extension point reaches.
    for name in ("_keywords", "_legacy_keywords", "_utils"):
        if module := sys.modules.get(f"jsonschema.{name}"):
            vars(module)["re"] = SimpleNamespace(search=patterns.search)
    return {draft: _extended(draft) for draft in set(_DRAFTS.values())}


def _extended(draft: str) -> Any:
    stock: Any = validators.validator_for({"$schema": draft})
    keywords = {
        keyword: _GUARD.around(keyword, stock.VALIDATORS[keyword])
        for keyword in ("$ref", "$dynamicRef", "$recursiveRef")
        if keyword in stock.VALIDATORS
    }
    keywords |= {"properties": _properties, "uniqueItems": _unique_items}
    # With a version the class is registered, so it also serves a `$ref` into another document.
    extend: Any = validators.extend
    return extend(stock, keywords, version=draft)


def _properties(
    validator: Any, properties: Any, instance: Any, schema: Any
) -> Iterator[ValidationError]:
    """As the stock keyword, which leaves the key out of the path if its schema is `false`."""
    if not isinstance(instance, dict):
        return
    for key, subschema in properties.items():
        if key in instance:
            for error in validator.descend(instance[key], subschema, schema_path=key):
                error.path.appendleft(key)
                yield error


def _unique_items(
    validator: Any, wanted: Any, instance: Any, schema: Any
) -> Iterator[ValidationError]:
    """The stock keyword compares each object with every other."""
    if wanted and isinstance(instance, list) and first_repeat(instance) is not None:
        yield ValidationError("an item is repeated")


def first_repeat(items: list[Any]) -> int | None:
    firsts: dict[object, int] = {}
    return next(
        (i for i, item in enumerate(items) if firsts.setdefault(_hashable(item), i) < i), None
    )


def _hashable(value: object) -> object:
    """Equal where JSON Schema says so: 1 is 1.0, but not true."""
    if isinstance(value, dict):
        return frozenset((key, _hashable(inner)) for key, inner in value.items())
    return tuple(map(_hashable, value)) if isinstance(value, list) else (value, type(value) is bool)
