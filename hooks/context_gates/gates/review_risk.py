"""Which components in a change need a deep review."""

from collections.abc import Iterator

from context_gates.specs import components, risk
from context_gates.specs.components import Component
from context_gates.specs.config import Components
from context_gates.specs.documents import Documents
from context_gates.specs.setup import has_components as applies
from context_gates.text import paths
from context_gates.text.words import listing
from context_gates.verdict.findings import Code, Finding, each
from context_gates.verdict.gate import Gate, Run


def check(run: Run) -> Iterator[Finding]:
    touched = components.touched(run)
    changed = run.change.diff.paths
    # When the settings change, every component is checked, but not every one needs a review.
    is_commit = run.under_runner and run.names is None and changed
    in_change = components.touched(run._replace(names=changed)) if is_commit else touched
    yield from each(in_change, lambda component: _verdict(run, component))
    yield from each(touched, lambda component: _a11y_test(run, component))


def _verdict(run: Run, component: Component) -> Iterator[Finding]:
    changed = tuple(p for p in run.change.diff.paths if paths.is_within(p, component.folder))
    for path in component.documents[:1]:
        if reasons := risk.reasons(run.once(Documents), component):
            message = f"{component.name} is interactive: {listing(reasons)}"
            hint = "give it a deep, adversarial review: keyboard, focus and screen reader"
            yield Finding("interactive", path, message, hint, related=changed)
        else:
            message = f"{component.name} is display: no interactive type, role or key"
            yield Finding("display", path, message, "an ordinary review is enough", related=changed)


def _a11y_test(run: Run, component: Component) -> Iterator[Finding]:
    pattern = run.settings.at(component.folder)[Components].a11y_test
    if not pattern or run.tree.file(test := component.path(pattern)):
        return
    if reasons := risk.reasons(run.once(Documents), component):
        message = f"{component.name} is interactive ({reasons[0]}), but {test} does not exist"
        hint = "write the accessibility test and `git add` it"
        yield Finding("missing-a11y-test", component.documents[0], message, hint)


CODES = {
    "interactive": Code(
        "note",
        cause="The component has an interactive type, role or key",
        mend="Review keyboard, focus and screen reader use",
        why="Keyboard and focus faults are the ones that an ordinary review misses.",
    ),
    "display": Code(
        "note",
        cause="It has none of them",
        mend="An ordinary review is enough",
        why="It says that a deep review can be spared.",
    ),
    "missing-a11y-test": Code(
        "error",
        cause="`a11y-test` is set, and an interactive component lacks that file",
        mend="Write the test",
        why="Keyboard and focus behaviour breaks unseen unless a test holds it.",
    ),
}

GATE = Gate(
    id="review-risk",
    summary="Tell which components in a change are interactive, and so need a deep review.",
    example="review-risk --a11y-test '{name}.a11y.test.tsx' src/components/Button",
    codes=CODES,
    applies=applies,
    check=check,
    shared=(Components,),
    picks_files=True,
)
