"""`check`, `backup` and `restore`."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

DB, KEYS = Path("data/oddboard.db"), Path("data/oddboard-matrix")


def execute(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


@pytest.fixture(autouse=True)
def stored(oddboard, fresh_folder):
    oddboard("chat", stdin="/play chess solo\n/move e4")
    KEYS.mkdir()
    (KEYS / "identity.json").write_text('{"device": "ONE"}')
    execute(KEYS / "device-1.db", "CREATE TABLE sessions AS SELECT 'key' AS value")


def turn(oddboard):
    return json.loads(oddboard("chat", "--json", stdin="/board").lines[-1])["game"]["fen"].split()[1]


def test_a_backup_brings_back_the_games_and_the_keys_on_a_new_machine(oddboard):
    assert oddboard("backup", "safe/copy.zip").status == 0
    shutil.rmtree("data")
    assert oddboard("restore", "safe/copy.zip").status == 0
    assert turn(oddboard) == "b"
    assert (KEYS / "identity.json").read_text() == '{"device": "ONE"}'
    assert execute(KEYS / "device-1.db", "SELECT value FROM sessions") == [("key",)]
    for private in (Path("safe/copy.zip"), KEYS, *KEYS.iterdir()):
        assert private.stat().st_mode & 0o077 == 0


def test_a_backup_goes_through_a_pipe_and_what_it_replaces_is_kept(oddboard):
    copy = oddboard("backup", "-").data
    oddboard("chat", stdin="/move e5")
    assert oddboard("restore", "-", stdin=copy).status == 0
    assert turn(oddboard) == "b"
    (replaced,) = Path("data").glob("replaced-*/oddboard.db")
    assert execute(replaced, "SELECT max(number) FROM plies") == [(2,)]


def test_a_bare_copy_of_a_database_is_restored_and_the_keys_stay(oddboard):
    shutil.copy(DB, "copy.bak")
    oddboard("chat", stdin="/move e5")
    assert oddboard("restore", "copy.bak").status == 0
    assert turn(oddboard) == "b" and (KEYS / "identity.json").exists()


@pytest.mark.parametrize(
    "damage", ["empty", "text", "cut", "flipped", "other zip", "other database", "newer"]
)
def test_a_bad_backup_is_refused_and_nothing_is_changed(oddboard, damage):
    whole, bad = oddboard("backup", "-").data, Path("bad")
    flipped = whole[:500] + bytes([whole[500] ^ 1]) + whole[501:]
    bad.write_bytes({"text": b"notes", "cut": whole[:-200], "flipped": flipped}.get(damage, b""))
    if damage == "other zip":
        with zipfile.ZipFile(bad, "w") as archive:
            archive.writestr("notes.txt", "notes")
    elif damage == "other database":
        execute(bad, "CREATE TABLE recipes (name)")
    elif damage == "newer":
        shutil.copy(DB, bad)
        execute(bad, "PRAGMA user_version = 999")
    before = DB.read_bytes()
    run = oddboard("restore", bad)
    assert (run.status, DB.read_bytes()) == (1, before)
    assert "nothing was changed" in run.err
    assert not [path for path in Path("data").iterdir() if path.is_dir() and path != KEYS]


def test_a_backup_cannot_write_outside_the_bots_folder(oddboard, tmp_path):
    oddboard("backup", "copy.zip")
    with zipfile.ZipFile("copy.zip", "a") as archive:
        archive.writestr("keys/../../../stray.json", "{}")
    assert oddboard("restore", "copy.zip").status == 0
    assert not list(tmp_path.rglob("stray.json"))


@pytest.mark.parametrize("target", [DB, KEYS / "identity.json", "data"])
def test_a_backup_is_not_written_over_what_it_copies(oddboard, target):
    assert oddboard("backup", target).status == 1
    assert turn(oddboard) == "b"


def test_a_failed_backup_leaves_the_last_one(oddboard):
    oddboard("backup", "copy.zip")
    before = Path("copy.zip").read_bytes()
    assert "no database" in oddboard("backup", "copy.zip", "--db", "missing.db").err
    assert Path("copy.zip").read_bytes() == before


def test_check_passes_the_database_and_asks_for_a_platform(oddboard):
    run = oddboard("check")
    assert "ok   The database is sound, with 1 game in play and 0 messages to send." in run.lines
    assert run.status == 1 and "No platform is configured" in run.err


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("UPDATE plies SET move = 'e2e5' WHERE number = 1", "does not replay"),
        ("UPDATE plies SET move = 'd2d4' WHERE number = 1", "does not lead to its position"),
        ("DELETE FROM plies WHERE number = 1", "does not lead to its position"),
        ("DELETE FROM plies", "log is missing"),
        ("PRAGMA user_version = 999", "newer Oddboard"),
    ],
)
def test_check_finds_a_damaged_game_or_a_newer_database(oddboard, sql, cause):
    execute(DB, sql)
    assert cause in oddboard("check").err


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("MATRIX_USER=@bot:example.invalid", "no way to log in"),
        ("MATRIX_USER=bot\nMATRIX_PASSWORD=secret", "Give the whole id"),
        ("MATRIX_RECOVERY_KEY=EsTc", "MATRIX_USER is not set"),
        ("ODDBOARD_HEALTH=soon", "must be a port"),
        ("ODDBOARD_WORKERS=0", "from 1 to 99"),
        ("ODDBOARD_DB=data", "Cannot write"),
    ],
)
def test_check_says_which_setting_to_mend(oddboard, settings, cause):
    Path(".env").write_text(settings)
    assert cause in oddboard("check").err
