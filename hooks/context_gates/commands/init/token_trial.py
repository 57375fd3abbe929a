"""Tests the guess at a project's token files, by running token-refs with it.

A wrong guess shows as names that are not tokens. If another file defines them, it is added. If many
are still unknown, the settings are written commented out, with the reason.
"""

import textwrap
from collections.abc import Container
from typing import NamedTuple

from context_gates import gates
from context_gates.commands.init import token_exceptions
from context_gates.engine.findings import Finding
from context_gates.engine.gate import Setup
from context_gates.engine.project import Paths, Project
from context_gates.settings.model import Settings, SettingsLayer
from context_gates.text import paths
from context_gates.text.words import count, join_words
from context_gates.tokens import discovery, scopes, setup
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.config import Tokens
from context_gates.tokens.discovery import files, reach
from context_gates.tokens.discovery.files import TokenFileFinder
from context_gates.tokens.scan import languages
from context_gates.tokens.setup import GuessedScope, Proposal
from context_gates.tokens.sources import TokenScope

_TOKEN_HOOKS = ("token-refs", "token-contrast", "raw-colors")
#: How many times files are added to a guess. An added file may refer to yet another one.
_MAX_ROUNDS = 4
#: Errors for up to this many names are taken for the project's own mistakes. More mean a bad guess.
_MAX_ERROR_NAMES = 8
#: The limit for errors and warnings together. It is higher, since a library may set a name at run
#: time, which gives a warning.
_MAX_MISSING_NAMES = 50
_MAX_NAMES_LISTED = 3


class _Trial(NamedTuple):
    """A guess, and what token-refs says with it."""

    guess: GuessedScope
    #: The names that the project uses and token-refs reports as errors, as they are written.
    error_names: list[str]
    #: All the names that the guessed files lack: `error_names`, and those that get only a warning.
    missing_names: set[str]
    #: What is wrong with the token files that cannot be read.
    problems: list[str]
    #: The tests, examples and built files that get errors. Their names are not in the lists above.
    failing_foreign_parts: set[str]


def try_guesses_and_list_rejected(project: Project, skipped_hooks: Container[str]) -> list[Setup]:
    """Guess the project's token files, test each guess, and return settings for those that fail.

    Those settings are commented out, below the reason. The guesses that pass go to
    `setup.store_proposal`.

    Nothing is guessed if all token hooks are skipped, or if the project already has settings or a
    token manifest.
    """
    if all(hook_id in skipped_hooks for hook_id in _TOKEN_HOOKS):
        return []
    if project.settings.source or setup.list_configured_scopes(project):
        return []
    guesses = discovery.guess_scopes(project.cached(TokenFileFinder))
    passed, failed = _try_each(project, guesses, guesses)
    if failed:
        # A failed guess is commented out, so its folders get no tokens. A token file in there is
        # then checked with the tokens of the other folders that list it, so try those again.
        updated = _update_guesses(guesses, passed)
        passed, also_failed = _try_each(project, [trial.guess for trial in passed], updated)
        failed += also_failed
    setup.store_proposal(project, _make_proposal(project, passed, failed, skipped_hooks))
    return [_comment_out(trial) for trial in failed]


def _try_each(
    project: Project, to_try: list[GuessedScope], all_guesses: list[GuessedScope]
) -> tuple[list[_Trial], list[_Trial]]:
    """Try and improve each guess. Return the trials that pass, and those that fail."""
    passed = []
    failed = []
    for guess in to_try:
        trial = _improve_guess(project, guess, all_guesses)
        if _describe_doubt(trial):
            failed.append(trial)
        else:
            passed.append(trial)
    return passed, failed


def _update_guesses(guesses: list[GuessedScope], passed: list[_Trial]) -> list[GuessedScope]:
    """Return the guesses as the trials have improved them. One that failed gets no token files."""
    scopes_by_folders = {trial.guess.folders: trial.guess.scope for trial in passed}
    no_tokens = TokenScope(patterns=(), files=())
    return [
        guess._replace(scope=scopes_by_folders.get(guess.folders, no_tokens)) for guess in guesses
    ]


def _make_proposal(
    project: Project, passed: list[_Trial], failed: list[_Trial], skipped_hooks: Container[str]
) -> Proposal:
    """Return the settings for the guesses that passed, with the exceptions that they need."""
    tables = [setup.format_settings(trial.guess) for trial in passed]
    settings = _make_settings(project, [trial.guess for trial in passed])

    unchecked = _list_unchecked_paths(project, passed, failed, settings)
    if unchecked:
        tables.append(token_exceptions.format_paths_without_tokens(unchecked))
    if "token-refs" not in skipped_hooks:
        external = _list_external_names(project, passed, failed)
        if external:
            tables.append(token_exceptions.format_external_names(external))
    if "raw-colors" not in skipped_hooks:
        checked_files = _list_checked_files(project, passed, settings, unchecked)
        if color_tables := token_exceptions.list_color_tables(project.tree, checked_files):
            tables.append(token_exceptions.format_color_tables(color_tables))
    return Proposal([trial.guess.scope for trial in passed], "\n".join(tables))


