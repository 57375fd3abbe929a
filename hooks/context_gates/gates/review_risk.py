"""Which components in a change need a deep review."""

from collections.abc import Iterator

from context_gates.specs import components, risk
from context_gates.specs.components import Component
from context_gates.specs.config import Components
from context_gates.specs.documents import Documents
from context_gates.text.words import listing
from context_gates.verdict.findings import Finding, each
from context_gates.verdict.gate import Gate, Run


def check(run: Run) -> Iterator[Finding]:
    touched = components.touched(run)
    yield from each(touched, lambda component: _verdict(run, component))
    if run.settings[Components].a11y_test:
        tested = components.every(run) if run.checks_everything() else touched
        yield from each(tested, lambda component: _a11y_test(run, component))


def _verdict(run: Run, component: Component) -> Iterator[Finding]:
    for path in component.documents[:1]:
        if reasons := risk.reasons(run.once(Documents), component):
            message = f"{component.name} is interactive: {listing(reasons)}"
            hint = "give it a deep, adversarial review: keyboard, focus and screen reader"
            yield Finding("interactive", path, message, hint)
        else:
            message = f"{component.name} is display: no interactive type, role or key"
            yield Finding("display", path, message, "an ordinary review is enough")


def _a11y_test(run: Run, component: Component) -> Iterator[Finding]:
    test = component.path(run.settings[Components].a11y_test)
    if not run.tree.file(test) and (reasons := risk.reasons(run.once(Documents), component)):
        message = f"{component.name} is interactive ({reasons[0]}), but {test} does not exist"
        hint = "write the accessibility test and `git add` it"
        yield Finding("missing-a11y-test", component.documents[0], message, hint)


GATE = Gate(
    id="review-risk",
    summary="Tell which components in a change are interactive, and so need a deep review.",
    example="review-risk --a11y-test '{name}.a11y.test.tsx' src/components/Button",
    codes={"missing-a11y-test": "error", "interactive": "note", "display": "note"},
    check=check,
    shared=(Components,),
    picks_files=True,
)
