"""Schemas in the tree, with their `$ref`s resolved between files and never over the network."""

from copy import deepcopy
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urldefrag, urljoin

from jsonschema_specifications import REGISTRY as METASCHEMAS
from referencing import Registry, Resource, Specification
from referencing.exceptions import Unresolvable
from referencing.jsonschema import specification_with

from context_gates.specs import drafts, patterns, quick, violations
from context_gates.specs.documents import BadSchema, Documents
from context_gates.specs.drafts import DRAFT_4, LATEST
from context_gates.text import jsonfile, paths
from context_gates.text.errors import Unreadable
from context_gates.text.jsonfile import JsonFile, Pointer

_PROJECT_URI = "file:///project/"


class Document(NamedTuple):
    file: JsonFile
    uri: str
    draft: str
    #: A copy whose `$id` and cross-file `$ref`s are absolute, for the validator.
    contents: Any

    def fault(self, pointer: Pointer, reason: str, hint: str) -> BadSchema:
        return BadSchema(self.file.path, reason, hint, *self.file.place(pointer))


class Schema:
    """One schema file and all that it refers to."""

    def __init__(self, files: Documents, path: str, *, check_formats: bool) -> None:
        self.path = path
        self.registry: Registry[Any] = METASCHEMAS
        self.documents: dict[str, Document] = {}
        #: Every path on which the verdict depends, whether or not it exists.
        self.consulted = {path}
        #: For each subschema with a `$ref`, by its `id()`, what that refers to.
        self.targets: dict[int, Any] = {}
        self.subschemas: list[dict[str, Any]] = []
        self.fault: Unreadable | None = None
        self._files = files
        self._check_formats = check_formats
        self._places: dict[int, tuple[Document, Pointer]] = {}
        try:
            self._link(self._add(path, LATEST))
        except jsonfile.InvalidJson as error:
            self.fault = BadSchema(error.path, error.reason, error.hint, error.line, error.column)
        except Unreadable as error:
            self.fault = error

    @property
    def root(self) -> Document:
        return next(iter(self.documents.values()))

    def validate(self, file: JsonFile) -> list[violations.Violation]:
        """A fault that shows only now is kept, so that the next file does not run into it too."""
        if self.fault is None:
            try:
                return self._validate(file)
            except drafts.Runaway as error:
                self.fault = self._fault_at(error.subschema, error.keyword, *error.args)
            except patterns.TooSlow as error:
                [pattern] = error.args
                holder = next((s for s in self.subschemas if s.get("pattern") == pattern), None)
                reason = f"the pattern {jsonfile.show(pattern)} does not finish on {file.path}"
                hint = "rewrite it without a repeat inside a repeat"
                self.fault = self._fault_at(holder, "pattern", reason, hint)
            except Unresolvable as error:
                reason = f"the reference {error.ref} leads to no schema among the staged files"
                self.fault = self.root.fault((), reason, "correct it")
        raise self.fault

    def _validate(self, file: JsonFile) -> list[violations.Violation]:
        value = file.value
        if isinstance(value, dict) and "$schema" in value and not self._knows_schema_key:
            value = {key: inner for key, inner in value.items() if key != "$schema"}
        if quick.is_certainly_valid(value, self.root.contents, self.targets, file.rough_count):
            return []
        errors = drafts.errors(self._validator, value, file.rough_count)
        return list(violations.explain(errors, self.targets))

    @cached_property
    def _validator(self) -> Any:
        return drafts.validator(self.root.draft, self.root.uri, self.registry, self._check_formats)

    def unchecked_formats(self) -> set[str]:
        used = {each["format"] for each in self.subschemas if isinstance(each.get("format"), str)}
        return used - drafts.format_checker().checkers.keys()

    def _fault_at(self, subschema: object, keyword: str, reason: str, hint: str) -> BadSchema:
        document, pointer = self._places.get(id(subschema), (self.root, None))
        return document.fault(() if pointer is None else (*pointer, keyword), reason, hint)

    @cached_property
    def _knows_schema_key(self) -> bool:
        """Whether the schema has its own opinion on a `$schema` key in the data."""
        return any(
            "$schema" in (*each.get("properties", ()), *_as_list(each.get("required")))
            for each in self.subschemas
        )

    def _add(self, path: str, inherited_draft: str) -> Document:
        real = self._files.tree.followed(path)
        self.consulted.add(real)
        if real in self.documents:
            return self.documents[real]
        file = self._files.read(real)
        contents = deepcopy(file.value)
        document = Document(file, _PROJECT_URI + quote(paths.to_git(real)), LATEST, contents)
        if isinstance(contents, dict):
            document = self._identify(document, inherited_draft)
        _check_against_draft(document)
        self.documents[real] = document
        for pointer, value in jsonfile.walk(contents):
            if isinstance(value, dict):
                self._places[id(value)] = (document, pointer)
        resource = _specification(document).create_resource(contents)
        try:
            self.registry = self.registry.with_resource(document.uri, resource).crawl()
        except (ValueError, AttributeError, TypeError) as error:
            raise document.fault((), f"an $id cannot be used: {error}", "correct it") from None
        return document

    def _identify(self, document: Document, inherited_draft: str) -> Document:
        """Settle the document's draft and its absolute URI."""
        contents = document.contents
        written = contents.get("$schema", inherited_draft)
        if (draft := drafts.named(written)) is None:
            reason = f"$schema is {jsonfile.show(written)}, which is none of drafts 4 to 2020-12"
            raise document.fault(("$schema",), reason, f'write "{LATEST}"')
        contents["$schema"] = draft
        key = "id" if draft == DRAFT_4 else "$id"
        uri = document.uri
        if isinstance(contents.get(key), str) and not contents[key].startswith("#"):
            own = urldefrag(_join(uri, contents[key])).url
            uri = uri if any(own == other.uri for other in self.documents.values()) else own
            contents[key] = uri
        return document._replace(uri=uri, draft=draft)

    def _link(self, root: Document) -> None:
        pending = [(root.contents, root.uri)]
        seen: set[int] = set()
        while pending:
            subschema, base = pending.pop()
            if id(subschema) in seen or id(subschema) not in self._places:
                continue  # done already, or a boolean, or part of a metaschema
            seen.add(id(subschema))
            self.subschemas.append(subschema)
            document, _ = self._places[id(subschema)]
            resource = _specification(document).create_resource(subschema)
            for inner in reversed(_subresources(resource)):
                pending.append((inner.contents, _join(base, inner.id() or "")))
            self._check_patterns(subschema)
            for keyword in ("$ref", "$dynamicRef"):
                if isinstance(subschema.get(keyword), str):
                    pending.append(self._follow(document, subschema, keyword, base))

    def _check_patterns(self, subschema: dict[str, Any]) -> None:
        for keyword in ("pattern", "patternProperties"):
            given = subschema.get(keyword)
            for pattern in given if isinstance(given, dict) else [given]:
                if isinstance(pattern, str) and not patterns.is_valid(pattern):
                    reason = f"{jsonfile.show(pattern)} is not an ECMAScript regular expression"
                    raise self._fault_at(subschema, keyword, reason, "write it as JavaScript would")

    def _follow(
        self, document: Document, subschema: dict[str, Any], keyword: str, base: str
    ) -> tuple[Any, str]:
        """What a reference points to, and the base URI there."""
        written = subschema[keyword]
        address, _, fragment = written.partition("#")
        uri = _join(base, address) if address else urldefrag(base).url
        if uri not in self.registry and (path := self._find(document, address, uri)):
            uri = self._add(path, document.draft).uri
            subschema[keyword] = f"{uri}#{fragment}"
        try:
            target = self.registry.resolver(uri).lookup(f"#{fragment}").contents
        except (Unresolvable, ValueError, TypeError):
            target = None
        if not isinstance(target, (dict, bool)):
            reason = f"{keyword} {jsonfile.show(written)} leads to no schema among the staged files"
            hint = "correct it, or stage the schema that it names; nothing is fetched"
            raise self._fault_at(subschema, keyword, reason, hint)
        self.targets[id(subschema)] = target
        return target, uri

    def _find(self, document: Document, address: str, uri: str) -> str | None:
        """The file for a reference: the one at its relative path, else the one with its `$id`."""
        places = [unquote(uri.removeprefix(_PROJECT_URI))] if uri.startswith(_PROJECT_URI) else []
        if ":" not in address:
            beside = paths.join(paths.parent(document.file.path), unquote(address))
            places = [*filter(None, [beside]), *places]
        self.consulted.update(places)
        found = next(filter(self._files.tree.file, places), None)
        return found or self._files.with_id(uri) or self._files.with_id(address)


def _check_against_draft(document: Document) -> None:
    errors = drafts.schema_errors(document.draft, document.contents, document.file.rough_count)
    for first in violations.explain(errors, violations.NO_TARGETS):
        raise document.fault(first.pointer, f"the schema is invalid: {first.message}", first.hint)


def _specification(document: Document) -> Specification[Any]:
    return specification_with(document.draft)


def _subresources(resource: Resource[Any]) -> list[Resource[Any]]:
    try:
        return [each for each in resource.subresources() if isinstance(each.contents, dict)]
    except (AttributeError, TypeError):  # a reference led into something that is no schema
        return []


def _join(base: str, reference: str) -> str:
    try:
        return urljoin(base, reference)
    except ValueError:
        return reference


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
