"""Imports, links and paths in instruction files lead somewhere."""

from collections import defaultdict
from collections.abc import Iterator

from context_gates.instructions import dead_paths, graph, import_faults
from context_gates.instructions.broken_imports import as_typed
from context_gates.instructions.import_faults import Reading
from context_gates.instructions.imports import Load, Loaded
from context_gates.instructions.layout import AGENTS, OVERRIDE, is_prose
from context_gates.instructions.loading import Instructions
from context_gates.instructions.setup import applies
from context_gates.text import paths
from context_gates.text.words import count
from context_gates.verdict.findings import Code, Finding, each, unreadable
from context_gates.verdict.gate import Gate, Run


def check(run: Run) -> Iterator[Finding]:
    model = run.once(Instructions)
    loads = list(model.every_load(run.excluded))
    problems = [problem for load in loads for problem in load.problems]
    yield from map(unreadable, problems)
    skipped = {problem.path for problem in problems}

    readings: dict[str, dict[object, Reading]] = defaultdict(dict)
    for load in loads:
        for file in load.files.values():
            if is_prose(file.real) and file.real not in skipped and not run.excluded(file.real):
                readings[file.real].setdefault((file.path, load.grammar), Reading(file, load))
    for found in readings.values():
        # A file that is reached through a link is judged that way, as more paths are right in it.
        ways = sorted(found.values(), key=lambda each: each.file.path == each.file.real)
        yield from _imports(run, model, [each for each in ways if each.load.grammar.hops])
        yield from _links_and_paths(run, model, ways[0].file)
        yield from _one_sided(model, ways)
    yield from each(loads, lambda load: _too_deep(model, load))
    for closing, cycle in graph.cycles(model, loads):
        message = f"the imports go in a circle: {' -> '.join(cycle)}"
        yield _on_import(model, "import-cycle", closing, message, "remove one of these imports")
    yield from _hidden(run, model)


def _at(
    model: Instructions, code: str, file: Loaded, offset: int, key: str, message: str, hint: str
) -> Finding:
    place = model.document(file.real).lines.place(offset)
    return Finding(code, file.real, message, hint, *place, keys=(key,), related=(file.path,))


def _on_import(model: Instructions, code: str, file: Loaded, message: str, hint: str) -> Finding:
    assert file.importer and file.mention
    importer = Loaded(file.importer, file.importer)
    return _at(model, code, importer, file.mention.offset, file.real, message, hint)


def _imports(run: Run, model: Instructions, readings: list[Reading]) -> Iterator[Finding]:
    for fault in import_faults.find(model, run.change, readings) if readings else ():
        offset, key = fault.mention.offset, as_typed(fault.mention)
        yield _at(model, fault.code, readings[0].file, offset, key, fault.message, fault.hint)


def _one_sided(model: Instructions, readings: list[Reading]) -> Iterator[Finding]:
    """One finding for a file, as it has one cause."""
    for file, load in readings:
        if found := list(import_faults.one_sided(model, file, load.grammar)):
            more = f" and {count(len(found) - 1, 'other path')}" if found[1:] else ""
            message = (
                f"{found[0].written}{more} can be followed from only one of {file.real} "
                f"and {file.path}, which links to it"
            )
            hint = (
                "keep the file and its link in one folder, or name paths from the root in backticks"
            )
            yield _at(model, "fragile-ref", file, found[0].offset, "", message, hint)
            return


def _links_and_paths(run: Run, model: Instructions, file: Loaded) -> Iterator[Finding]:
    for dead in dead_paths.dead_links(model, run.change, file):
        message = f"the link to {dead.written} is dead: {dead.target} does not exist"
        hint = f"did you mean {dead.likely}?" if dead.likely else "correct the link, or remove it"
        yield _at(model, "dead-link", file, dead.offset, dead.target, message, hint)
    for dead in dead_paths.dead_code_paths(model, run.change, file):
        message = f"`{dead.written}` is not in the repository"
        hint = f"did you mean {dead.likely}?" if dead.likely else "correct the path, or remove it"
        yield _at(model, "dead-path", file, dead.offset, dead.written, message, hint)


def _too_deep(model: Instructions, load: Load) -> Iterator[Finding]:
    for file in graph.too_deep(model, load):
        route = graph.route(load, file)
        message = (
            f"{file.path} will not load: it is {file.depth} imports deep, past {load.grammar.hops}"
        )
        hint = f"import it from a file nearer the start of {' -> '.join(route)}"
        yield _on_import(model, "import-too-deep", file, message, hint)


def _hidden(run: Run, model: Instructions) -> Iterator[Finding]:
    for override in model.layout.named(OVERRIDE):
        agents = model.layout.agents_file(paths.parent(override))
        if agents and run.tree.file(override) not in (None, run.tree.file(agents)):
            message = f"Codex reads {override} instead of this file"
            hint = f"merge the override into {AGENTS}, or keep it out of git"
            yield Finding("hidden-by-override", agents, message, hint, related=(override,))


CODES = {
    "broken-import": Code(
        "error",
        cause="The target is missing, in another letter case, cut at a space or written from the "
        "root; or, in Gemini CLI, ended by punctuation",
        mend="Write what the hint gives",
        why="An import that fails does so without a word, and its rules are gone.",
    ),
    "import-too-deep": Code(
        "error",
        cause="The file is more hops away than the tool follows",
        mend="Import it from nearer the entry file",
        why="Past its last hop, a tool drops imports without a word.",
    ),
    "dead-link": Code(
        "error",
        cause="A relative Markdown link leads to nothing",
        mend="Correct or remove it",
        why="An agent that follows the link finds nothing, and then guesses.",
    ),
    "import-cycle": Code(
        "warning",
        cause="Imports go in a circle",
        mend="Remove one",
        why="The order in which the files load then depends on where the circle is entered.",
    ),
    "outside-import": Code(
        "warning",
        cause="A `~`, absolute or `../` path leaves the project, so it works on one machine only",
        mend="Move the file in, or the import to an ignored CLAUDE.local.md",
        why="The rest of the team, and CI, work without that file.",
    ),
    "dead-path": Code(
        "warning",
        cause="A path in backticks is not in the repository",
        mend="Correct or remove it",
        why="An agent trusts the path, and searches for it or creates it.",
    ),
    "fragile-ref": Code(
        "warning",
        cause="An import or a link works only in some versions or tools, or from only one of a "
        "symlink's two folders",
        mend="Write what the hint gives",
        why="It works for its author, and fails without a word for somebody else.",
    ),
    "unloaded-import": Code(
        "warning",
        cause="The target exists, but the tool does not import its kind of file, or sees no "
        "import in that place",
        mend="Put the import on a line of its own, or rename the file",
        why="The text reads as if the agent had the file.",
    ),
    "hidden-by-override": Code(
        "warning",
        cause="Codex reads AGENTS.override.md instead of this AGENTS.md",
        mend="Merge the two",
        why="Codex then works by other rules than the other tools.",
    ),
}

GATE = Gate(
    id="context-refs",
    summary="Find imports that will not load, and links and paths that lead to nothing.",
    example="context-refs --strict",
    codes=CODES,
    applies=applies,
    check=check,
)
