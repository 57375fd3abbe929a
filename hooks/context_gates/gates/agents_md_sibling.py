"""Every nested AGENTS.md has a CLAUDE.md that loads it."""

from collections.abc import Iterator

from context_gates.instructions import siblings
from context_gates.instructions.imports import Loaded
from context_gates.instructions.layout import AGENTS, CLAUDE, CLAUDE_LOCAL, claude_folder
from context_gates.instructions.loading import Instructions
from context_gates.instructions.setup import applies
from context_gates.instructions.siblings import Options
from context_gates.repository import disk
from context_gates.text import paths
from context_gates.text.errors import Unreadable
from context_gates.verdict.findings import Code, Finding, each, unreadable
from context_gates.verdict.gate import Gate, Run


def check(run: Run) -> Iterator[Finding]:
    model = run.once(Instructions)
    return each(model.folders(run.excluded), lambda folder: _check_folder(run, model, folder))


def _check_folder(run: Run, model: Instructions, folder: str) -> Iterator[Finding]:
    tree = run.tree
    agents = paths.child(folder, AGENTS)
    claude_files = model.layout.claude_files(folder, local=False)
    dangling = [p for p in (*claude_files, agents) if tree.is_link(p) and not tree.file(p)]
    for link in dangling:
        message = f"the link to {tree.link_target(link)} leads to no file in the project"
        hint = "stage its target, point it at a staged file, or remove it"
        yield Finding("dangling-link", link, message, hint, related=(agents,))
    if dangling:
        return
    if not tree.file(agents):
        yield from (f for claude in claude_files for f in _orphans(model, claude, agents))
    elif claude_files:
        yield from _missing_import(run, model, claude_files, agents)
    elif folder:
        claude = paths.child(folder, CLAUDE)
        if run.tree.ignores(claude):
            return  # it cannot be added, so a script or each person makes it
        message = f"there is no {claude}, so {_consequence(model)} this file"
        how = (
            f"with the line @{AGENTS}"
            if run.settings[Options].style == "import"
            else f"as a symlink to {AGENTS}"
        )
        hint = f"create {claude} {how}, or run `agents-md-sibling --fix`"
        yield Finding("missing-sibling", agents, message, hint)


def _consequence(model: Instructions) -> str:
    if model.claude.falls_back:
        return f"any root {CLAUDE} or {CLAUDE_LOCAL} with text will stop Claude Code from reading"
    return "Claude Code will not load"


def _orphans(model: Instructions, claude: str, agents: str) -> Iterator[Finding]:
    file = Loaded(claude, model.tree.followed(claude))
    for mention in model.mentions(file.real):
        places = [] if mention.is_stray else model.targets(file, mention.target)
        if (
            agents in places
            and not any(map(model.tree.file, places))
            and not model.tree.ignores(agents)
        ):
            message = f"@{mention.written} loads nothing: {agents} does not exist"
            hint = f"restore {agents} and stage it, or remove this import"
            place = model.document(file.real).lines.place(mention.offset)
            yield Finding("orphan-import", claude, message, hint, *place)


def _missing_import(
    run: Run, model: Instructions, claude_files: list[str], agents: str
) -> Iterator[Finding]:
    if siblings.is_loaded(model, agents) or run.excluded(agents):
        return
    if problems := model.load(claude_files).problems:
        yield from map(unreadable, problems)
        return
    claude = claude_files[0]
    hint = _hint(run, model, Loaded(claude, run.tree.followed(claude)), agents)
    is_read = any(entry.path == agents for entry in model.claude.entries(paths.parent(agents)))
    consequence = "reads that only while this file has no text" if is_read else "never reads that"
    message = f"this file does not load {agents}, so Claude Code {consequence}"
    yield Finding("missing-import", claude, message, hint, related=(agents,))


def _hint(run: Run, model: Instructions, claude: Loaded, agents: str) -> str:
    from context_gates.instructions.broken_imports import diagnose

    line = siblings.import_line(claude.real, agents)
    text = model.text(claude.real)
    if siblings.is_flattened_link(claude.path, text, agents):
        return f"it looks like a flattened link, a symlink saved as text; make its content {line}"
    for mention in model.mentions(claude.real):
        found = diagnose(model, run.change, claude, mention)
        if found and found.meant == agents:
            return f"in @{mention.written}, {found.cause}; {found.hint}"
    if line in text:
        return f"an import in code, a comment or quotes does not count; put {line} on its own line"
    same_size = run.tree.size(agents) == run.tree.size(claude.real)
    if text.strip() and same_size and run.tree.read(agents) == run.tree.read(claude.real):
        return f"a copy does not count, as it drifts; replace the content with {line}"
    return f"add the line {line}, or run `agents-md-sibling --fix`"


def fix(run: Run, findings: list[Finding]) -> list[Finding]:
    model = run.once(Instructions)
    to_stage = []

    def mend(agents: str) -> str:
        claude = siblings.claude_for(model, agents)
        try:
            wrote = siblings.write(run.tree, claude, agents, run.settings[Options].style)
        except Unreadable as error:
            return f"--fix left {error}"
        to_stage.append(claude)
        done = f"made {claude} load it" if wrote else f"{claude} loads it, but is not staged"
        return f"{done}; run: {disk.git_add(run.tree, [claude])}"

    def with_hint(finding: Finding) -> Finding:
        if finding.code not in ("missing-sibling", "missing-import"):
            return finding
        return finding._replace(hint=mend((finding.related or (finding.path,))[0]))

    mended = [with_hint(finding) for finding in findings]
    if any(map(claude_folder, to_stage)) and siblings.root_is_alone(model):
        run.remarks.append(f"a nested {CLAUDE} can turn off the root {AGENTS}: {mend(AGENTS)}")
    if to_stage:
        run.remarks.append(f"to finish, run: {disk.git_add(run.tree, to_stage)}")
    return mended


CODES = {
    "missing-sibling": Code(
        "error",
        cause="A nested AGENTS.md has no CLAUDE.md",
        mend="Create one with the line `@AGENTS.md`",
        why="Claude Code reads a nested AGENTS.md by itself only while the project has no "
        "CLAUDE.md.",
    ),
    "missing-import": Code(
        "error",
        cause="The CLAUDE.md does not load it. A copy does not count, nor an import in code or "
        "a comment",
        mend="Add that line",
        why="Where a CLAUDE.md exists, Claude Code reads AGENTS.md only through it.",
    ),
    "orphan-import": Code(
        "error",
        cause="A CLAUDE.md imports its folder's AGENTS.md, which does not exist",
        mend="Restore the file, or remove the import",
        why="An import of a missing file fails without a word.",
    ),
    "dangling-link": Code(
        "error",
        cause="One of the two is a symlink to no file in the project",
        mend="Stage the target, or remove the link",
        why="A tool that follows the link finds nothing, and does not say so.",
    ),
}

GATE = Gate(
    id="agents-md-sibling",
    summary="Make sure that a CLAUDE.md loads each nested AGENTS.md.",
    example="agents-md-sibling --fix",
    codes=CODES,
    applies=applies,
    check=check,
    options=Options,
    fix=fix,
)
