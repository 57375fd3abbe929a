"""From a repository and a request to the findings of some gates."""

from collections.abc import Iterable, Iterator

from context_gates.repository.change import Change
from context_gates.repository.git import Repository
from context_gates.repository.tree import Tree, staged_tree
from context_gates.repository.worktree import disk_entry, disk_tree
from context_gates.settings import loading
from context_gates.text.errors import Inactive, Unreadable
from context_gates.text.words import listing
from context_gates.verdict import baseline
from context_gates.verdict.findings import UNREADABLE, Finding, unreadable
from context_gates.verdict.gate import Gate, Run
from context_gates.verdict.request import Request, apply_overrides, named_files

# Up to here, looking at every file in the background beats looking at a few afterwards.
_SMALL_INDEX = 5_000


def start(repo: Repository, request: Request, tables: loading.Tables) -> Run:
    repo.warm_up()
    tree = disk_tree(repo) if request.worktree else staged_tree(repo)
    if not request.worktree and len(tree.entries) < _SMALL_INDEX:
        repo.start_looking_for_edits()
    change = Change(repo, tree, request.base)
    remarks: list[str] = []
    names = named_files(request, repo, tree, remarks) if request.names else None
    on_disk = _settings_on_disk(tree) if request.settings_from_disk else None
    loaded = loading.load(on_disk or tree, tables)
    apply_overrides(request, loaded, tree)
    return Run(tree, loaded, change, names, request.under_runner, remarks, set(), {})


def _settings_on_disk(tree: Tree) -> Tree:
    """The tree with the disk's settings files in place of its own."""
    found = {path: disk_entry(tree.root, path) for path in (loading.OWN_FILE, loading.PYPROJECT)}
    entries = {path: entry for path, entry in found.items() if entry and not tree.is_link(path)}
    return Tree(tree.root, {**tree.entries, **entries}, tree.repo)


def run_gate(gate: Gate, run: Run) -> list[Finding]:
    """The gate's findings, before the baseline has had its say."""
    if gate.picks_files and run.under_runner and run.names is None and run.change.diff.paths:
        run = run._replace(names=frozenset())  # a commit that only deletes names no file
    run = run._replace(excluded=run.settings.excluded(gate.id))
    found: list[Finding] = []
    try:
        found.extend(f for f in gate.check(run) if gate.picks_files or _is_wanted(f, run))
    except Unreadable as error:
        found.append(unreadable(error))
    severities = dict(gate.codes)
    severities[UNREADABLE] = "warning" if gate.is_advice else "error"
    return [f._replace(gate=gate.id, severity=severities[f.code]) for f in distinct(found)]


def distinct(found: list[Finding]) -> list[Finding]:
    """Several gates may have stumbled over one file, which is still one thing to mend."""
    best_last = sorted(found, key=lambda f: (f.code != UNREADABLE, f.severity == "error"))
    by_fault = {(f.cause or f.code, f.path, f.line, f.column, f.message): f for f in best_last}
    return list(by_fault.values())


def run_gates(gates: Iterable[Gate], run: Run) -> tuple[list[Finding], dict[str, Inactive]]:
    """The findings of the gates that apply, and why each of the others does not."""
    found = []
    inactive = {}
    for gate in gates:
        try:
            found += run_gate(gate, run)
        except Inactive as reason:
            inactive[gate.id] = reason
    return found, inactive


def _is_wanted(finding: Finding, run: Run) -> bool:
    about = (finding.path, *finding.related)
    return not run.excluded(finding.path) and any(map(run.is_named, about))


def to_report(found: list[Finding], run: Run, request: Request) -> list[Finding]:
    """The findings that are news, in order, with their final severity."""
    recorded = {} if request.no_baseline else baseline.load(run.tree)
    promoted = "warning" if request.strict else None
    ordered = sorted(
        distinct(found), key=lambda f: (f.path, f.line or 0, f.column or 0, f.gate, f.code)
    )
    return [
        finding._replace(severity="error") if finding.severity == promoted else finding
        for finding in baseline.subtract(ordered, recorded)
        if not finding.is_old
    ]


def unstaged_remarks(repo: Repository, run: Run, *, also_untracked: bool = True) -> Iterator[str]:
    """One line, if the verdict may differ from what the user sees in their editor."""
    if run.tree.is_disk:
        return
    parts = []
    if also_untracked and (untracked := list(_untracked_configuration(run))):
        parts.append(f"{listing(untracked)}: not staged, so not used")
    judged = run.tree.judged
    if judged and (edited := sorted(repo.edited(judged).intersection(judged))):
        parts.append(f"{listing(edited, most=5)}: unstaged edits were not judged")
    if parts:
        yield f"{'; '.join(parts)} (use `git add`, or --worktree)"


def _untracked_configuration(run: Run) -> Iterator[str]:
    tree = run.tree
    for path in (loading.OWN_FILE, baseline.FILE):
        if path not in tree and disk_entry(tree.root, path):
            yield path
    path = loading.PYPROJECT
    if run.settings.source is None and path not in tree and disk_entry(tree.root, path):
        on_disk = _settings_on_disk(tree)
        if on_disk.is_file(path) and b"[tool.context-gates" in on_disk.read(path):
            yield path
