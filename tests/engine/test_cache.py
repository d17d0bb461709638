"""Compiling once, and only in workers."""

import subprocess
import sys

import pytest

from engine import cache
from tests.support.paths import ROOT

WHOLE_BOT = """
import asyncio, sys, tempfile
from pathlib import Path
import bot.adapters.discord, bot.adapters.matrix, bot.cli.serve
from tests.support.chat import Chat

async def main(folder):
    async with Chat(Path(folder)) as chat:
        await chat.ok("alice: /play chess computer color=black", "alice: /hint", "alice: /draw")

with tempfile.TemporaryDirectory() as folder:
    asyncio.run(main(folder))
print(sorted({"numba", "llvmlite", "numpy"} & set(sys.modules)))
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_home", lambda: tmp_path / "cache")
    cache.cache_folder.cache_clear()
    yield tmp_path / "cache"
    cache.cache_folder.cache_clear()


def copy_of_the_source(folder, monkeypatch):
    for name in ("engine/scores.py", "engine/compiled/one_move/search.py", "rules/board/encoding.py"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("PAWN = 100")
    monkeypatch.setattr(cache, "ENGINE", folder / "engine")
    cache.cache_folder.cache_clear()


@pytest.mark.parametrize(
    "name", ["engine/scores.py", "engine/compiled/one_move/search.py", "rules/board/encoding.py"]
)
def test_a_change_to_the_source_is_compiled_again_and_the_old_code_is_removed(
    home, tmp_path, monkeypatch, name
):
    copy_of_the_source(tmp_path, monkeypatch)
    assert not cache.is_compiled()
    cache.note_compiled()
    old = cache.cache_folder()
    assert cache.is_compiled() and home in old.parents
    (tmp_path / name).write_text("PAWN = 200")
    cache.cache_folder.cache_clear()
    assert not cache.is_compiled()
    cache.note_compiled()
    assert cache.is_compiled() and not old.exists()


def test_two_installations_leave_each_others_code_alone(home, tmp_path, monkeypatch):
    folders = []
    for name in ("one", "other"):
        copy_of_the_source(tmp_path / name, monkeypatch)
        cache.note_compiled()
        folders.append(cache.cache_folder())
    assert len(set(folders)) == 2 and all(folder.exists() for folder in folders)


def test_a_folder_that_cannot_be_written_to_is_named_with_the_remedy(home):
    home.write_text("a file is in the way")
    cache.note_compiled()
    assert cache.cache_folder() is None and not cache.is_compiled()
    assert str(home) in cache.compiling_notice() and "XDG_CACHE_HOME" in cache.compiling_notice()


@pytest.mark.slow
def test_a_second_process_compiles_nothing():
    assert subprocess.check_output([sys.executable, "-m", "engine.loading"], cwd=ROOT) == b""


@pytest.mark.slow
def test_the_bots_own_process_loads_neither_numba_nor_numpy():
    assert subprocess.check_output([sys.executable, "-c", WHOLE_BOT], cwd=ROOT) == b"[]\n"
