"""Estimates of rounds and games."""

import pytest

from club.tournament import progress
from club.tournament.workload import Workload, workload
from tests.support.events import (
    entered,
)


@pytest.mark.parametrize(
    ("form", "players", "expected"),
    [
        ("roundrobin", 5, Workload(5, 4, 4, 5)),
        ("double", 4, Workload(6, 6, 6, 6)),
        ("swiss", 64, Workload(6, 6, 6, 6)),
        ("swiss", 7, Workload(3, 2, 3, 3)),
        ("knockout", 64, Workload(6, 1, 12, 12)),
        ("championship", 23, Workload(7, 6, 7, 3)),
    ],
)
def test_the_workload_of_each_format(form, players, expected):
    assert workload(progress.start(entered(form, players), {}, 0)) == expected
