"""Imports, links and paths in instruction files lead somewhere."""

from collections.abc import Iterator

from context_gates.instructions import dead_paths, graph
from context_gates.instructions.broken_imports import diagnose
from context_gates.instructions.layout import AGENTS, CLAUDE_LOCAL, OVERRIDE, is_prose
from context_gates.instructions.loading import Instructions, Load, Loaded
from context_gates.instructions.setup import applies
from context_gates.text import paths
from context_gates.verdict.findings import Code, Finding, each, unreadable
from context_gates.verdict.gate import Gate, Run


def check(run: Run) -> Iterator[Finding]:
    model = run.once(Instructions)
    loads = list(model.every_load(run.excluded))
    problems = [problem for load in loads for problem in load.problems]
    yield from map(unreadable, problems)
    skipped = {problem.path for problem in problems}

    def readable(among: list[Load]) -> list[Loaded]:
        # A file that is reached through a link is judged that way, as more paths are right in it.
        files = sorted((f for load in among for f in load), key=lambda f: f.path != f.real)
        by_real = {file.real: file for file in files if is_prose(file.real)}
        return [f for f in by_real.values() if f.real not in skipped and not run.excluded(f.real)]

    importing = readable([load for load in loads if load.hops])
    yield from each(importing, lambda file: _imports(run, model, file))
    yield from each(readable(loads), lambda file: _links_and_paths(run, model, file))
    yield from each(loads, lambda load: _too_deep(model, load))
    for closing, cycle in graph.cycles(model, importing):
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


def _imports(run: Run, model: Instructions, file: Loaded) -> Iterator[Finding]:
    for mention in model.mentions(file.real):
        is_loaded = model.resolve(file, mention.target)
        found = None if is_loaded else diagnose(model, run.change, file, mention)
        if not found or (found.is_outside and paths.name(file.path) == CLAUDE_LOCAL):
            continue
        code = "outside-import" if found.is_outside else "broken-import"
        verdict = "may not load" if found.is_outside else "will not load"
        message = f"@{mention.written} {verdict}: {found.cause}"
        yield _at(model, code, file, mention.offset, mention.target, message, found.hint)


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
        message = f"{file.path} will not load: it is {file.depth} imports deep, past {load.hops}"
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
        cause="The target is missing, in another letter case, ended by punctuation, cut at a "
        "space, or written from the root",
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
