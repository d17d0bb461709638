import pytest

from tests.support.chat import Chat
from tests.support.venue import Venue


@pytest.fixture
async def venue(bot_folder, timings):
    async with Venue(bot_folder, timings=timings) as venue:
        yield venue


@pytest.fixture
def site(venue):
    return venue.one


@pytest.fixture
async def asking_chat(bot_folder):
    """A chat in which `resign` asks first, as it does for people."""
    async with Chat(bot_folder, scripted=False) as chat:
        yield chat
