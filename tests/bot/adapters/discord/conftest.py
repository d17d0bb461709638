import logging

import pytest

from bot.adapters.discord import adapter as adapter_module
from bot.adapters.discord import session
from bot.config import Config
from tests.support.discord.fake_host import FakeHost, running
from tests.support.discord.standin.server import Discord
from tests.support.whole_bot import WholeBot, assert_clean_log


@pytest.fixture
async def discord(monkeypatch, caplog):
    """The stand-in. A test fails if the bot breaks one of Discord's rules, logs an error or logs a token."""
    monkeypatch.setattr(session, "PULSE", 0.05)
    monkeypatch.setattr(adapter_module, "FIRST_WAIT", 0.05)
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
async def adapter(discord, host):
    """The adapter, serving the fake host."""
    async with running(discord, host) as started:
        yield started


@pytest.fixture
async def bot(discord, tmp_path, timings):
    """The whole bot, serving, once it has introduced itself."""
    async with WholeBot(
        Config(db=tmp_path / "oddboard.db", discord_token=discord.token, timings=timings)
    ) as whole:
        await discord.until(lambda: discord.server.welcome.messages, "the introduction")
        yield whole
