"""The memory that a project has: from its settings, or from an `.aioson/context/` folder."""

from context_gates.core.errors import Fault
from context_gates.core.settings import Log, Memory, Settings
from context_gates.core.tree import Tree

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
