import io
import os
import sys
from typing import NamedTuple

import pytest

from bot.cli import main


class Run(NamedTuple):
    status: int
    data: bytes
    err: str

    @property
    def lines(self):
        return self.data.decode().splitlines()


@pytest.fixture(autouse=True)
def fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith(("ODDBOARD_", "DISCORD_TOKEN", "MATRIX_"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def oddboard(capsysbinary, monkeypatch, tmp_path_factory):
    """Run the command in this process."""

    def run(*arguments, stdin=b""):
        feed = tmp_path_factory.mktemp("stdin") / "input"
        feed.write_bytes(stdin.encode() if isinstance(stdin, str) else stdin)
        with feed.open("rb") as file:
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(file))
            try:
                status = main([str(each) for each in arguments])
            except SystemExit as usage:
                status = usage.code
        out, err = capsysbinary.readouterr()
        return Run(status, out, err.decode())

    return run
