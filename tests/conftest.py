import pytest
from hypothesis import HealthCheck, settings

from tests.support.chat import Chat
from tests.support.timings import timings_for

# A busy machine must not fail a test.
settings.register_profile("untimed", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("untimed")


@pytest.fixture
async def chat(tmp_path):
    async with Chat(tmp_path) as chat:
        yield chat


@pytest.fixture
def timings(request):
    return timings_for(request)
