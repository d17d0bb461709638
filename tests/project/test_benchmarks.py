"""The whole-bot benchmarks still run. What they measure is no test's business."""

import pytest

from benchmarks import flood, soak, whole_move

pytestmark = pytest.mark.slow


async def test_they_run_at_a_small_size(tmp_path, capsys):
    await whole_move.beside_the_floor(tmp_path, 2)
    await whole_move.late_in_a_game(tmp_path, 1, 4)
    await whole_move.with_many_stored(tmp_path, 2, 50)
    await soak.soak(tmp_path, 6, 5)
    await flood.measure(tmp_path, players=4, plies=6, moves=2)
    printed = capsys.readouterr().out
    assert printed.count("target within") == 3 + len(flood.COMMANDS)
    assert "after     30 moves" in printed
    assert "an idle process's longest pause" in printed