def _list_unchecked_paths(
    project: Project, passed: list[_Trial], failed: list[_Trial], settings: Settings
) -> list[str]:
    """List the files and folders that these settings would give the wrong tokens."""
    unchecked: set[str] = set()
    for trial in failed:
        # Its folders must not get the tokens of the project around them.
        unchecked.update(trial.guess.folders)
    for trial in passed:
        unchecked.update(trial.failing_foreign_parts)

    pages = project.cached(reach.find_standalone_pages)
    pages_with_tokens = [path for path in sorted(pages) if settings.at(path)[Tokens].files]
    other_sources = [path for path in project.tree if _may_have_tokens(path) and path not in pages]
    for path in paths.shorten_to_folders(pages_with_tokens, other_sources):
        if not any(paths.is_within(path, folder) for folder in unchecked):
            unchecked.add(path)
    return sorted(path for path in unchecked if settings.at(path)[Tokens].files)


def _may_have_tokens(path: str) -> bool:
    """Return whether a file may define or use tokens, going by its name."""
    return languages.is_source(path) or files.is_json(path)


def _list_external_names(project: Project, passed: list[_Trial], failed: list[_Trial]) -> list[str]:
    """List the names that would be errors, though we cannot be sure that the project is wrong.

    A name that a failed guess lacks too is probably defined in a file that we could not find.
    """
    also_missing = set()  # from the guesses that failed
    for trial in failed:
        also_missing |= trial.missing_names

    names = set()
    for trial in passed:
        scope = trial.guess.scope
        for name in trial.error_names:
            if name in also_missing or token_exceptions.may_be_set_elsewhere(project, scope, name):
                names.add(name)
    return sorted(names)


def _list_checked_files(
    project: Project, trials: list[_Trial], settings: Settings, unchecked: list[str]
) -> list[str]:
    """List the source files in which raw-colors would look for literals."""
    token_files = {path for trial in trials for path in trial.guess.scope.files}
    checked = []
    for path in filter(languages.is_source, project.tree):
        if path in token_files or languages.is_test_or_story(path):
            continue
        if languages.has_minified_name(path) or project.tree.is_generated(path):
            continue
        is_unchecked = any(paths.is_within(path, folder) for folder in unchecked)
        if settings.at(path)[Tokens].files and not is_unchecked:
            checked.append(path)
    return checked


def _improve_guess(project: Project, guess: GuessedScope, guesses: list[GuessedScope]) -> _Trial:
    """Try some variations of one of the guesses, and return the trial of the best.

    First, files that define the missing names are added, round by round, and the round with the
    fewest errors is kept. If that still looks wrong, but looks right without its prefix, the prefix
    is dropped.
    """
    trials = [_run_trial(project, guess, guesses)]
    for _ in range(_MAX_ROUNDS):
        missing_files = _find_defining_files(project, trials[-1])
        if not missing_files:
            break
        all_files = [*missing_files, *trials[-1].guess.scope.files]
        wider = discovery.make_guess(project.cached(TokenFileFinder), guess.folders, all_files)
        trials.append(_run_trial(project, wider, guesses))
    trial = min(trials, key=lambda trial: (len(trial.error_names), len(trial.missing_names)))

    if trial.guess.scope.prefix and _describe_doubt(trial):
        without_prefix = trial.guess._replace(scope=trial.guess.scope._replace(prefix=None))
        other_trial = _run_trial(project, without_prefix, guesses)
        if not _describe_doubt(other_trial):
            return other_trial
    return trial


def _run_trial(project: Project, guess: GuessedScope, guesses: list[GuessedScope]) -> _Trial:
    """Run token-refs on the files that `guess` covers, as if the guesses were the settings.

    `guess` takes the place of the one in `guesses` that is for the same folders.
    """
    settings = _make_settings(
        project, [guess if other.folders == guess.folders else other for other in guesses]
    )

    def is_outside_guess(path: str) -> bool:
        if path in guess.scope.files:
            return False
        if path in project.cached(reach.find_standalone_pages):
            return True
        return settings.at(path)[Tokens].files != guess.scope.patterns

    with_guesses = project._replace(
        settings=settings, paths=Paths(project.tree, is_outside_guess), skipped=[], stderr_notes=[]
    )
    findings = gates.load("token-refs").check(with_guesses)
    return _make_trial(guess, [item for item in findings if not is_outside_guess(item.path)])


