"""Links, and paths in backticks, that lead to nothing."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from context_gates.instructions import lookup
from context_gates.instructions.imports import Loaded
from context_gates.instructions.layout import claude_folder, owner
from context_gates.instructions.loading import Instructions
from context_gates.repository.change import Change
from context_gates.text import paths
from context_gates.text.markdown import Span

_NOT_RELATIVE = re.compile(r"[A-Za-z][\w+.-]*:|[/#~?]|www\.|$")
_EXAMPLE_LINKS = frozenset({"url", "link", "path", "href", "file", "target", "todo", "tbd"})

_CODE_PATH = re.compile(r"([\w.@+-]+(?:/[\w.@+-]+)*/?)(?:(?::\d|::|#)\S*)?")
_BUILD_OUTPUT = re.compile(
    r"(?:^|/)(?:node_modules|dist|build|out|target|coverage|generated|tmp|\.git|\.next|\.venv)/"
)
_EXAMPLE_NAME = re.compile(
    r"(?:^|/)(?:(?i:foo|bar|baz|example|my|your)(?![a-z])|[XY]\b)"
    r"|(?:Component|Feature|Module|File|Package)Name"
)
# The line offers the path as an example, as a file to come or as one that must not be.
_NOT_A_CLAIM = re.compile(
    r"\b(?:e\.g|for example|for instance|such as|examples?|if|optional|creates?|created|generates?"
    r"|generated|writes?|written|outputs?|will|would|never|not|no|don't|removed|deleted|former"
    r"|formerly|previously|renamed|moved|instead of|upstream|(?:that|their|other) repo\w*)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?]\s")


class Dead(NamedTuple):
    written: str
    offset: int
    target: str
    likely: str | None  # a spelling that works


def link_path(destination: str) -> str | None:
    """The relative path in a link's destination, if that is what it holds."""
    if _NOT_RELATIVE.match(destination):
        return None
    return unquote(re.split(r"[#?]", destination, maxsplit=1)[0])


def dead_links(model: Instructions, change: Change, file: Loaded) -> Iterator[Dead]:
    tree = model.tree
    for link in model.document(file.real).links:
        written = link_path(link.value)
        if not written:
            continue
        # A link that climbs out of the project, such as `../../issues`, is the forge's business.
        targets = model.targets(file, written)
        if not targets or any(tree.may_exist(each) or tree.ignores(each) for each in targets):
            continue
        is_example = lookup.is_placeholder(written) or written.lower() in _EXAMPLE_LINKS
        if is_example and change.diff.deleted.isdisjoint(targets):  # `[id].tsx` can be real
            continue
        from_root = paths.join("", re.sub(r"^(?:\.\./)+", "", written))
        likely = from_root if from_root and tree.may_exist(from_root) else _moved(model, targets[0])
        spelling = likely and quote(paths.to_git(paths.relative(likely, paths.parent(file.real))))
        yield Dead(link.value, link.start, targets[0], spelling)


def dead_code_paths(model: Instructions, change: Change, file: Loaded) -> Iterator[Dead]:
    document = model.document(file.real)
    link_texts = {link.start + 1 for link in document.links}  # the link itself is judged
    for span in document.code_spans:
        found = _CODE_PATH.fullmatch(span.value)
        if not found or span.start in link_texts or "/" not in found[1].rstrip("/"):
            continue
        written = found[1]
        places = _places(model, file, written)
        if not places or any(map(model.tree.may_exist, places)):
            continue
        was_here = not change.diff.deleted.isdisjoint(places)
        if (was_here or _is_claim(model, file, span, written)) and not any(
            map(model.tree.ignores, places)
        ):
            yield Dead(written, span.start, places[0], _moved(model, places[0]))


def _moved(model: Instructions, path: str) -> str | None:
    return lookup.other_case(model.tree, path) or lookup.namesake(model.tree, path)


def _places(model: Instructions, file: Loaded, written: str) -> list[str]:
    """Prose counts from the file's own folder, or from any above it."""
    folders = dict.fromkeys([*paths.ancestors(file.real), *paths.ancestors(file.path)])
    found = (paths.join(folder, written) for folder in folders)
    return sorted(
        filter(None, found), key=lambda path: paths.parent(path) not in model.tree.folders
    )


def _is_claim(model: Instructions, file: Loaded, span: Span, written: str) -> bool:
    """Whether the text clearly says that this path is in the repository."""
    if not (written.endswith("/") or lookup.has_file_suffix(written)):
        return False
    if lookup.is_placeholder(written) or _BUILD_OUTPUT.search(written):
        return False
    plain = written.removeprefix("./").rstrip("/")
    first = plain.partition("/")[0]
    # `./a.js` and `../a.js` are mostly a module's imports, which count from that module.
    if first == ".." or "/" not in plain or lookup.is_partial(model.tree, plain):
        return False
    if not any(paths.child(home, first) in model.tree.folders for home in _homes(file)):
        return False
    before, after = model.document(file.real).lines.around(span.start)
    sentence = _SENTENCE_END.split(before)[-1] + _SENTENCE_END.split(after)[0]
    prose = re.sub(r"`[^`]*`", " ", sentence)
    return not (_NOT_A_CLAIM.search(prose) or _EXAMPLE_NAME.search(plain))


def _homes(file: Loaded) -> set[str]:
    tool_folders = (owner(file.path, inner) for inner in (".claude", ".cursor"))
    return {"", claude_folder(file.path), *filter(None, tool_folders)}
