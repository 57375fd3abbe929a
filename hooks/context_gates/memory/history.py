"""Which entries of a log a change has dropped."""

from collections import Counter
from collections.abc import Iterator

from context_gates.memory.entries import Entry


def dropped(before: list[Entry], after: list[Entry], known: set[str]) -> Iterator[Entry]:
    """The entries of `before` that `after` lacks. `known` are the texts of all earlier entries.

    Each entry with a new text may stand for one that is gone: as its rewording, if it has the
    same tag, or as the same words with a tag put in front.
    """
    kept = {entry.text for entry in after}
    fresh = [entry for entry in after if entry.text not in known]
    rewordings = Counter(entry.tag for entry in fresh if entry.tag)
    newly_tagged = {entry.body for entry in fresh}
    for entry in {entry.text: entry for entry in before}.values():
        if entry.text in kept or (entry.tag is None and entry.text in newly_tagged):
            continue
        if entry.tag and rewordings[entry.tag]:
            rewordings[entry.tag] -= 1
        else:
            yield entry
