import asyncio
import gc
import shutil
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest
from hypothesis import HealthCheck, settings

from engine.cache import is_compiled
from storage.database import Database, open_database
from tests.support.chat import Chat
from tests.support.paths import ROOT
from tests.support.timings import timings_for

# A busy machine must not fail a test.
settings.register_profile("untimed", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("untimed")

SERVER_FIXTURES = {"homeserver", "discord"}


def pytest_configure():
    if not is_compiled():  # Once, and before any test's time limit runs.
        subprocess.run([sys.executable, "-m", "engine.loading"], cwd=ROOT, check=True)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SERVER_FIXTURES.intersection(item.fixturenames):
            item.add_marker("server")


def pytest_collection_finish():
    gc.freeze()  # The collected tests live until the end, so no garbage collection needs to look at them.


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    async def create():
        async with open_database(path):
            pass

    path = tmp_path_factory.mktemp("empty") / "oddboard.db"
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(create())
    return path


@pytest.fixture
def bot_folder(tmp_path, empty_database):
    """A folder with an empty database. Copying one is quicker than running the migrations."""
    shutil.copy(empty_database, tmp_path)
    return tmp_path


@pytest.fixture
async def chat(bot_folder):
    async with Chat(bot_folder) as chat:
        yield chat


@pytest.fixture
def timings(request):
    return timings_for(request)


@pytest.fixture(autouse=True)
def no_thread_is_awaited_under_the_write_lock(monkeypatch):
    """Every test fails if a task hands work to a thread or a process while it is in a transaction."""
    writing, offences = set(), []
    write, run_in_executor = Database.write, asyncio.BaseEventLoop.run_in_executor

    @asynccontextmanager
    async def watched_write(db):
        async with write(db) as tables:
            writing.add(task := asyncio.current_task())
            try:
                yield tables
            finally:
                writing.remove(task)

    def watched_run(loop, executor, work, *inputs):
        if asyncio.current_task(loop) in writing:
            offences.append(work)
        return run_in_executor(loop, executor, work, *inputs)

    monkeypatch.setattr(Database, "write", watched_write)
    monkeypatch.setattr(asyncio.BaseEventLoop, "run_in_executor", watched_run)
    yield
    assert not offences
