"""A pytest fixture that drives b800 through `b800 control`."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest


@pytest.fixture
def b800() -> Iterator[Callable[[str], str]]:
    """A new machine. Call it with a line of a script to get its output. A line that fails fails the test."""
    command = [os.environ.get("B800", "b800"), "control"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=Path(__file__).parent, stdin=pipe, stdout=pipe, encoding="utf-8") as process:

        def send(line: str) -> str:
            assert process.stdin and process.stdout and "\n" not in line
            print(line, file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
            if not answer["ok"]:
                pytest.fail(f"{line}: {answer['error']}", pytrace=False)
            return str(answer["output"])

        yield send
