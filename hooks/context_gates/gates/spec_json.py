"""Specs follow their schema, and components have their files."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, NamedTuple

from context_gates.settings.records import Flag, ProjectPath
from context_gates.specs import components
from context_gates.specs.components import Component
from context_gates.specs.config import Components
from context_gates.specs.documents import Documents, member
from context_gates.specs.lookup import Finder, Mapped
from context_gates.text.errors import Unreadable, UsageError
from context_gates.text.words import listing
from context_gates.verdict.findings import Finding
from context_gates.verdict.gate import Gate, Run

_NOT_VALIDATED = ("invalid-json", "no-schema", "bad-schema")


class Options(NamedTuple):
    schema: Annotated[
        ProjectPath, "the schema for the files named", Flag("--schema", in_settings=False)
    ] = ""
    check_formats: Annotated[bool, "also check the `format` keyword"] = False
    schemas: tuple[Mapped, ...] = ()


def check(run: Run) -> Iterator[Finding]:
    yield from _specs(run)
    for component in components.every(run) if run.checks_everything() else components.touched(run):
        findings = (*_required_files(run, component), *_names(run, component))
        yield from (finding for finding in findings if not run.excluded(finding.path))


def _specs(run: Run) -> Iterator[Finding]:
    options = run.settings[Options]
    if options.schema and not run.tree.file(options.schema):
        raise UsageError(f"the schema {options.schema} is not in the index; `git add` it")
    finder = Finder(run.once(Documents), options.schemas)
    subjects = [path for path in finder.subjects() if not run.excluded(path)]
    chosen = set(subjects) if run.checks_everything() else set(filter(run.is_named, subjects))
    if options.schema:
        chosen.update(_other_json(run, finder, has_specs=bool(subjects)))
    named_schemas = {*finder.mapped_schemas, options.schema}
    changed = {
        path
        for path in run.triggers()
        if path in named_schemas or (path.endswith(".json") and not finder.is_subject(path))
    }
    schemas = [path for path in finder.schemas() if run.is_named(path) and not run.excluded(path)]
    schemas = [] if options.schema else schemas
    if not chosen and not schemas and not (changed and subjects):
        return

    from context_gates.specs.checking import Checker

    checker = Checker(run.once(Documents), finder, options.schema, options.check_formats)
    if changed:
        chosen.update(p for p in subjects if p not in chosen and checker.depends_on(p, changed))
    for path in sorted(chosen):
        for finding in checker.check(path):
            if finding.code in _NOT_VALIDATED:
                run.unjudged.add(path)
            yield finding
    for path in schemas:
        yield from checker.check_schema(path)
    if formats := checker.unchecked_formats():
        run.remarks.append(f"there is no check for the format {listing(formats, 'or')}")


def _other_json(run: Run, finder: Finder, *, has_specs: bool) -> list[str]:
    """The named files that are specs only because --schema says so."""
    schema = run.settings[Options].schema
    named = (p for p in sorted(run.names or ()) if p != schema and not p.endswith(".schema.json"))
    others = [path for path in named if not finder.is_subject(path) and not run.excluded(path)]
    # A runner names every changed file, and package.json is no spec where there are real ones.
    taken = [] if run.under_runner and has_specs else [p for p in others if p.endswith(".json")]
    if left := sorted(set(others).difference(taken)):
        run.remarks.append(f"--schema was not applied to {listing(left, most=3)}; map such files")
    return taken


def _required_files(run: Run, component: Component) -> Iterator[Finding]:
    for path in map(component.path, run.settings[Components].required):
        if not run.tree.file(path):
            message = f"the component {component.name} has no {path[len(component.folder) + 1 :]}"
            hint = "create it and `git add` it; [components] `required` asks for it"
            yield Finding("missing-file", path, message, hint)


def _names(run: Run, component: Component) -> Iterator[Finding]:
    for path in component.documents:
        with suppress(Unreadable):  # reported with its schema, or left alone without one
            file = run.once(Documents).read(path)
            for pointer in (("component",), ("component", "name")):
                name = member(file.value, *pointer)
                if isinstance(name, str) and not _is_same_name(name, component.name):
                    message = f'the name is "{name}", but the folder is {component.name}'
                    hint = f'write "{component.name}", or rename the folder'
                    yield Finding("name-mismatch", path, message, hint, *file.place(pointer))


def _is_same_name(name: str, folder: str) -> bool:
    """A folder in lower case, such as `date-picker`, may hold `DatePicker`."""
    return name == folder or re.sub(r"[-_ ]", "", name).lower() == re.sub(r"[-_]", "", folder)


GATE = Gate(
    id="spec-json",
    summary="Validate component specs and metadata against their JSON Schema.",
    example="spec-json --schema spec.schema.json src/Button/Button.spec.json",
    codes={
        "invalid-json": "error",
        "duplicate-key": "error",
        "schema-violation": "error",
        "no-schema": "error",
        "bad-schema": "error",
        "missing-file": "error",
        "name-mismatch": "error",
    },
    check=check,
    options=Options,
    shared=(Components,),
    picks_files=True,
)
