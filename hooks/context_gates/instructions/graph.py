"""Faults in the shape of the imports: depth and cycles."""

from collections.abc import Iterator

from context_gates.instructions.loading import Instructions, Load, Loaded


def too_deep(model: Instructions, load: Load) -> Iterator[Loaded]:
    """The files that the load would hold if it could take one more hop."""
    unreadable = {problem.path for problem in load.problems}
    for file in load:
        if load.hops and file.depth == load.hops and file.real not in unreadable:
            for imported in model.imports(file):
                if imported.real not in load and imported.real not in model.launch:
                    yield imported


def route(load: Load, file: Loaded) -> list[str]:
    """The files from the entry down to this one."""
    above = route(load, load.files[file.importer]) if file.importer else []
    return [*above, file.path]


def cycles(model: Instructions, files: list[Loaded]) -> Iterator[tuple[Loaded, list[str]]]:
    """Each import that closes a circle, with the files of that circle."""
    by_real = {file.real: file for file in files}
    visited = set()
    for start in sorted(files, key=lambda file: (file.depth, file.real)):
        if start.real in visited:
            continue
        visited.add(start.real)
        trail = {start.real: model.imports(start)}  # ordered, so it serves as the stack
        while trail:
            step = next(trail[next(reversed(trail))], None)
            if step is None:
                trail.popitem()
            elif step.real in trail:
                names = list(trail)
                yield step, [*names[names.index(step.real) :][-10:], step.real]
            elif step.real in by_real and step.real not in visited:
                visited.add(step.real)
                trail[step.real] = model.imports(by_real[step.real])
