import pytest

from bot import delivery
from tests.bot.venue import Venue
from tests.chat import Chat


@pytest.fixture
async def venue(tmp_path):
    async with Venue(tmp_path) as venue:
        yield venue


@pytest.fixture
def site(venue):
    return venue.one


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(delivery, "FIRST_RETRY", 0.005)
    monkeypatch.setattr(delivery, "LONGEST_RETRY", 0.05)


@pytest.fixture
async def asking_chat(tmp_path):
    """A chat in which `resign` asks first, as it does for people."""
    async with Chat(tmp_path, scripted=False) as chat:
        yield chat
