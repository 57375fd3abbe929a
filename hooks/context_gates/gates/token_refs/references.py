"""Checks the token names that source files, specs and other tokens use."""

from collections.abc import Iterator

from context_gates.engine.findings import Finding
from context_gates.engine.project import MARKED_GENERATED, Project
from context_gates.gates.token_refs.private import PrivateTokens
from context_gates.gates.token_refs.unknown_names import UnknownNameChecker
from context_gates.gates.token_refs.wrong_forms import WrongFormFinder
from context_gates.specs.components import Component
from context_gates.specs.documents import Documents
from context_gates.text import globs
from context_gates.text.lines import Lines
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.guesses import TokenGuesser, unknown_token
from context_gates.tokens.scan import languages, uses


class ReferenceChecker:
    """Checks files against the tokens of one scope."""

    def __init__(self, project: Project, catalog: Catalog) -> None:
        self._project = project
        self._catalog = catalog
        #: Finds uses such as `hsl(var(--a))` where the token is already a whole colour.
        self._wrong_form_finder = WrongFormFinder(catalog)
        #: Finds the token that a misspelled name was meant to be.
        self._guesser = TokenGuesser(catalog)
        self._unknown_name_checker = UnknownNameChecker(project, catalog, self._guesser)
        self._private_tokens = PrivateTokens(catalog)

    def check_source(self, path: str, external: tuple[str, ...]) -> Iterator[Finding]:
        """Check each `var(--name)` in a source file.

        Report names that are unknown, private or deprecated, and tokens used in the wrong form,
        such as a whole colour inside `hsl()`. `external` holds globs for the properties that are
        set at run time, whose names are not checked. A generated file is skipped.
        """
        text = languages.read(self._project.tree, path)
        is_token_file = path in self._catalog.files

        # Take a quick look first. Most files have nothing to report, and need no parsing.
        is_external = globs.matcher(external)
        names_to_check = set()
        for name in set(uses.VAR_CALL.findall(text)):
            if self._may_be_wrong(name, path) and not is_external(name):
                names_to_check.add(name)
        wrong_forms = self._wrong_form_finder.find(text)
        if not names_to_check and not wrong_forms:
            return
        if self._project.tree.is_generated(path):
            self._project.skip([path], MARKED_GENERATED)
            return

        # A property that the file defines itself is not a reference to a token of that name.
        defined_here = uses.find_defined_names(text)
        lines = Lines(text)
        for name, offset in uses.find_used_names(path, text):
            place = lines.place(offset)
            refers_to_token = is_token_file or name not in defined_here
            if offset in wrong_forms and refers_to_token:
                message, hint = wrong_forms[offset]
                yield Finding("bad-token-value", path, message, hint, *place, keys=(name,))
            if name not in names_to_check or name in defined_here:
                continue
            if name in self._catalog:
                yield from self._check_token(path, name, name, place)
            else:
                has_fallback = uses.has_fallback(text, offset + len(name))
                yield from self._unknown_name_checker.check(
                    path, name, place, has_fallback=has_fallback
                )

    def check_spec(self, path: str) -> Iterator[Finding]:
        """Report the unknown, private and deprecated tokens that a spec names."""
        from context_gates.gates.token_refs import spec_paths  # few commits touch a spec

        spec = self._project.cached(Documents).read(path)
        for written, pointer in spec_paths.find_token_mentions(spec.value, self._catalog):
            name = self._catalog.find_name(written)
            if name:
                if self._is_restricted(name):
                    yield from self._check_token(path, written, name, spec.place(pointer))
                continue
            # A dotted path can only mean a token. A CSS name may be some other property.
            is_css_name = written.startswith("--")
            if not is_css_name or self._unknown_name_checker.is_wrong_in_a_spec(written):
                yield unknown_token(path, written, spec.place(pointer), self._guesser)

    def report_imported_names(self) -> Iterator[Finding]:
        """Report the names, in the files checked so far, that an imported package may define."""
        return self._unknown_name_checker.imported_names.report()

    def check_token_files(self) -> list[Finding]:
        """Check the aliases, values and layers in the token files.

        Findings in an installed package are left out, because the team cannot fix them.
        """
        # Imported late, because few commits touch tokens.
        from context_gates.gates.token_refs import aliases, layers, values

        findings = [
            *aliases.check_targets(self._catalog, self._guesser),
            *aliases.check_cycles(self._catalog),
            *values.check_colors(self._catalog),
            *layers.check_literals_and_aliases(self._catalog),
            *layers.check_variants(self._catalog),
        ]
        return [finding for finding in findings if self._project.tree.real_file(finding.path)]

    def check_drift(self, component: Component) -> Iterator[Finding]:
        """Report a spec that lists other tokens than its component reads."""
        from context_gates.gates.token_refs import drift  # it is off by default

        return drift.check_component(self._project.cached(Documents), self._catalog, component)

    def _may_be_wrong(self, name: str, path: str) -> bool:
        """Return whether `var(name)` in this file could get a finding. This is a quick test."""
        if name in self._catalog:
            return self._is_restricted(name)
        if path in self._catalog.files or not self._catalog.prefix:
            return True
        # With a prefix, other names in an ordinary source file are not our business.
        return self._unknown_name_checker.has_prefix_or_was_token(name)

    def _is_restricted(self, name: str) -> bool:
        """Return whether a token is deprecated or private."""
        is_deprecated = self._catalog.deprecation_note(name) is not None
        return is_deprecated or self._catalog.private_layer(name) is not None

    def _check_token(
        self, path: str, written: str, name: str, place: tuple[int, int]
    ) -> list[Finding]:
        """Report one use of a token, if the token is private or deprecated.

        `name` is the token's name in the catalog. `written` is how the file at `path` spells it,
        and `place` is the line and column there. Token files may use private tokens. A use that is
        reported as private is not also reported as deprecated.
        """
        if path not in self._catalog.files:
            findings = self._private_tokens.check(path, written, name, place)
            if findings:
                return findings
        note = self._catalog.deprecation_note(name)
        if note is None:
            return []
        message = f"{written} is deprecated"
        if note:
            message += f": {note}"
        hint = "use its replacement before it is removed"
        return [Finding("deprecated-token", path, message, hint, *place, keys=(written,))]
