"""The one model of what loads: entry files, the imports that they pull in, and how deep."""

from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from context_gates.instructions import frontmatter
from context_gates.instructions.layout import CLAUDE_RULES, GEMINI, Layout, owner
from context_gates.repository.tree import Tree
from context_gates.text import limits, markdown, paths
from context_gates.text.encoding import decode_narrow
from context_gates.text.errors import Binary, Unreadable
from context_gates.text.markdown import Document, Mention

CLAUDE_HOPS = 4
GEMINI_HOPS = 5

_BINARY_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".zip", ".mp4")


class Loaded(NamedTuple):
    path: str  # as it was reached, which may be through a link
    real: str
    depth: int = 0
    importer: str | None = None  # a real path
    mention: Mention | None = None


class Load:
    """The files that some entry files bring in, by real path, the nearest first."""

    def __init__(self, hops: int) -> None:
        self.hops = hops
        self.files: dict[str, Loaded] = {}
        #: Why some of the files could not be searched for imports.
        self.problems: list[Unreadable] = []

    def __iter__(self) -> Iterator[Loaded]:
        return iter(self.files.values())

    def __contains__(self, real: object) -> bool:
        return real in self.files


class Instructions:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.layout = Layout(tree)
        self._texts: dict[str, str] = {}
        self._documents: dict[str, Document] = {}
        self._imports: dict[str, dict[str, tuple[str, Mention]]] = {}

    def text(self, real: str) -> str:
        if real not in self._texts:
            self._texts[real] = decode_narrow(real, self.tree.read(real, limits.INSTRUCTION_BYTES))
        return self._texts[real]

    def document(self, real: str) -> Document:
        if real not in self._documents:
            self._documents[real] = markdown.parse(self.text(real))
        return self._documents[real]

    def mentions(self, real: str) -> list[Mention]:
        return markdown.mentions(self.text(real))

    def targets(self, file: Loaded, written: str) -> list[str]:
        """Where a relative path in this file may point.

        No tool documents whether a linked file counts from the link or from its target, so
        both do.
        """
        folders = dict.fromkeys(map(paths.parent, (file.real, file.path)))
        found = (paths.join(folder, written) for folder in folders)
        return [path for path in found if path is not None]

    def resolve(self, file: Loaded, written: str) -> str | None:
        return next(filter(self.tree.file, self.targets(file, written)), None)

    def imports(self, file: Loaded) -> Iterator[Loaded]:
        """The files that this one imports, each once."""
        if file.path not in self._imports:
            found: dict[str, tuple[str, Mention]] = {}
            for mention in self.mentions(file.real):
                path = self.resolve(file, mention.target)
                if path and (real := self.tree.file(path)):
                    found.setdefault(real, (path, mention))
            self._imports[file.path] = found
        for real, (path, mention) in self._imports[file.path].items():
            yield Loaded(path, real, file.depth + 1, file.real, mention)

    def load(
        self,
        entries: Iterable[str],
        *,
        hops: int = CLAUDE_HOPS,
        already: Container[str] = (),
        until: str | None = None,
    ) -> Load:
        """Breadth first, so each file has its least depth. Nothing is read after `until`."""
        load = Load(hops)
        queue = deque(Loaded(path, real) for path in entries if (real := self.tree.file(path)))
        most = len(queue) + limits.LOADED_FILES
        while queue:
            file = queue.popleft()
            if file.real in load or file.real in already:
                continue
            if len(load.files) >= most:
                reason = f"its imports pass the limit of {limits.LOADED_FILES:,} files"
                load.problems.append(Unreadable(next(iter(load)).path, reason, "import fewer"))
                break
            if file.real == until:
                load.files[file.real] = file
                break
            if self._admit(file, load) and file.depth < hops:
                queue += self.imports(file)
        return load

    def _admit(self, file: Loaded, load: Load) -> bool:
        """Add the file to the load unless it is a binary import. Say whether it can be read."""
        if file.depth and paths.suffix(file.real) in _BINARY_SUFFIXES:
            return False
        try:
            self.text(file.real)
        except Unreadable as problem:
            if not (file.depth and isinstance(problem, Binary)):
                load.files[file.real] = file
                load.problems.append(problem)
            return False
        load.files[file.real] = file
        return True

    def setting(self, path: str, key: str) -> list[str]:
        """A frontmatter list. A file that cannot be read has none, and its load reports why."""
        try:
            real = self.tree.file(path)
            return frontmatter.values(self.text(real), key) if real else []
        except Unreadable:
            return []

    def entries(self, folder: str) -> list[str]:
        """A folder's CLAUDE.md files, then its AGENTS.md."""
        agents = self.layout.agents_file(folder)
        return [*self.layout.claude_files(folder), *([agents] if agents else [])]

    def folders(self, excluded: Callable[[str], bool]) -> list[str]:
        """The folders with a CLAUDE.md or an AGENTS.md that is not excluded."""
        return [f for f in self.layout.folders if not all(map(excluded, self.entries(f)))]

    def pair(self, folder: str, already: Container[str] = ()) -> Load:
        """A folder's CLAUDE.md and AGENTS.md with their imports, even if they are not linked."""
        load = self.load(self.layout.claude_files(folder), already=already)
        agents = self.layout.agents_file(folder)
        if agents and self.tree.file(agents) not in load:
            return self.load(self.entries(folder), already=already)
        return load

    @cached_property
    def launch_rules(self) -> list[str]:
        at_root = (rule for rule in self.layout.rules if owner(rule, CLAUDE_RULES) == "")
        return [rule for rule in at_root if not self.setting(rule, "paths")]

    @cached_property
    def launch_entries(self) -> list[str]:
        """Claude Code reads AGENTS.md by itself only where there is no CLAUDE.md."""
        return [*(self.layout.claude_files("") or self.entries("")), *self.launch_rules]

    @cached_property
    def launch(self) -> Load:
        return self.load(self.launch_entries)

    def every_load(self, excluded: Callable[[str], bool]) -> Iterator[Load]:
        """The loads of all tools. Those of the tools without imports have 0 hops."""
        layout = self.layout
        yield from map(self.pair, self.folders(excluded))
        for files, hops in (
            (layout.rules, CLAUDE_HOPS),
            (layout.named(GEMINI), GEMINI_HOPS),
            (layout.without_imports(), 0),
        ):
            yield from (self.load([path], hops=hops) for path in files if not excluded(path))