def _make_trial(guess: GuessedScope, findings: list[Finding]) -> _Trial:
    """Return what these findings of token-refs say about a guess."""
    error_names = set()
    missing_names = set()
    problems = []
    failing_foreign_parts = set()
    for finding in findings:
        is_token_file = finding.path in guess.scope.files
        foreign_part = files.find_foreign_part(finding.path)
        if foreign_part and not is_token_file:
            # A test may use a wrong name on purpose, and an example may have tokens of its own.
            if finding.code in ("unknown-token", "unreadable"):
                failing_foreign_parts.add(foreign_part)
        elif finding.code == "unknown-token":
            error_names.add(finding.keys[0])
            missing_names.add(finding.keys[0])
        elif finding.code == "undefined-property":
            missing_names.add(finding.keys[0])
        elif finding.code == "unreadable" and is_token_file:
            problems.append(f"{finding.path}: {finding.message}")
    return _Trial(guess, sorted(error_names), missing_names, problems, failing_foreign_parts)


def _make_settings(project: Project, guesses: list[GuessedScope]) -> Settings:
    """Return the settings that writing these guesses, in this order, would give."""
    layers = []
    for guess in guesses:
        values = {"files": guess.scope.patterns, "prefix": guess.scope.prefix}
        layers.append(SettingsLayer({Tokens: values}, paths=guess.folders or None))
    layers.append(project.settings.flags)
    return Settings(project.settings.registry, files=[], layers=layers, excludes_by_gate={})


def _find_defining_files(project: Project, trial: _Trial) -> list[str]:
    """List the token files that are not in a guess yet, and define names that it lacks.

    For each name the first such file is taken. A file that seems to be another app's version of the
    same tokens is passed over.
    """
    if not trial.missing_names:
        return []
    scope = trial.guess.scope
    guessed_tokens = scopes.load_catalog(project, scope)
    finder = project.cached(TokenFileFinder)
    still_missing = set(trial.missing_names)
    defining_files = []
    for path in finder.candidates:
        if path in scope.files or not finder.holds_only_tokens(path):
            continue
        catalog = finder.read(path)
        defined = {name for name in still_missing if _defines(catalog, name, scope.prefix)}
        if defined and not _is_for_another_app(catalog, guessed_tokens):
            defining_files.append(path)
            still_missing -= defined
    return defining_files


def _is_for_another_app(catalog: Catalog, guessed_tokens: Catalog) -> bool:
    """Return whether a file seems to be another app's version of the tokens that we guessed.

    `catalog` holds the tokens of that one file. The answer is yes if more than half of its names
    repeat names in `guessed_tokens`. A name in a style sheet does not count as a repeat of one in
    JSON, or the reverse, because one app may build its style sheet from its JSON.
    """
    repeated = [
        name
        for name in catalog.by_name
        if name in guessed_tokens
        and guessed_tokens.is_in_stylesheet(name) == catalog.is_in_stylesheet(name)
    ]
    return len(repeated) > len(catalog.by_name) / 2


def _defines(catalog: Catalog, written: str, prefix: str | None) -> bool:
    """Return whether the catalog of one file defines the token name `written`.

    The catalog was read without the prefix, so with the prefix "ds", `--ds-text` is also tried as
    `--text`. A JSON alias such as `color.text.value` is also tried as `color.text`.
    """
    spellings = (written, written.removesuffix(".value"), written.replace(f"--{prefix}-", "--", 1))
    return any(catalog.find_name(spelling) for spelling in spellings)


def _describe_doubt(trial: _Trial) -> str | None:
    """Return why a guess seems wrong, or None if it can be trusted.

    It seems wrong if one of its files cannot be read, or if it lacks many names that the project
    uses. A few missing names are more likely to be mistakes in the project.
    """
    if trial.problems:
        return trial.problems[0]
    if len(trial.error_names) > _MAX_ERROR_NAMES:
        names = trial.error_names
    elif len(trial.missing_names) > _MAX_MISSING_NAMES:
        names = sorted(trial.missing_names)
    else:
        return None
    examples = join_words(names, most=_MAX_NAMES_LISTED)
    return f"these files lack {count(len(names), 'name')} that the project uses: {examples}"


def _comment_out(trial: _Trial) -> Setup:
    """Return the settings for a doubtful guess at the token files, with every line commented out.

    Above them, a comment gives the reason and says how to turn them on.
    """
    guess = trial.guess
    advice = (
        f"These tokens are not checked yet, because {_describe_doubt(trial)}. "
        "Correct the list, remove the # marks, and run `context-gates init` again."
    )
    lines = textwrap.wrap(advice, width=98, break_long_words=False, break_on_hyphens=False)
    lines += setup.format_settings(guess).splitlines()
    description = count(len(guess.scope.files), "possible token file")
    return Setup(description, "".join(f"# {line}\n" for line in lines))
