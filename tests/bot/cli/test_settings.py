"""`.env` as the bot reads it, from the file and as Compose passes it on; and the SQLite that it needs."""

import sqlite3
from functools import partial
from pathlib import Path

import pytest

from bot import config
from storage.database import open_database
from storage.session import StorageError
from tests.support.paths import ROOT


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("pa$s$$word${HOME}", "pa$s$$word${HOME}"),
        ("a#b c\\d'e\"", "a#b c\\d'e\""),
        ("word # a comment", "word"),
        ('"a #b $c"', "a #b $c"),
        (r"""'p$ss #1 \'x\' "y" \\ ${z'""", r"""p$ss #1 'x' "y" \ ${z"""),
    ],
)
def test_a_password_is_the_same_from_the_file_and_through_compose(written, meant, monkeypatch):
    Path(".env").write_text(f"MATRIX_PASSWORD={written}\n")
    assert config.environment()["MATRIX_PASSWORD"] == meant
    monkeypatch.setenv("MATRIX_PASSWORD", written)
    assert config.environment(Path("none"))["MATRIX_PASSWORD"] == written
    monkeypatch.setenv(config.RAW_ENV, "1")
    assert config.environment(Path("none"))["MATRIX_PASSWORD"] == meant


def test_compose_passes_the_lines_on_as_written_and_says_so():
    compose = (ROOT / "compose.yaml").read_text()
    assert "format: raw" in compose and f'{config.RAW_ENV}: "1"' in compose


def test_a_line_that_cannot_be_read_is_named_without_its_value(caplog):
    Path(".env").write_text("MATRIX_PASSWORD='it's mine'\nODDBOARD_WORKERS=3\n")
    assert config.environment()["ODDBOARD_WORKERS"] == "3"
    assert "MATRIX_PASSWORD in .env cannot be read" in caplog.text and "mine" not in caplog.text


@pytest.fixture
def old_sqlite(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")


@pytest.mark.parametrize("command", ["run", "chat", "check", "backup copy.zip", "restore -"])
def test_an_old_sqlite_is_refused_before_anything_is_written(oddboard, old_sqlite, command):
    run = oddboard(*command.split())
    assert run.status == 1 and "SQLite 3.34.1, which is too old: Oddboard needs 3.35" in run.err
    assert list(Path().iterdir()) == []


def test_commands_without_a_database_work_with_an_old_sqlite(oddboard, old_sqlite):
    assert oddboard("perft", "chess", "1").lines == ["20"]


async def test_an_sqlite_without_json_opens_no_database(monkeypatch):
    class WithoutJson(sqlite3.Connection):
        def execute(self, sql):
            return super().execute(sql.replace("json_", "missing_"))

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=WithoutJson))
    with pytest.raises(StorageError, match="without the JSON functions"):
        async with open_database(Path("oddboard.db")):
            pass
