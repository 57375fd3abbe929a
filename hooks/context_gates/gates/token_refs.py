"""Every token that sources and specs name is a real one."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from context_gates.settings.loading import OWN_FILE
from context_gates.specs import components
from context_gates.specs.documents import Documents
from context_gates.text import globs
from context_gates.text.errors import Unreadable
from context_gates.tokens import sources
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.config import Tokens
from context_gates.tokens.drift import drift
from context_gates.tokens.references import References
from context_gates.tokens.scan import languages
from context_gates.verdict.findings import Finding, each, unreadable
from context_gates.verdict.gate import Gate, Run


class Options(NamedTuple):
    drift: Annotated[bool, "a spec must list exactly the tokens that its CSS module reads"] = False


def check(run: Run) -> Iterator[Finding]:
    tree = run.tree
    found = sources.find(tree, run.settings[Tokens])
    is_token_file = globs.matcher(found.patterns)
    before = run.change.diff.before
    earlier_files = [path for path in before.ending(*sources.FORMATS) if is_token_file(path)]
    # When the change deletes the file, the news is which of its tokens are still in use.
    if found.why_incomplete and all(path in tree for path in earlier_files):
        path = (run.settings.source or OWN_FILE) if run.settings[Tokens].files else sources.MANIFEST
        raise Unreadable(path, found.why_incomplete, "`git add` it, or correct the path")

    triggers = run.triggers()
    everything = (
        run.checks_everything() or sources.MANIFEST in triggers or any(map(is_token_file, triggers))
    )
    files = sorted(tree if everything else run.names or ())
    source_files = [path for path in files if _is_source(run, path)]
    specs = [
        p
        for p in files
        if (components.is_spec(p) or components.is_metadata(p)) and not run.excluded(p)
    ]
    if not source_files and not specs and not earlier_files:
        return

    catalog = Catalog(tree, found.files, found.prefix)
    if catalog.problems:  # every token of those files would look unknown
        yield from map(unreadable, catalog.problems)
        return
    references = References(
        run.once(Documents), catalog, Catalog(before, earlier_files, found.prefix)
    )
    yield from each(source_files, references.in_source)
    yield from each(specs, lambda path: _in_spec(references, run, path))
    yield from references.in_aliases()
    if run.settings[Options].drift:
        chosen = components.every(run) if everything else components.touched(run)
        yield from each(chosen, lambda component: drift(run.once(Documents), catalog, component))


def _is_source(run: Run, path: str) -> bool:
    is_written = languages.is_source(path) and not languages.has_minified_name(path)
    return is_written and run.tree.is_file(path) and not run.excluded(path)


def _in_spec(references: References, run: Run, path: str) -> Iterator[Finding]:
    # `metadata.json` is a common name, and need not even be JSON.
    if components.is_spec(path) or run.once(Documents).holds(path, rb'"(?:tokens|styles)"'):
        yield from references.in_spec(path)


GATE = Gate(
    id="token-refs",
    summary="Find names of design tokens that do not exist, in source files and in specs.",
    example="token-refs --tokens 'tokens/**/*.json' --prefix ds --drift",
    codes={"unknown-token": "error", "token-drift": "error", "deprecated-token": "warning"},
    check=check,
    options=Options,
    shared=(Tokens,),
    picks_files=True,
)
