"""Which hooks a repository calls for, and the settings that they need. The gates say so."""

from typing import NamedTuple

from context_gates import gates
from context_gates.verdict.gate import Run

_HEADER = "# Settings for context-gates. What is left out here has its default.\n"


class Survey(NamedTuple):
    notes: list[str]
    hooks: list[str]
    settings: str


def survey(run: Run) -> Survey:
    setups = {gate.id: list(gate.applies(run)) for gate in gates.every()}
    distinct = dict.fromkeys(setup for found in setups.values() for setup in found)
    tables = [setup.settings for setup in distinct if setup.settings]
    return Survey(
        [setup.found for setup in distinct if setup.found],
        [gate_id for gate_id, found in setups.items() if found],
        "\n".join([_HEADER, *tables]) if tables and run.settings.source is None else "",
    )
