"""Specs follow their schema, and components have their files."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, NamedTuple

from context_gates.settings.records import ProjectPath, Trait
from context_gates.specs import components, setup
from context_gates.specs.components import Component
from context_gates.specs.config import Components
from context_gates.specs.documents import Documents, member
from context_gates.specs.lookup import Finder, Mapped
from context_gates.text.errors import Unreadable, UsageError
from context_gates.text.words import listing
from context_gates.verdict.findings import Code, Finding
from context_gates.verdict.gate import Gate, Run, Setup

if TYPE_CHECKING:
    from context_gates.specs.checking import Checker

_LIKE_A_SCHEMA = rb"\A\W*?(?:\{|true|false)"
_NOT_VALIDATED = ("invalid-json", "no-schema", "bad-schema")


class Options(NamedTuple):
    schema: Annotated[ProjectPath, "the schema for the files named", Trait.FLAG_ONLY] = ""
    check_formats: Annotated[bool, "also check the `format` keyword"] = False
    schemas: tuple[Mapped, ...] = ()


def check(run: Run) -> Iterator[Finding]:
    yield from _specs(run)
    for component in components.touched(run):
        yield from _required_files(run, component)
        yield from _names(run, component)


def _finder(run: Run) -> Finder:
    return run.shared(Finder, lambda: Finder(run.once(Documents), run.settings[Options].schemas))


def _checker(run: Run) -> "Checker":
    from context_gates.specs.checking import Checker

    options = run.settings[Options]
    return run.shared(
        Checker,
        lambda: Checker(run.once(Documents), _finder(run), options.schema, options.check_formats),
    )


def _specs(run: Run) -> Iterator[Finding]:
    options = run.settings[Options]
    if options.schema and not run.tree.file(options.schema):
        raise UsageError(f"the schema {options.schema} is not in the index; `git add` it")
    finder = _finder(run)
    subjects = [path for path in finder.subjects() if not run.excluded(path)]
    schemas = [] if options.schema else finder.schemas()
    may_have_dependants = bool(subjects or schemas) and _may_touch_a_schema(run)

    def is_due(path: str, inputs: Callable[["Checker", str], list[str]]) -> bool:
        if run.is_named(path):
            return True
        return may_have_dependants and run.is_affected(lambda each: inputs(_checker(each), path))

    chosen = {path for path in subjects if is_due(path, lambda c, spec: c.inputs(spec))}
    if options.schema:
        chosen.update(_other_json(run, finder, has_specs=bool(subjects)))
    schemas = [path for path in schemas if is_due(path, lambda c, own: c.schema_inputs(own))]
    if not chosen and not schemas:
        return
    checker = _checker(run)
    for path in sorted(chosen):
        for finding in checker.check(path):
            if finding.code in _NOT_VALIDATED:
                run.unjudged.add(path)
            is_elsewhere = finding.path != path
            yield finding._replace(related=(path,), unjudged=(path,)) if is_elsewhere else finding
    for path in schemas:
        yield from (f._replace(related=(path,)) for f in checker.check_schema(path))
    if formats := checker.unchecked_formats():
        run.remarks.append(f"there is no check for the format {listing(formats, 'or')}")


def _may_touch_a_schema(run: Run) -> bool:
    """An edit to a file that was no JSON, and still is none, changes no verdict."""
    diff = run.change.diff
    if run.names is None or not diff.only_edits:
        return True
    return any(
        path.endswith(".json") or Documents(tree).holds(path, _LIKE_A_SCHEMA) or tree.is_link(path)
        for path in run.names | diff.paths
        for tree in (run.tree, diff.before)
    )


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
    for path in map(component.path, run.settings.at(component.folder)[Components].required):
        if not run.tree.file(path):
            message = f"the component {component.name} has no {path[len(component.folder) + 1 :]}"
            hint = "create it and `git add` it; [components] `required` asks for it"
            yield Finding("missing-file", path, message, hint, related=component.documents)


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


def applies(run: Run) -> Iterator[Setup]:
    yield from setup.has_specs(run, _finder(run))
    yield from setup.has_components(run)


CODES = {
    "invalid-json": Code(
        "error",
        cause="A trailing comma, a comment, `NaN`, a conflict marker or other broken syntax. A "
        "BOM and CRLF are fine",
        mend="Follow the hint at that position",
        why="No program can read the spec.",
    ),
    "duplicate-key": Code(
        "error",
        cause="An object in a spec or its schema has a key twice",
        mend="Keep one",
        why="Parsers keep one of the two values without a word.",
    ),
    "schema-violation": Code(
        "error",
        cause="A value does not fit the schema",
        mend="Write what the message names",
        why="Agents and generators rely on the shape that the schema promises.",
    ),
    "no-schema": Code(
        "error",
        cause="A spec has no schema, or the one that is named is not staged",
        mend="Add or stage it",
        why="A spec that nothing validates can hold anything.",
    ),
    "bad-schema": Code(
        "error",
        cause="The schema is invalid, a `$ref` leads nowhere or loops, or a pattern does not "
        "finish. It is reported once, on the schema",
        mend="Mend the schema",
        why="No spec that uses it can be judged.",
    ),
    "missing-file": Code(
        "error",
        cause="A component lacks a `required` file",
        mend="Create it",
        why="Tools and agents expect every component to have the same files.",
    ),
    "name-mismatch": Code(
        "error",
        cause="`component` or `component.name` is not the folder's name. A lower-case folder "
        "such as `date-picker` may hold `DatePicker`",
        mend="Rename one",
        why="A spec that was copied from another component describes that one.",
    ),
}

GATE = Gate(
    id="spec-json",
    summary="Validate component specs and metadata against their JSON Schema.",
    example="spec-json --schema spec.schema.json src/Button/Button.spec.json",
    codes=CODES,
    applies=applies,
    check=check,
    options=Options,
    shared=(Components,),
    picks_files=True,
)
