import pytest

from tests.bot.conftest import venue  # noqa: F401
from tests.tournament.cup import Cup


@pytest.fixture
def cup(chat):
    return Cup(chat)
