"""Where each agent tool looks for its instruction files."""

import re
from functools import cached_property

from context_gates.repository.tree import Tree
from context_gates.text import paths

AGENTS = "AGENTS.md"
OVERRIDE = "AGENTS.override.md"
CLAUDE = "CLAUDE.md"
CLAUDE_LOCAL = "CLAUDE.local.md"
#: What Claude Code looks for in a folder.
CLAUDE_FILES = (CLAUDE, f".claude/{CLAUDE}", CLAUDE_LOCAL)
GEMINI = "GEMINI.md"
COPILOT = ".github/copilot-instructions.md"
CLAUDE_RULES = ".claude/rules"
CURSOR_RULES = ".cursor/rules"
COPILOT_RULES = ".github/instructions"

_MARKDOWN = (".md", ".markdown", ".mdx")


def is_markdown(path: str) -> bool:
    return paths.suffix(path) in _MARKDOWN


def is_prose(path: str) -> bool:
    """An imported source or data file loads too, but its `@` and brackets mean other things."""
    return paths.suffix(path) in (*_MARKDOWN, ".mdc", ".txt", "")


def owner(path: str, inner: str) -> str | None:
    """For `pkg/.claude/rules/a.md` and `.claude/rules`, the folder `pkg`."""
    before, found, _ = f"/{path}/".partition(f"/{inner}/")
    return before[1:] if found else None


def claude_folder(path: str) -> str:
    """The folder that a CLAUDE.md speaks for."""
    return re.sub(r"(?:^|/)\.claude$", "", paths.parent(path))


class Layout:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._candidates = [
            path for path in tree if path.endswith(".md") or ".claude" in path or ".cursor" in path
        ]

    def named(self, *names: str) -> list[str]:
        """The files with one of these names. In a rules folder, such a file is just a rule."""
        found = (path for path in self._candidates if paths.name(path) in names)
        return sorted(path for path in found if owner(path, CLAUDE_RULES) is None)

    def claude_files(self, folder: str, *, local: bool = True) -> list[str]:
        names = (name for name in CLAUDE_FILES if local or name != CLAUDE_LOCAL)
        places = (paths.child(folder, name) for name in names)
        return [path for path in places if path in self._tree or self._tree.file(path)]

    def agents_file(self, folder: str) -> str | None:
        path = paths.child(folder, AGENTS)
        return path if path in self._tree else None

    def codex_file(self, folder: str) -> str | None:
        places = (paths.child(folder, name) for name in (OVERRIDE, AGENTS))
        return next(filter(self._tree.file, places), None)

    def codex_chain(self, folder: str) -> list[str]:
        """What Codex reads when it starts in `folder`, root first and each real file once."""
        chain: dict[str | None, str] = {}
        for each in reversed([folder, *paths.ancestors(folder)]):
            if path := self.codex_file(each):
                chain.setdefault(self._tree.file(path), path)
        return list(chain.values())

    @cached_property
    def folders(self) -> list[str]:
        """Every folder with an AGENTS.md or a CLAUDE.md, each after those above it."""
        with_agents = map(paths.parent, self.named(AGENTS))
        return sorted({*with_agents, *map(claude_folder, self.named(CLAUDE, CLAUDE_LOCAL))})

    @cached_property
    def rules(self) -> list[str]:
        """Claude Code's rules, under the names by which it sees them, through links too."""
        seen = []
        for path in self._candidates:
            if ".claude" not in path:
                continue
            real = self._tree.locate(path) if self._tree.is_link(path) else None
            if real and real in self._tree.folders:
                seen += [path + inner[len(real) :] for inner in self._tree.under(real)]
            else:
                seen.append(path)
        return sorted(p for p in seen if is_markdown(p) and owner(p, CLAUDE_RULES) is not None)

    def cursor_rules(self) -> list[str]:
        found = (path for path in self._candidates if path.endswith(".mdc"))
        return sorted(path for path in found if owner(path, CURSOR_RULES) is not None)

    def copilot_rules(self) -> list[str]:
        found = (path for path in self._candidates if path.endswith(".instructions.md"))
        return sorted(path for path in found if paths.is_within(path, COPILOT_RULES))

    def without_imports(self) -> list[str]:
        """The instruction files of the tools that know no imports."""
        copilot = [COPILOT] if COPILOT in self._tree else []
        return [*self.named(OVERRIDE), *self.cursor_rules(), *copilot, *self.copilot_rules()]
