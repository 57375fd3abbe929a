"""Finds signs that a file cannot reach a token, as when it does not load the token's file."""

import re
from functools import cached_property

from context_gates.engine.project import Project
from context_gates.gates.raw_colors.palette import TokenMatch
from context_gates.gates.raw_colors.precedents import Precedents
from context_gates.gates.raw_colors.sites import Site
from context_gates.gates.raw_colors.surroundings import Surroundings, sass_module_name
from context_gates.text import paths
from context_gates.tokens import imports
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.definition import SCHEMES
from context_gates.tokens.scan import languages, uses
from context_gates.tokens.scan.blocks import find_condition_words

_HREF = r"\bhref=[^>]*"
#: `$a` or `@a`, but not `theme.$a`.
_BARE_VARIABLE = r"(?<![\w.])[$@][\w-]+"
#: The `a, { b }` of `import a, { b } from "c"`.
_IMPORTED_NAMES = r"\bimport\s([\w\s,{}*$]+)"


class Reach:
    """Tells which tokens one file can reach."""

    def __init__(
        self, project: Project, catalog: Catalog, precedents: Precedents, surroundings: Surroundings
    ) -> None:
        self._project = project
        self._catalog = catalog
        self._precedents = precedents
        self._surroundings = surroundings

    def explain_out_of_reach(self, match: TokenMatch, site: Site) -> str | None:
        """Return a sentence that says why this file may not reach a token, or None."""
        if site.utility:
            return None  # Tailwind brings the token to any file that it builds
        if match.definition.file_format == "tailwind":
            if site.in_tailwind_class or self._is_built_by_tailwind:
                return None
            return "the token needs theme(), and Tailwind may not build this style sheet"
        if match.name.startswith("--") and self._seems_not_to_load_tokens:
            return "this file does not seem to load the tokens"
        if scope := self._find_missed_scope(match, site):
            return f"the token is set only inside {scope}"
        if self._lacks_import(match):
            return f"this file would first have to import it from {match.definition.file}"
        if folder := self._find_folder_not_using_sheet(match):
            return f"nothing in {folder}/ uses {match.definition.file}, so it may not load that"
        if self._folder_without_tokens:
            return f"nothing in {self._folder_without_tokens}/ has tokens, so it may not load them"
        return None

    def _find_folder_not_using_sheet(self, match: TokenMatch) -> str | None:
        """Return the folder around this file that seems not to load a token's sheet, or None.

        For themes/flat/a.css and a token from themes/night/vars.css, that is "themes/flat", unless
        some file in there already reads a token from that sheet.
        """
        sheet = match.definition.file
        if not match.name.startswith("--") or match.definition.file_format != "css":
            return None
        if not self._precedents.uses_by_name:
            return None  # no code uses a token yet, so that shows nothing
        folders = paths.folders_down_to(paths.parent(self._surroundings.path))
        folders_without_sheet = [folder for folder in folders if not paths.is_within(sheet, folder)]
        if not folders_without_sheet:
            return None
        outermost = folders_without_sheet[0]
        if self._precedents.has_use_of_sheet(outermost, sheet):
            return None
        return outermost

    def _lacks_import(self, match: TokenMatch) -> bool:
        """Return whether pasting a Sass, Less or script token would break this file's build.

        A new file is still getting its imports. So are the style sheets of a project that uses no
        token yet.
        """
        if self._catalog.has_css_name(match.name) or self._is_new_file:
            return False
        if match.name.startswith(("$", "@")):
            is_in_reach = match.definition.file in self._sheets_in_reach
            return bool(self._precedents.uses_by_name) and not is_in_reach
        exported_name, _, _ = match.definition.path.partition(".")
        return exported_name not in self._imported_names

    @cached_property
    def _sheets_in_reach(self) -> set[str]:
        """The token files that this file imports, or from which it already reads a variable."""
        text = uses.strip_comments(self._surroundings.text)
        modules = {sass_module_name(url) for url in imports.list_written_imports(text)}
        sheets = {path for path in self._catalog.files if sass_module_name(path) in modules}
        for name in set(re.findall(_BARE_VARIABLE, text)) - self._surroundings.defined_names:
            sheets.update(definition.file for definition in self._catalog.by_name.get(name, ()))
        return sheets

    @cached_property
    def _imported_names(self) -> set[str]:
        """The names that this script imports."""
        clauses = " ".join(re.findall(_IMPORTED_NAMES, self._surroundings.text))
        return set(re.findall(r"[\w$]+", clauses))

    def _find_missed_scope(self, match: TokenMatch, site: Site) -> str | None:
        """Return the class to which a token is confined, if the literal may be outside it.

        `.editor { --ink: #111 }` confines `--ink` to ".editor". The literal is taken to be inside
        if its selector has that class, or if its file is new or already reads a token with `var()`.
        """
        conditions = match.definition.conditions
        if not match.name.startswith("--") or not conditions:
            return None
        scope = conditions[0]
        is_theme = not find_condition_words(scope).isdisjoint(SCHEMES)
        if is_theme or not scope.startswith("."):
            return None
        if all(scope in selector for selector in site.selectors):
            return None
        uses_in_file = self._precedents.list_uses_in_file(self._surroundings.path)
        if self._is_new_file or any(use.name.startswith("--") for use in uses_in_file):
            return None
        return scope

    @cached_property
    def _folder_without_tokens(self) -> str | None:
        """A folder around this file that is separate from the code that uses tokens, or None."""
        return self._precedents.find_folder_without_tokens(self._surroundings.path)

    @cached_property
    def _is_built_by_tailwind(self) -> bool:
        """True if Tailwind can be trusted to replace a `theme()` in this file's CSS.

        It does not look into scripts. A sheet is trusted if it is new, or has Tailwind's syntax,
        such as `@apply`. Any other sheet may be served just as it is, unless no sheet at all has
        that syntax, in which case its absence says nothing.
        """
        if paths.suffix(self._surroundings.path) in languages.SCRIPTS:
            return False
        if self._is_new_file or self._surroundings.has_tailwind_syntax:
            return True
        return not self._precedents.has_tailwind_sheet

    @cached_property
    def _is_new_file(self) -> bool:
        """True if the change adds this file. Then it means nothing that it has no token yet."""
        return self._project.change.diff.origin(self._surroundings.path) is None

    @cached_property
    def _seems_not_to_load_tokens(self) -> bool:
        """True if `var()` would probably find no token in this file.

        All of these must hold:
        - The file is a whole HTML page, or sets many variables of its own in a `:root`.
        - It neither links to a token file nor imports one.
        - It uses no token yet, apart from names that it sets itself.
        """
        text = self._surroundings.text
        if not self._surroundings.may_stand_alone:
            return False
        links_and_imports = " ".join(
            [*re.findall(_HREF, text), *imports.list_written_imports(text)]
        )
        if any(paths.name(path) in links_and_imports for path in self._catalog.files):
            return False
        used_but_not_set = set(uses.VAR_CALL.findall(text)) - self._surroundings.defined_names
        return not any(name in self._catalog for name in used_but_not_set)
