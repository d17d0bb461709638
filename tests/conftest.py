import asyncio
from contextlib import asynccontextmanager

import pytest
from hypothesis import HealthCheck, settings

from storage.database import Database
from tests.support.chat import Chat
from tests.support.timings import timings_for

# A busy machine must not fail a test.
settings.register_profile("untimed", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("untimed")

SERVER_FIXTURES = {"homeserver", "discord"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SERVER_FIXTURES.intersection(item.fixturenames):
            item.add_marker("server")


@pytest.fixture
async def chat(tmp_path):
    async with Chat(tmp_path) as chat:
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
