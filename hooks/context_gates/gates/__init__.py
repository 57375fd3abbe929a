"""One module per hook id. Each is imported only when it is needed, to keep start-up short."""

from functools import partial
from importlib import import_module

from context_gates.core.gate import Gate
from context_gates.core.settings import GateTables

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


TABLES: GateTables = {gate_id: partial(_options, gate_id) for gate_id in IDS}
