"""Command lines: the flags that commands share."""

import argparse
import os
from collections.abc import Sequence
from typing import NoReturn

from context_gates import __version__
from context_gates.commands.boundary import PROGRAM
from context_gates.settings import records
from context_gates.settings.loading import Exclude
from context_gates.text.errors import UsageError
from context_gates.text.words import nearest
from context_gates.verdict import output
from context_gates.verdict.gate import Gate
from context_gates.verdict.request import Override, Request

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

    def parse_request(self, gates: Sequence[Gate], argv: Sequence[str]) -> Request:
        """The command line of a hook, or of `check`."""
        add = self.add_argument
        add("names", nargs="*", metavar="FILE", help="report only on these files or folders")
        add("--format", choices=output.FORMATS, default="text")
        add("--strict", action="store_true", help="make warnings errors")
        add("--base", metavar="REF", help="judge the change since the merge base with REF")
        add("--no-baseline", action="store_true", help="also show the recorded findings")
        self.add_worktree()
        self.add_setting_flags(gates)
        self.set_defaults(fix=False)
        if len(gates) == 1 and gates[0].fix:
            add("--fix", action="store_true", help="write what is missing")
        args = self._parse_with_names(argv)
        given = {name: value for name, value in vars(args).items() if name in Request._fields}
        return Request(**given, overrides=overrides(gates, args))

    def add_setting_flags(self, gates: Sequence[Gate]) -> None:
        for record, field in _setting_flags(gates):
            name = field.flag.name
            if field.kind is bool:
                action = argparse.BooleanOptionalAction
                self.add_argument(name, action=action, dest=name, help=field.help)
                continue
            default = getattr(record(), field.attribute)
            is_path = records.project_path in field.tidy
            self.add_argument(
                name,
                action="append" if field.is_list else "store",
                dest=name,
                type=field.kind,
                metavar=("GLOB" if field.is_list else "FILE") if is_path else _METAVARS[field.kind],
                help=f"{field.help} (default: {default})" if default else field.help,
            )

    def _parse_with_names(self, argv: Sequence[str]) -> argparse.Namespace:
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


def _setting_flags(gates: Sequence[Gate]) -> list[tuple[type, records.Field]]:
    """The simple keys of the gates' tables. A flag without a key belongs to its hook alone."""
    tables = dict.fromkeys(record for gate in gates for record in (gate.options, *gate.shared))
    return [
        (record, field)
        for record in (Exclude, *tables)
        for field in records.fields(record)
        if field.is_simple and (field.flag.in_settings or len(gates) == 1)
    ]


def overrides(gates: Sequence[Gate], args: argparse.Namespace) -> list[Override]:
    given = ((*flag, getattr(args, flag[1].flag.name)) for flag in _setting_flags(gates))
    return [(record, field, value) for record, field, value in given if value is not None]
