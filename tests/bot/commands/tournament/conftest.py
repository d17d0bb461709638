import pytest

from tests.support.cup import Cup


@pytest.fixture
def cup(chat):
    return Cup(chat)
