"""Holds back a token that goes against the way in which a file or a project uses its tokens.

A project that has hardly begun to use tokens has no habits yet, so there nothing is held back.
"""

from collections import Counter
from functools import cached_property

from context_gates.engine.project import Project
from context_gates.gates.raw_colors.meanings import Meanings
from context_gates.gates.raw_colors.palette import TokenMatch
from context_gates.gates.raw_colors.precedents import Precedents
from context_gates.gates.raw_colors.purpose import PLAIN_BLACK_OR_WHITE, Purpose
from context_gates.gates.raw_colors.quick_search import POSSIBLE_COLOR
from context_gates.gates.raw_colors.sites import Site
from context_gates.gates.raw_colors.surroundings import list_words
from context_gates.text import paths
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.roles import Role
from context_gates.tokens.scan import languages
from context_gates.tokens.scan.uses import strip_comments

#: A folder shows habits if its code has this many uses of tokens.
_MIN_USES_OF_FOLDER = 10
#: One use may be a slip. Two show that a token works there, and is meant to be used.
_MIN_USES_OF_TOKEN = 2


class Habits:
    """Compares tokens with the habits of one file, and of the project around it."""

    def __init__(
        self,
        project: Project,
        path: str,
        catalog: Catalog,
        precedents: Precedents,
        meanings: Meanings,
    ) -> None:
        self._project = project
        self._path = path
        self._catalog = catalog
        self._precedents = precedents
        self._meanings = meanings

    def find_objection(self, match: TokenMatch, site: Site, purpose: Purpose) -> str | None:
        """Return a sentence that says how using a token here would break a habit, or None."""
        if not self._has_habits:
            return None
        if self._has_never_used_sheet(match, site):
            return f"this file uses nothing from {match.definition.file}, so it may not load that"
        if self._precedents.may_change_with_theme(match) and self._has_mostly_literals:
            return "the token changes with the theme, and most colours of this file do not"
        if self._uses_nearby[match.name] < _MIN_USES_OF_TOKEN:
            return "the code near this file hardly ever uses the token"
        is_opaque = purpose.color.alpha == 1
        if is_opaque and match.is_black_or_white and not match.is_named_black_or_white:
            return PLAIN_BLACK_OR_WHITE
        if "dark" in purpose.nearby_words and self._is_grey_for_light_code(match):
            return "this code seems to be for a dark theme, and the token has no dark value"
        return None

    def find_more_used(
        self, match: TokenMatch, others: list[TokenMatch], role: Role | None
    ) -> TokenMatch | None:
        """Return one of `others` that the whole project uses in this role more often than `match`.

        Return None if `match` is from the palette, as `--blue-500` is, since it claims no purpose.
        """
        if not self._has_habits or self._meanings.look_up(match.name).is_palette:
            return None
        for other in others:
            if self._count_uses(other, role) > self._count_uses(match, role):
                return other
        return None

    def _is_grey_for_light_code(self, match: TokenMatch) -> bool:
        """Return whether a token is a grey with a purpose, such as `--text`, and no dark version.

        A token that changes with the theme has a dark version, and `$text-dark` is one.
        """
        if not match.is_grey or self._meanings.look_up(match.name).is_palette:
            return False
        return not match.changes_with_theme and "dark" not in list_words(match.name)

    def _count_uses(self, match: TokenMatch, role: Role | None) -> int:
        """Return how often the project gives a token this role."""
        uses = self._precedents.uses_by_name.get(match.name, [])
        return len([use for use in uses if use.role == role])

    def _has_never_used_sheet(self, match: TokenMatch, site: Site) -> bool:
        """Return whether this file had colours before, and reads nothing from a token's file.

        Such a file may be a copy of a library, or belong to a page that does not load the tokens.
        There `var()` fails in silence. For other kinds of token, see reach.py.
        """
        is_written_as_var = self._catalog.has_css_name(match.name) and not site.utility
        if not is_written_as_var or self._old_literal_count == 0:
            return False
        if match.definition.file_format == "css":
            return match.definition.file not in self._token_files_in_use
        # JSON files are usually built into one sheet, so the use of any token shows that it loads.
        return not self._token_files_in_use

    @cached_property
    def _token_files_in_use(self) -> set[str]:
        """The token files from which this file reads a token, directly or through an alias."""
        names = {use.name for use in self._precedents.list_uses_in_file(self._path)}
        return {definition.file for definition in self._catalog.reachable_definitions(names)}

    @cached_property
    def _has_mostly_literals(self) -> bool:
        """True if this file has more old colour literals than uses of tokens.

        New literals do not count, since they are the ones that we advise on.
        """
        uses = self._precedents.list_uses_in_file(self._path)
        return self._old_literal_count > len(uses)

    @cached_property
    def _old_literal_count(self) -> int:
        """About how many colour literals this file had before the change."""
        diff = self._project.change.diff
        old_text = languages.read_or_empty(diff.before, diff.origin(self._path))
        return len(POSSIBLE_COLOR.findall(strip_comments(old_text)))

    @property
    def _has_habits(self) -> bool:
        """True if some folder around this file uses tokens often enough to show habits."""
        return bool(self._uses_nearby)

    @cached_property
    def _uses_nearby(self) -> Counter[str]:
        """How often the code near this file uses each token. It is empty if there are no habits.

        For src/ui/card/a.css that is the code in src/ui, as a component often has a folder to
        itself. If that has too few uses to show habits, it is the code in src, and so on.
        """
        folders = list(paths.ancestors(self._path))
        if len(folders) > 1:
            del folders[0]  # its own folder
        for folder in folders:
            counts = self._precedents.count_uses_in_folder(folder)
            if counts.total() >= _MIN_USES_OF_FOLDER:
                return counts
        return Counter()
