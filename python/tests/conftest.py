import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import life

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def glider() -> life.Pattern:
    return life.Pattern("bo$2bo$3o!")


@pytest.fixture
def chaos() -> life.Pattern:
    """It never settles, and HashLife finds nothing in it that repeats."""
    return life.load("random:64x64", seed=1, rule="B34/S34")


@pytest.fixture
def command_line() -> Callable[..., Any]:
    """What the binary prints with --json. It is the one that LIFE names, or else that of `cargo build`."""
    binary = os.environ.get("LIFE", PROJECT / "target/debug/life")
    return lambda *arguments: json.loads(subprocess.check_output([binary, *arguments, "--json"]))
