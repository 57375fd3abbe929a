"""Finds a code fence that is never closed."""

import re
from collections.abc import Iterator

from context_gates.agents.imports import LoadedFile
from context_gates.agents.loading import Instructions
from context_gates.engine.findings import Finding


def find_open_fence(instructions: Instructions, file: LoadedFile) -> Iterator[Finding]:
    """Report a code fence that is never closed, so that its block runs to the end of the file."""
    text = instructions.read_text(file.real)
    if "```" not in text and "~~~" not in text:
        return  # most files need no parsing
    document = instructions.parse_markdown(file.real)
    code_blocks = [span for span in document.non_prose if span.value == "code"]
    if not code_blocks:
        return
    block = code_blocks[-1]  # an open block takes the rest of the file, so it must be the last
    if document.text[block.end :].strip():
        return  # text follows the last block, so it does end

    first_line, *other_lines = document.text[block.start : block.end].rstrip().splitlines()
    opening = re.match(r"`{3,}|~{3,}", first_line)
    if not opening or not other_lines:
        return  # the block has no fence, or nothing follows its fence
    indentation, _ = document.lines.around(block.start)
    if indentation.endswith(("    ", "\t")):
        return  # in an indented code block, a fence is just text
    fence = opening.group()
    is_closed = re.fullmatch(rf"[\s>]*{fence}+", other_lines[-1])
    if is_closed:
        return

    message = _describe_open_fence(other_lines)
    hint = f"close it with a line {fence}; around other fences, use a longer one"
    yield instructions.new_finding("open-fence", file, block.start, "", message, hint)


def _describe_open_fence(lines: list[str]) -> str:
    """Return the message for an open fence above these lines. It names the first lost import."""
    for line in lines:
        if re.fullmatch(r"@\S+\s*", line):
            return f"this code fence is never closed, so {line.strip()} does not load"
    return "this code fence is never closed, so the rest of the file counts as code"
