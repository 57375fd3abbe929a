"""Every token that sources and specs name is a real one."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, NamedTuple

from context_gates.repository.tree import Tree
from context_gates.settings.loading import OWN_FILE
from context_gates.specs import components
from context_gates.specs.documents import Documents
from context_gates.text import globs
from context_gates.text.errors import Inactive, Unreadable
from context_gates.tokens import sources
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.config import Tokens
from context_gates.tokens.drift import drift
from context_gates.tokens.references import References
from context_gates.tokens.scan import languages, uses
from context_gates.tokens.setup import applies
from context_gates.verdict.findings import Code, Finding, each, unreadable
from context_gates.verdict.gate import Gate, Run


class Options(NamedTuple):
    drift: Annotated[bool, "a spec must list exactly the tokens that its CSS module reads"] = False


def check(run: Run) -> Iterator[Finding]:
    tree = run.tree
    found = sources.find(tree, run.settings[Tokens])
    is_token_file = globs.matcher(found.patterns)
    diff = run.change.diff
    before = diff.before
    earlier_files = sorted(
        p for p in diff.paths - diff.added if p.endswith(sources.FORMATS) and is_token_file(p)
    )
    # When the change deletes the file, the news is which of its tokens are still in use.
    if found.why_incomplete and all(path in tree for path in earlier_files):
        path = (run.settings.source or OWN_FILE) if run.settings[Tokens].files else sources.MANIFEST
        raise Unreadable(path, found.why_incomplete, "`git add` it, or correct the path")

    everything = run.is_affected(_token_files) or (not found.prefix and _loses_a_definition(run))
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
        for problem in catalog.problems:
            yield unreadable(problem)._replace(unjudged=(*source_files, *specs))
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


def _token_files(run: Run) -> list[str]:
    with suppress(Inactive, Unreadable):
        files = sources.find(run.tree, run.settings[Tokens]).files
        return [run.tree.followed(path) for path in (sources.MANIFEST, *files)]
    return []


def _loses_a_definition(run: Run) -> bool:
    """Without a prefix, a property that any source file defines may be read anywhere."""
    diff = run.change.diff

    def defined(tree: Tree) -> set[str]:
        texts = (languages.read_or_empty(tree, p) for p in diff.paths if languages.is_source(p))
        return {name for text in texts for name in uses.defined(text)}

    before = defined(diff.before)
    return bool(before) and not before <= defined(run.tree)


def _is_source(run: Run, path: str) -> bool:
    is_written = languages.is_source(path) and not languages.has_minified_name(path)
    return is_written and run.tree.is_file(path) and not run.excluded(path)


def _in_spec(references: References, run: Run, path: str) -> Iterator[Finding]:
    # `metadata.json` is a common name, and need not even be JSON.
    if components.is_spec(path) or run.once(Documents).holds(path, rb'"(?:tokens|styles)"'):
        yield from references.in_spec(path)


CODES = {
    "unknown-token": Code(
        "error",
        cause="No token has this name",
        mend="Write the name that is offered, or add or restore the token",
        why="A browser drops a declaration with an unknown name without a word.",
    ),
    "deprecated-token": Code(
        "warning",
        cause="The token is `$deprecated`",
        mend="Follow its note",
        why="The token is going to be removed.",
    ),
    "token-drift": Code(
        "error",
        cause="With `--drift`: the tokens that a spec lists differ from those that the "
        "component's `X.module.css` reads",
        mend="Add and remove the paths that are given",
        why="An agent that reads the spec is told of tokens that the component does not use.",
    ),
}

GATE = Gate(
    id="token-refs",
    summary="Find names of design tokens that do not exist, in source files and in specs.",
    example="token-refs --tokens 'tokens/**/*.json' --prefix ds --drift",
    codes=CODES,
    applies=applies,
    check=check,
    options=Options,
    shared=(Tokens,),
    picks_files=True,
)
