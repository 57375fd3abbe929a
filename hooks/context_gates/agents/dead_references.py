"""Runs the checks for dead paths and commands, on just the files that may have some.

Those checks are slow to import and have to parse the Markdown, so this looks quickly first.
"""

import re
from collections.abc import Iterator
from typing import Literal

from context_gates.agents.imports import LoadedFile
from context_gates.agents.loading import Instructions
from context_gates.engine.findings import Finding
from context_gates.engine.project import Project

#: "skill" also stands for a subagent or a command, and "plugin" for any of those in a plugin.
TextKind = Literal["instructions", "skill", "plugin"]

#: Text that a path may be part of. Three searches are quicker than one joined pattern.
_SIGNS_OF_A_PATH = (
    r"`[^`\n]*/",  # a slash after a backtick on one line
    r"/[\w.-]+\.(?:py|sh|[cm]?js|ts|rb)\b",  # a script in a folder
    r"(?:_DIR|_ROOT|Dir)\}?/",  # a variable that holds a folder
)
_COMMAND_NAMES = ("npm", "yarn", "bun", "make", "just")


def find_dead_references(project: Project, file: LoadedFile, kind: TextKind) -> Iterator[Finding]:
    """Report the paths and commands in a file's backticks and code blocks that lead to nothing.

    `kind` says whether the file is an instruction file, a skill, or part of a plugin. Each check is
    imported only if a quick search finds work for it, to keep the start fast.
    """
    instructions = project.cached(Instructions)
    text = instructions.read_text(file.real)
    if _may_have_path(text):
        from context_gates.agents import dead_paths

        if kind == "instructions":
            yield from dead_paths.find_dead_paths(instructions, project.change, file)
        else:
            yield from dead_paths.find_dead_paths_in_skill(
                instructions, project.change, file, is_in_plugin=kind == "plugin"
            )
    # A plugin's commands are for the projects that install it.
    if kind != "plugin" and _may_have_command(text):
        from context_gates.agents import dead_commands

        yield from dead_commands.find_dead_commands(project, file, is_skill=kind == "skill")


def _may_have_path(text: str) -> bool:
    """Return whether a text has any sign of a path, such as `src/a.py` in backticks."""
    if "/" not in text:
        return False  # every sign has a slash, and this test is much quicker
    return any(re.search(sign, text) for sign in _SIGNS_OF_A_PATH)


def _may_have_command(text: str) -> bool:
    """Return whether a text has a command's name and then a space or a tab. "npm" covers pnpm."""
    return any(f"{name} " in text or f"{name}\t" in text for name in _COMMAND_NAMES)
