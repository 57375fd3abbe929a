import os

import pytest
from hypothesis import settings

from support import Repo

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def clean_environment():
    """Neither the developer's git settings nor a surrounding hook may reach the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "GITHEAD_", "PRE_COMMIT", "CONTEXT_GATES_", "SKIP")):
                patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
        # Or a crash in an advisory gate would look like a pass.
        patch.setenv("CONTEXT_GATES_TRACEBACK", "1")
        yield


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")
