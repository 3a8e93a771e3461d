"""These tests need PyTorch: `.ci/run capture` installs it and runs them."""

import pytest


@pytest.fixture(autouse=True)
def program_under_test(rigsim, monkeypatch):
    monkeypatch.setenv("RIGSIM", str(rigsim.path))
