"""What the memory tiers cost, in estimated tokens."""

import math
from collections.abc import Iterable

from context_gates.memory.config import Memory
from context_gates.repository.tree import Tree
from context_gates.text import globs
from context_gates.text.encoding import decode
from context_gates.text.errors import TooLarge


class Budget:
    def __init__(self, tree: Tree, memory: Memory) -> None:
        self._tree = tree
        self._chars_per_token = memory.chars_per_token
        self._characters: dict[str, int] = {}
        self.always = self._existing(memory.always)
        self.agents = self._existing(memory.agents)
        self.method = f"characters / {memory.chars_per_token:g}"

    def _existing(self, patterns: tuple[str, ...]) -> list[str]:
        return [path for path in globs.select(patterns, self._tree) if self._tree.file(path)]

    def tokens(self, files: Iterable[str]) -> int:
        """For the files together, each real one once."""
        reals = {self._tree.followed(path) for path in files}
        return math.ceil(sum(map(self._length, reals)) / self._chars_per_token)

    def _length(self, real: str) -> int:
        if real not in self._characters:
            try:
                self._characters[real] = len(decode(real, self._tree.read(real)))
            except TooLarge:  # far past any budget, so its bytes will do
                self._characters[real] = self._tree.size(real)
        return self._characters[real]
