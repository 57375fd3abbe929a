"""Which branch of a failed `oneOf` or `anyOf` the author meant."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from jsonschema import ValidationError

from context_gates.core.words import nearest

#: For each subschema with a `$ref`, by its `id()`, what that refers to.
Targets = Mapping[int, Any]

_KIND_KEYWORDS = ("type", "const", "enum", None)


class Branch(NamedTuple):
    schema: Any
    errors: list[ValidationError]


def parts(schema: Any, targets: Targets, *, optional: bool = False) -> Iterator[dict[str, Any]]:
    """The schema, and all that it takes in through `$ref` and `allOf`, or may take in."""
    pending, seen = [schema], set()
    while pending:
        part = pending.pop(0)
        if isinstance(part, dict) and id(part) not in seen:
            seen.add(id(part))
            yield part
            pending += [targets.get(id(part)), *part.get("allOf", ())]
            if optional:
                pending += [*part.get("oneOf", ()), *part.get("anyOf", ())]
                pending += map(part.get, ("if", "then", "else"))


def properties(schema: Any, targets: Targets, *, optional: bool = False) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for part in parts(schema, targets, optional=optional):
        found = {**part.get("properties", {}), **found}
    return found


def choices(schema: Any, targets: Targets) -> list[Any] | None:
    """The only values that the schema allows, if it lists them."""
    for part in parts(schema, targets):
        if "const" in part:
            return [part["const"]]
        if "enum" in part:
            return list(part["enum"])
    return None


def meant(error: ValidationError, targets: Targets) -> list[ValidationError] | None:
    """The errors to report in place of this one, or None if it has to speak for itself."""
    if error.validator not in ("oneOf", "anyOf") or not error.context:
        return None
    branches = [branch for branch in _branches(error) if not _is_other_kind(branch)]
    if len(branches) > 1 and isinstance(error.instance, dict):
        if key := _discriminator(branches, targets):
            chosen = _with_value(branches, key, error.instance, targets)
            if not chosen and (key in error.instance or _all_require(branches, key, targets)):
                return [_bad_discriminator(error, branches, key, targets)]
            branches = chosen or branches
        if all(each.validator == "required" for b in branches for each in b.errors):
            scores = {_score(branch, error.instance, targets)[0] for branch in branches}
            if len(branches) > 1 and len(scores) == 1:
                return None  # nothing points to a branch, so all are offered
    if not branches:
        return None
    return max(branches, key=lambda branch: _score(branch, error.instance, targets)).errors


def _branches(error: ValidationError) -> list[Branch]:
    by_index: dict[Any, list[ValidationError]] = defaultdict(list)
    for inner in error.context or ():
        if inner.relative_schema_path:  # a `false` branch has none, and nobody means it
            by_index[inner.relative_schema_path[0]].append(inner)
    schemas: Any = error.validator_value
    return [Branch(schemas[i], errors) for i, errors in by_index.items() if isinstance(i, int)]


def _is_other_kind(branch: Branch) -> bool:
    """Whether the branch is for another type or other constants altogether."""
    return any(
        error.validator in _KIND_KEYWORDS
        or (bool(error.context) and all(map(_is_other_kind, _branches(error))))
        for error in branch.errors
        if not error.relative_path
    )


def kinds(error: ValidationError) -> Iterator[dict[str, Any]]:
    """For each branch that the value is not even of the kind of, what kind it wants."""
    for branch in _branches(error):
        here = [inner for inner in branch.errors if not inner.relative_path]
        wanted = {
            str(e.validator): e.validator_value for e in here if e.validator in _KIND_KEYWORDS
        }
        yield from [wanted] if wanted else (kind for inner in here for kind in kinds(inner))


def _choices_at(branch: Branch, key: str, targets: Targets) -> list[Any] | None:
    return choices(properties(branch.schema, targets).get(key), targets)


def _discriminator(branches: list[Branch], targets: Targets) -> str | None:
    """A key that branches restrict to different values."""
    listed: dict[str, set[str]] = defaultdict(set)
    for branch in branches:
        for key in properties(branch.schema, targets):
            if values := _choices_at(branch, key, targets):
                listed[key].add(repr(values))
    best = max(listed, key=lambda key: len(listed[key]), default=None)
    return best if best is not None and len(listed[best]) > 1 else None


def _with_value(
    branches: list[Branch], key: str, instance: dict[str, Any], targets: Targets
) -> list[Branch]:
    """The branches that accept the key's value. The key itself may be misspelt."""
    written = key if key in instance else nearest(key, instance)
    if written is None:
        return []
    allowed = [(branch, _choices_at(branch, key, targets)) for branch in branches]
    exact = [branch for branch, values in allowed if values and instance[written] in values]
    return exact or [branch for branch, values in allowed if values is None and _fits(branch)]


def _fits(branch: Branch) -> bool:
    return not any(error.validator == "additionalProperties" for error in branch.errors)


def _all_require(branches: list[Branch], key: str, targets: Targets) -> bool:
    return all(
        any(key in part.get("required", ()) for part in parts(branch.schema, targets))
        for branch in branches
    )


def _bad_discriminator(
    error: ValidationError, branches: list[Branch], key: str, targets: Targets
) -> ValidationError:
    """The error that one enum of all the branches' values would have given."""
    allowed = [value for each in branches for value in _choices_at(each, key, targets) or ()]
    instance: Any = error.instance
    if key in instance:
        return _error(error, "enum", allowed, instance[key], {}, key)
    return _error(error, "required", [key], instance, {"properties": {key: {"enum": allowed}}})


def _error(
    parent: Any, keyword: Any, value: object, instance: object, schema: Any, *path: str
) -> ValidationError:
    return ValidationError(
        "", keyword, path, validator_value=value, instance=instance, schema=schema, parent=parent
    )


def _score(branch: Branch, instance: object, targets: Targets) -> tuple[float, int]:
    """First how many of the object's keys the branch knows, then how few errors it has."""
    known = set(properties(branch.schema, targets))
    known.update(key for part in parts(branch.schema, targets) for key in part.get("required", ()))
    keys = instance if isinstance(instance, dict) else ()
    likeness = sum(1 if key in known else 0.5 * bool(nearest(key, known)) for key in keys)
    return likeness, -len(branch.errors)
