import logging
from dataclasses import replace
from functools import partial

import pytest

from bot.backoff import Backoff
from bot.config import Config
from tests.support.discord.fake_host import FakeHost, running_adapter
from tests.support.discord.standin.server import Discord
from tests.support.timings import timings_for
from tests.support.whole_bot import WholeBot, assert_clean_log


@pytest.fixture
def timings(request):
    shortened = {
        "report_every": 0.05,
        "probe_every": 0.75,
        "reconnect": Backoff(0.05, 120),
        "command_sync_retry": Backoff(0.05, 3600),
    }
    return timings_for(request, discord=shortened)


@pytest.fixture
async def discord(caplog):
    """The stand-in. A test fails if the bot breaks one of Discord's rules, logs an error or logs a token."""
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.INFO, "aiosqlite")
    caplog.handler.setLevel(logging.DEBUG)
    async with Discord().listening() as standin:
        yield standin
    assert_clean_log(caplog, "-secret")


@pytest.fixture
def alice(discord):
    return discord.person("alice")


@pytest.fixture
def bob(discord):
    return discord.person("bob")


@pytest.fixture
def host():
    return FakeHost()


@pytest.fixture
def config(discord, timings):
    return Config(discord_token=discord.token, timings=timings)


@pytest.fixture
def running(discord, config, host):
    """`async with running()` runs the adapter on the fake host. Keywords change its configuration."""
    return partial(running_adapter, discord, config, host)


@pytest.fixture
async def adapter(running):
    """The adapter, serving the fake host."""
    async with running() as started:
        yield started


@pytest.fixture
async def bot(discord, config, tmp_path):
    """The whole bot, serving, once it has introduced itself."""
    async with WholeBot(replace(config, db=tmp_path / "oddboard.db")) as whole:
        await discord.until(lambda: discord.server.welcome.messages, "the introduction")
        yield whole
