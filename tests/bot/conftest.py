import pytest

from tests.support.chat import Chat
from tests.support.venue import Venue


@pytest.fixture
async def venue(tmp_path, timings):
    async with Venue(tmp_path, timings=timings) as venue:
        yield venue


@pytest.fixture
def site(venue):
    return venue.one


@pytest.fixture
async def asking_chat(tmp_path):
    """A chat in which `resign` asks first, as it does for people."""
    async with Chat(tmp_path, scripted=False) as chat:
        yield chat
