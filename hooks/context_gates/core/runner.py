"""From a repository and a request to the findings of some gates."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from context_gates.core import baseline, paths, settings
from context_gates.core.change import Change
from context_gates.core.errors import Inactive, Unreadable, UsageError
from context_gates.core.findings import UNREADABLE, Finding, unreadable
from context_gates.core.gate import Gate, Run
from context_gates.core.git import Repository
from context_gates.core.tree import Tree, staged_tree
from context_gates.core.words import listing
from context_gates.core.worktree import disk_entry, disk_tree


class Request(NamedTuple):
    names: Sequence[str] = ()
    worktree: bool = False
    base: str | None = None
    under_runner: bool = False
    settings_from_disk: bool = False


def start(repo: Repository, request: Request, gate_tables: settings.GateTables) -> Run:
    tree = disk_tree(repo) if request.worktree else staged_tree(repo)
    change = Change(repo, tree, request.base)
    remarks: list[str] = []
    names = _named_files(repo, tree, request.names, remarks) if request.names else None
    on_disk = _settings_on_disk(tree) if request.settings_from_disk else None
    loaded = settings.load(on_disk or tree, gate_tables)
    return Run(tree, loaded, change, names, request.under_runner, remarks, {})


def _settings_on_disk(tree: Tree) -> Tree:
    """The tree with the disk's settings files in place of its own."""
    found = {path: disk_entry(tree.root, path) for path in (settings.OWN_FILE, settings.PYPROJECT)}
    entries = {path: entry for path, entry in found.items() if entry and not tree.is_link(path)}
    return Tree(tree.root, {**tree.entries, **entries}, tree.repo)


def _named_files(
    repo: Repository, tree: Tree, given: Sequence[str], remarks: list[str]
) -> frozenset[str]:
    names: set[str] = set()
    absent = {}
    for argument in given:
        path = paths.from_disk(repo.root, argument)
        if path is None:
            raise UsageError(f"{argument} is outside the project at {repo.root}")
        if path in tree:
            names.update((path, tree.file(path) or path))
        elif path in tree.folders:
            names.update(tree.under(path))
        else:
            absent[path] = argument
    # `pre-commit run --all-files` also names `git add -N` entries, which have no content yet.
    intended = absent.keys() & set(repo.tracked() if absent else ())
    for path in absent.keys() - intended:
        if tree.is_disk:
            raise UsageError(f"{absent[path]} does not exist, or git ignores it")
        raise UsageError(f"{absent[path]} is not in the index; `git add` it, or use --worktree")
    if intended:
        remarks.append(f"not judged, as no content is staged: {listing(sorted(intended), most=5)}")
    return frozenset(names)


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
    distinct = {(f.code, f.path, f.line, f.column, f.message): f for f in found}
    return [f._replace(gate=gate.id, severity=severities[f.code]) for f in distinct.values()]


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


def to_report(
    found: Iterable[Finding], run: Run, *, strict: bool, use_baseline: bool
) -> list[Finding]:
    """The findings that are news, in order, with their final severity."""
    recorded = baseline.load(run.tree) if use_baseline else {}
    ordered = sorted(found, key=lambda f: (f.path, f.line or 0, f.column or 0, f.gate, f.code))
    return [
        finding._replace(severity="error") if strict and finding.severity == "warning" else finding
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
    for path in (settings.OWN_FILE, baseline.FILE):
        if path not in tree and disk_entry(tree.root, path):
            yield path
    path = settings.PYPROJECT
    if run.settings.source is None and path not in tree and disk_entry(tree.root, path):
        on_disk = _settings_on_disk(tree)
        if on_disk.is_file(path) and b"[tool.context-gates" in on_disk.read(path):
            yield path
