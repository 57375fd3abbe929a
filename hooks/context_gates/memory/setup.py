"""What `init` finds of agent memory."""

import re
from collections.abc import Iterator

from context_gates.memory import config
from context_gates.text import tomlfile
from context_gates.verdict.gate import Run, Setup

_ARCHIVE = r"(.*\bmemory\b.*)[-.]archive\.md"


def applies(run: Run) -> Iterator[Setup]:
    memory = config.memory(run.tree, run.settings)
    if not memory.is_empty:
        yield Setup("agent memory")
        return
    for archive in run.tree.ending("archive.md") if run.settings.source is None else ():
        if (found := re.fullmatch(_ARCHIVE, archive)) and (hot := f"{found[1]}.md") in run.tree:
            table = (
                "# A log that stays small: `context-gates trim` moves its old entries.\n"
                f"[[memory.logs]]\nhot = {tomlfile.spell(hot)}\n"
                f"archive = {tomlfile.spell(archive)}\n"
            )
            yield Setup(f"the log {hot}", table)
