"""One module per hook id. Each is imported only when it is needed, to keep start-up short."""

from functools import partial
from importlib import import_module

from context_gates.settings.loading import Tables
from context_gates.verdict.gate import Gate

IDS = (
    "claude-md-size",
    "agents-md-sibling",
    "no-claude-rules",
    "spec-json",
    "raw-colors",
    "context-refs",
    "context-content",
    "token-refs",
    "review-risk",
    "memory-budget",
    "memory-retention",
)


def load(gate_id: str) -> Gate:
    gate: Gate = import_module(f"{__name__}.{gate_id.replace('-', '_')}").GATE
    return gate


def _options(gate_id: str) -> type:
    return load(gate_id).options


def _subject_table(subject: str) -> type:
    table: type = import_module(f"context_gates.{subject}.config").TABLE
    return table


_SUBJECTS = {"components": "specs", "tokens": "tokens", "memory": "memory"}

TABLES = Tables(
    gates={gate_id: partial(_options, gate_id) for gate_id in IDS},
    subjects={name: partial(_subject_table, subject) for name, subject in _SUBJECTS.items()},
)
