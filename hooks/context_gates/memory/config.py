"""The memory that a project has: from its settings, or from an `.aioson/context/` folder."""

from typing import Annotated, NamedTuple

from context_gates.repository.tree import Tree
from context_gates.settings.model import Settings
from context_gates.settings.records import ProjectPath
from context_gates.text.errors import Fault


class Log(NamedTuple):
    hot: ProjectPath
    archive: ProjectPath
    section: str = ""
    features: ProjectPath = ""
    max_bytes: int = 10_000
    keep_days: int = 45


class Memory(NamedTuple):
    always: Annotated[tuple[ProjectPath, ...], "a file that every agent loads"] = ()
    always_max_tokens: Annotated[int, "tokens allowed in the `always` files together"] = 2_000
    agents: Annotated[tuple[ProjectPath, ...], "the agent prompts"] = ()
    activation_max_tokens: Annotated[int, "tokens allowed in one prompt plus `always`"] = 8_000
    chars_per_token: Annotated[float, "characters counted as one token"] = 4
    logs: tuple[Log, ...] = ()


TABLE = Memory

AIOSON = ".aioson/context"
AIOSON_LOG = Log(
    hot=f"{AIOSON}/bootstrap/current-state.md",
    archive=f"{AIOSON}/bootstrap/current-state-archive.md",
    section="What the system already has",
    features=f"{AIOSON}/features.md",
)


def memory(tree: Tree, settings: Settings) -> Memory:
    given = settings[Memory]
    for log in given.logs:
        if log.hot == log.archive:
            raise Fault(f"{settings.source}: {log.hot} is its own archive; name another file")
    if given.always or given.agents or given.logs or AIOSON not in tree.folders:
        return given
    optional = [path for path in [f"{AIOSON}/dev-state.md"] if path in tree]
    return given._replace(
        always=(f"{AIOSON}/bootstrap/what-is.md", f"{AIOSON}/project-pulse.md", *optional),
        agents=(".aioson/agents/*.md",),
        logs=(AIOSON_LOG,),
    )
