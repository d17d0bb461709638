"""Seeding."""

import pytest

from club.tournament import entries
from rules import Refusal
from tests.support.events import (
    entered,
)


def test_a_seed_that_is_given_again_changes_hands_and_no_seeds_clear_all():
    event = entries.seed(entries.seed(entered("swiss", 4), {3: 1, 4: 2}), {2: 1})
    assert entries.seeded(event, {}).people == (2, 4, 1, 3)
    assert entries.seeded(entries.seed(event, {}), {}).people == (1, 2, 3, 4)


@pytest.mark.parametrize("places", [{1: 0}, {1: 5}, {1: 2, 3: 2}])
def test_impossible_seeds_are_refused(places):
    with pytest.raises(Refusal, match="seed"):
        entries.seed(entered("swiss", 4), places)
