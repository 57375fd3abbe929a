"""Which colour literals a change really adds, as against those that it only moves."""

from collections import Counter
from functools import cached_property
from typing import TypeVar

from context_gates.repository.change import Diff
from context_gates.repository.tree import Tree
from context_gates.text.lines import Lines
from context_gates.tokens.scan import languages, literals
from context_gates.tokens.scan.literals import Literal

#: A literal together with the text of its line, white space aside.
Placed = tuple[str, str]

_T = TypeVar("_T")


def new_bytes(text: str, old: str) -> int:
    """The size of the lines that the old text does not have."""
    spare = Counter(line.strip() for line in old.split("\n"))
    lines = text.splitlines(keepends=True)
    return sum(len(line.encode()) for line in lines if not _take(spare, line.strip()))


def unmatched(found: list[Literal], text: str, old: list[Literal], old_text: str) -> list[Literal]:
    """The literals beyond the old text's count of each. Unchanged lines claim theirs first."""
    places = Counter(_placed(old, old_text))
    spare = Counter(literal.key for literal in old)
    edited = []
    for literal, place in zip(found, _placed(found, text), strict=True):
        if _take(places, place):
            spare[literal.key] -= 1
        else:
            edited.append(literal)
    return [literal for literal in edited if not _take(spare, literal.key)]


class Novelty:
    def __init__(self, tree: Tree, diff: Diff) -> None:
        self._tree = tree
        self._diff = diff

    def old_text(self, path: str, text: str) -> str:
        diff = self._diff
        return (
            languages.read_or_empty(diff.before, diff.origin(path)) if path in diff.paths else text
        )

    def added(self, path: str, text: str, found: list[Literal]) -> list[Literal]:
        old_text = self.old_text(path, text)
        fresh = unmatched(found, text, literals.find(path, old_text), old_text)
        if len(self._diff.paths) == 1:
            return fresh
        moves = zip(fresh, _placed(fresh, text), strict=True)
        return [literal for literal, place in moves if not _take(self._departed, place)]

    @cached_property
    def _departed(self) -> Counter[Placed]:
        """What the change takes out of files. The same line in another file has only moved."""
        diff = self._diff
        successors = {diff.origin(path): path for path in diff.paths - diff.deleted}
        departed: Counter[Placed] = Counter()
        for path in filter(languages.is_source, diff.before):
            old_text = languages.read_or_empty(diff.before, path)
            if old := literals.find(path, old_text):
                text = languages.read_or_empty(self._tree, successors.get(path))
                gone = unmatched(old, old_text, literals.find(path, text), text)
                departed.update(_placed(gone, old_text))
        return departed


def _placed(found: list[Literal], text: str) -> list[Placed]:
    lines = Lines(text)
    return [(each.key, "".join("".join(lines.around(each.offset)).split())) for each in found]


def _take(counts: Counter[_T], key: _T) -> bool:
    counts[key] -= 1
    return counts[key] >= 0
