"""One Synapse for all these tests. Each test gets new accounts, and so sees nothing of another."""

import logging

import pytest

from bot.backoff import Backoff
from bot.config import Config, MatrixConfig
from tests.support.matrix.echo import EchoBot
from tests.support.matrix.homeserver import Relay, running_synapse
from tests.support.matrix.players import MatrixPlayer
from tests.support.timings import timings_for
from tests.support.whole_bot import WholeBot, assert_clean_log

SYNAPSE_TOKENS_BEGIN = "syt_"


@pytest.fixture(scope="session")
def homeserver(tmp_path_factory):
    with running_synapse(tmp_path_factory.mktemp("synapse")) as server:
        yield server


@pytest.fixture
def timings(request):
    return timings_for(request, matrix={"retry": Backoff(0.05, 30)})


@pytest.fixture
async def relay(homeserver):
    relay = Relay(homeserver.url)
    await relay.start()
    yield relay
    await relay.stop()


@pytest.fixture
async def account(homeserver):
    """The bot's account."""
    return await homeserver.register("oddboard")


@pytest.fixture
def config(relay, account, tmp_path, timings):
    matrix = MatrixConfig(relay.url, account["user_id"], account["password"])
    return Config(db=tmp_path / "oddboard.db", matrix=matrix, timings=timings)


@pytest.fixture
async def new_player(homeserver, account):
    players = []

    async def create(name):
        players.append(
            player := MatrixPlayer(homeserver, await homeserver.register(name), account["user_id"])
        )
        await player.start()
        return player

    yield create
    for player in players:
        await player.stop()


@pytest.fixture
async def alice(new_player):
    return await new_player("alice")


@pytest.fixture
async def bob(new_player):
    return await new_player("bob")


@pytest.fixture
async def idle_echo(config):
    """The adapter under an echoing host, not yet started."""
    bot = EchoBot(config)
    yield bot
    await bot.stop()


@pytest.fixture
async def echo(idle_echo):
    await idle_echo.start()
    return idle_echo


@pytest.fixture
async def bot(config, caplog):
    """The whole bot, serving. A test fails if it logs an error, its password or an access token."""
    caplog.set_level(logging.INFO, "aiosqlite")
    caplog.set_level(logging.DEBUG)
    async with WholeBot(config) as whole:
        yield whole
    assert_clean_log(caplog, config.matrix.password, SYNAPSE_TOKENS_BEGIN)
