"""Links, and paths in backticks, that lead to nothing."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from context_gates.instructions import lookup
from context_gates.instructions.imports import Loaded
from context_gates.instructions.layout import home
from context_gates.instructions.loading import Instructions
from context_gates.repository.change import Change
from context_gates.text import paths
from context_gates.text.markdown import Span
from context_gates.verdict.findings import Finding

_NOT_RELATIVE = re.compile(r"[A-Za-z][\w+.-]*:|[/#~?]|www\.|$")
_CURSOR = "mdc:"
_EXAMPLE_LINK = (
    r"(?i)path|href|file(?:name|path)?|target|todo|tbd"
    r"|(?:[\w-]*[-_])?(?:url|(?:perma)?link)(?:[-_][\w-]*)?"
)
_EXAMPLE_FOLLOWS = r"(?i)\b(?:example\W*:|e\.g\.|for example)\W*$"

_STEP = r"(?:\([\w.-]+\)|[\w.@+\[\]-]+)"  # web frameworks have folders such as (shop) and [id]
_CODE_PATH = re.compile(rf"({_STEP}(?:/{_STEP})*/?)(?:(?::\d|::|#)\S*)?")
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
_USUAL = ("src", "lib", "app", "apps", "packages", "docs", "scripts", "test", "tests", "tools")
_MAP_REACH = 2_000
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?]\s")


def link_path(destination: str) -> str | None:
    """The relative path in a link's destination, if that is what it holds."""
    if _NOT_RELATIVE.match(destination):
        return None
    return unquote(re.split(r"[#?]", destination, maxsplit=1)[0])


def links(model: Instructions, change: Change, file: Loaded) -> Iterator[Finding]:
    tree, document = model.tree, model.document(file.real)
    for link in document.links:
        scheme = _CURSOR * link.value.startswith(_CURSOR)
        written = link_path(link.value.removeprefix(scheme))
        if not written:
            continue
        base = home(file.path) if scheme else paths.parent(file.real)
        targets = _from_workspace(model, file, written) if scheme else model.targets(file, written)
        # A link that climbs out of the project, such as `../../issues`, is the forge's business.
        if not targets or any(map(tree.may_exist, targets)) or any(map(tree.ignores, targets)):
            continue
        from_root = paths.join("", re.sub(r"^(?:\.\./)+", "", written))
        likely = from_root if from_root and tree.may_exist(from_root) else _moved(model, targets[0])
        is_offered = not likely and re.search(
            _EXAMPLE_FOLLOWS, document.lines.around(link.start, 30)[0]
        )
        is_example = (
            is_offered
            or lookup.is_placeholder(tree, written)
            or re.fullmatch(_EXAMPLE_LINK, written)
        )
        if (is_example or document.meant_as_code[link.start]) and not _was_here(change, targets):
            continue
        hint = "correct the link, or remove it"
        if likely:
            hint = f"did you mean {scheme}{quote(paths.to_git(paths.relative(likely, base)))}?"
        message = f"the link to {link.value} is dead: {targets[0]} does not exist"
        yield model.finding("dead-link", file, link.start, targets[0], message, hint)


def _from_workspace(model: Instructions, file: Loaded, written: str) -> list[str]:
    """Cursor counts from the folder that is open, which may be the one above the project."""
    own = paths.join(home(file.path), written)
    others = (paths.join("", written), paths.join("", written.partition("/")[2]))
    return [own, *filter(None, others), *model.targets(file, written)] if own else []


def _was_here(change: Change, places: list[str]) -> bool:
    diff = change.diff
    return bool(diff.deleted) and any(p in diff.deleted or p in diff.before.folders for p in places)


def in_backticks(model: Instructions, change: Change, file: Loaded) -> Iterator[Finding]:
    tree, document = model.tree, model.document(file.real)
    link_texts = {link.start + 1 for link in document.links}  # the link itself is judged
    for span in document.code_spans:
        found = "/" in span.value and _CODE_PATH.fullmatch(span.value)
        if not found or span.start in link_texts or "/" not in found[1]:
            continue
        written = found[1]
        places = _places(model, file, written)
        if not places or any(map(tree.may_exist, places)):
            continue
        is_meant = _was_here(change, places) or _is_claim(model, file, span, written)
        if is_meant and not any(map(tree.ignores, places)):
            likely = _moved(model, places[0])
            hint = f"did you mean {likely}?" if likely else "correct the path, or remove it"
            message = f"`{written}` is not in the repository"
            yield model.finding("dead-path", file, span.start, written, message, hint)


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
    if lookup.is_placeholder(model.tree, written) or _BUILD_OUTPUT.search(written):
        return False
    plain = written.removeprefix("./").rstrip("/")
    first = plain.partition("/")[0]
    # `./a.js` and `../a.js` are mostly a module's imports, which count from that module.
    if first == ".." or lookup.is_partial(model.tree, plain):
        return False
    starts_here = any(paths.child(each, first) in model.tree.folders for each in _homes(file))
    if not (starts_here or _start_is_gone(model, file, span, written)):
        return False
    document = model.document(file.real)
    if document.meant_as_code[span.start]:
        return False
    before, after = document.lines.around(span.start)
    sentence = _SENTENCE_END.split(before)[-1] + _SENTENCE_END.split(after)[0]
    prose = re.sub(r"`[^`]*`", " ", sentence)
    return not (_NOT_A_CLAIM.search(prose) or _EXAMPLE_NAME.search(plain))


def _start_is_gone(model: Instructions, file: Loaded, span: Span, written: str) -> bool:
    """As against a path that starts at a host, in a package or in somebody's home."""
    first, *rest = written.rstrip("/").split("/")
    if not re.fullmatch(r"[\w-]+", first):
        return False
    is_telling = len(rest) > 1 or (
        rest and (first in _USUAL or lookup.namesake(model.tree, written))
    )
    return bool(is_telling) or _is_in_a_map(model, file, span)


def _is_in_a_map(model: Instructions, file: Loaded, span: Span) -> bool:
    """Whether the path leads an item in a list, and another item is led by one that exists."""
    document = model.document(file.real)
    lead = document.lines.around(span.start)[0]
    if not re.fullmatch(r" *[-*+|] +\**", lead):
        return False
    above = document.text[max(span.start - _MAP_REACH, 0) : span.start].replace("\r", "")
    below = document.text[span.start : span.start + _MAP_REACH].replace("\r", "")
    block = above.rpartition("\n\n")[2] + below.partition("\n\n")[0]
    leaders = re.findall(rf"(?m)^{re.escape(lead)}`(\w[^`]*/[^`]*)`", block)
    return any(model.tree.may_exist(paths.child(h, each)) for h in _homes(file) for each in leaders)


def _homes(file: Loaded) -> set[str]:
    return {"", home(file.path)}
