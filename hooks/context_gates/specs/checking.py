"""The findings for JSON files that follow a schema."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from context_gates.specs.components import is_spec
from context_gates.specs.documents import Documents
from context_gates.specs.lookup import Choice, Finder
from context_gates.text import jsonfile, paths
from context_gates.text.errors import Unreadable
from context_gates.verdict.findings import UNREADABLE, Finding, unreadable

if TYPE_CHECKING:
    from context_gates.specs.schemas import Schema

_OUTWARD_REF = rb'"\$(?:ref|dynamicRef)"\s*:\s*"(?!#)'


class Checker:
    def __init__(self, documents: Documents, finder: Finder, forced: str, formats: bool) -> None:
        self._documents = documents
        self._tree = documents.tree
        self._finder = finder
        self._forced = forced
        self._check_formats = formats
        self._schemas: dict[str, Schema] = {}

    def inputs(self, path: str) -> list[str]:
        """The files, other than itself, on which the verdict on a spec rests."""
        try:
            schema = self._choose(path).schema
        except Unreadable:
            return []
        return self.schema_inputs(schema) if schema else []

    def schema_inputs(self, path: str) -> list[str]:
        if not self._documents.holds(path, _OUTWARD_REF):  # this spares the import of jsonschema
            return [path, self._tree.followed(path)]
        return sorted(self._schema(path).consulted)

    def check(self, path: str) -> Iterator[Finding]:
        return _coded(self._check(path))

    def check_schema(self, path: str) -> Iterator[Finding]:
        """A schema can be broken before any spec uses it."""
        return _coded(self._check_schema(path))

    def unchecked_formats(self) -> list[str]:
        schemas = self._schemas.values() if self._check_formats else ()
        return sorted({name for schema in schemas for name in schema.unchecked_formats()})

    def _check(self, path: str) -> Iterator[Finding]:
        choice = self._choose(path)
        if choice.schema is None and not is_spec(path):
            return
        file = self._documents.read(path)
        yield from _duplicates(file)
        if choice.schema is None or not self._tree.file(choice.schema):
            yield _no_schema(path, choice)
            return
        schema = self._schema(choice.schema)
        for violation in schema.validate(file):
            yield Finding(
                "schema-violation",
                path,
                violation.message,
                f"{violation.hint} (schema: {schema.path})",
                *file.place(violation.pointer, of_key=violation.is_about_key),
                keys=(f"{_key(violation.pointer)} {violation.keyword} {violation.subject}",),
            )

    def _check_schema(self, path: str) -> Iterator[Finding]:
        schema = self._schema(path)
        if schema.fault:
            raise schema.fault
        yield from _duplicates(schema.root.file)

    def _choose(self, path: str) -> Choice:
        return Choice(self._forced, "--schema") if self._forced else self._finder.choose(path)

    def _schema(self, path: str) -> "Schema":
        from context_gates.specs.schemas import Schema

        if path not in self._schemas:
            self._schemas[path] = Schema(self._documents, path, check_formats=self._check_formats)
        return self._schemas[path]


def _coded(findings: Iterator[Finding]) -> Iterator[Finding]:
    try:
        yield from findings
    except Unreadable as error:
        yield unreadable(error)._replace(code=error.cause or UNREADABLE)


def _duplicates(file: jsonfile.JsonFile) -> Iterator[Finding]:
    for pointer, first_line, place in file.duplicates():
        where = jsonfile.json_path(pointer)
        message = f"{where}: the key {jsonfile.show(pointer[-1])} is also on line {first_line}"
        hint = "keep one of the two; parsers drop the first without a word"
        yield Finding("duplicate-key", file.path, message, hint, *place, keys=(_key(pointer),))


def _key(pointer: jsonfile.Pointer) -> str:
    """Without array indexes, which shift as lines do."""
    return "".join("/*" if isinstance(step, int) else f"/{step}" for step in pointer) or "/"


def _no_schema(path: str, choice: Choice) -> Finding:
    if choice.schema:
        message = f"the schema {choice.schema}, named by {choice.origin}, is not staged"
        return Finding("no-schema", path, message, "`git add` it, or correct the path")
    hint = (
        f"put a spec.schema.json in {paths.parent(path) or 'the root'} or above, name a staged "
        'file in "$schema" (nothing is fetched), or map it under [[spec-json.schemas]]'
    )
    return Finding("no-schema", path, "no schema was found for this spec", hint)
