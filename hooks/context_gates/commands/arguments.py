"""Command lines: the flags that commands share, and the one boundary for errors."""

import argparse
import os
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, NoReturn

from context_gates import __version__
from context_gates.core import console, options, output, paths
from context_gates.core.errors import Fault, Unreadable, UsageError
from context_gates.core.gate import Gate, Run
from context_gates.core.runner import Request
from context_gates.core.settings import Exclude
from context_gates.core.words import nearest

PROGRAM = "context-gates"

_METAVARS = {int: "N", float: "N", str: "TEXT"}


class Parser(argparse.ArgumentParser):
    def __init__(self, program: str, summary: str, example: str) -> None:
        super().__init__(
            prog=program,
            description=summary,
            epilog=f"example:\n  {example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        self.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")

    def add_worktree(self) -> None:
        self.add_argument("--worktree", action="store_true", help="judge the disk, not the index")

    def add_dry_run(self) -> None:
        self.add_argument("--dry-run", action="store_true", help="say what would be done")

    def add_judging_flags(self) -> None:
        add = self.add_argument
        add("names", nargs="*", metavar="FILE", help="report only on these files or folders")
        add("--format", choices=output.FORMATS, default="text")
        add("--strict", action="store_true", help="make warnings errors")
        add("--base", metavar="REF", help="judge the change since the merge base with REF")
        add("--no-baseline", action="store_true", help="also show the recorded findings")
        self.add_worktree()

    def add_settings_flags(self, flags: Iterable["SettingFlag"]) -> None:
        for record, field in flags:
            name = field.flag.name
            if field.kind is bool:
                action = argparse.BooleanOptionalAction
                self.add_argument(name, action=action, dest=name, help=field.help)
                continue
            default = getattr(record(), field.attribute)
            is_path = options.project_path in field.tidy
            self.add_argument(
                name,
                action="append" if field.is_list else "store",
                dest=name,
                type=field.kind,
                metavar=("GLOB" if field.is_list else "FILE") if is_path else _METAVARS[field.kind],
                help=f"{field.help} (default: {default})" if default else field.help,
            )

    def parse_with_names(self, argv: Sequence[str]) -> argparse.Namespace:
        """pre-commit passes names without `--`, so a file called `-x.css` looks like a flag."""
        flags = self._option_string_actions
        split = argv.index("--") if "--" in argv else len(argv)
        ours: list[str] = []
        names = list(argv[split + 1 :])
        wants_value = False
        for argument in argv[:split]:
            if wants_value or argument.partition("=")[0] in flags:
                ours.append(argument)
                wants_value = not wants_value and argument in flags and flags[argument].nargs != 0
            elif argument.startswith("-") and not _is_file_name(argument):
                close = nearest(argument.partition("=")[0], flags)
                self.error(f"unknown flag {argument}" + (f" (or {close}?)" if close else ""))
            else:
                names.append(argument)
        parsed = self.parse_args(ours)
        parsed.names = names
        return parsed


def _is_file_name(argument: str) -> bool:
    """A staged file need not be on the disk, but no flag has a dot or a slash in its name."""
    return os.path.lexists(argument) or any(mark in argument.partition("=")[0] for mark in "./")


class SettingFlag(NamedTuple):
    record: type
    field: options.Field


def settings_flags(gates: Sequence[Gate]) -> list[SettingFlag]:
    """The simple keys of the gates' tables. A flag without a key belongs to its hook alone."""
    records = dict.fromkeys(record for gate in gates for record in (gate.options, *gate.shared))
    return [
        SettingFlag(record, field)
        for record in (Exclude, *records)
        for field in options.fields(record)
        if field.is_simple and (field.flag.in_settings or len(gates) == 1)
    ]


def apply_flags(run: Run, flags: Iterable[SettingFlag], args: argparse.Namespace) -> None:
    settings = run.settings
    for record, field in flags:
        given = getattr(args, field.flag.name)
        if given is None:
            continue
        if options.project_path in field.tidy and not field.is_list:
            from_here = paths.from_disk(run.tree.root, given)  # as the shell completes it
            given = from_here if run.tree.file(from_here) else given
        try:
            value = options.convert(field, given, field.flag.name)
        except ValueError as error:
            raise UsageError(str(error)) from None
        settings.put(settings[record]._replace(**{field.attribute: value}))
    settings.exclude(settings[Exclude].exclude)


def request(args: argparse.Namespace, *, under_runner: bool = False) -> Request:
    return Request(args.names, args.worktree, args.base, under_runner)


def describe(error: Exception) -> str:
    if isinstance(error, (Fault, Unreadable, OSError)):
        return str(error)
    return f"internal error, please report it: {type(error).__name__}: {error}"


def guarded(program: str, command: Callable[[], int]) -> int:
    """Run a command, and turn whatever goes wrong into one line and exit 2."""
    try:
        return command()
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if os.environ.get("CONTEXT_GATES_TRACEBACK"):
            raise
        console.warn(program, describe(error))
        return 2
