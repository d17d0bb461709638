import pytest

from rules.betza import compile_betza


@pytest.mark.parametrize(
    ("betza", "forward", "ends"),
    [
        ("fF", 1, {(-1, 1), (1, 1)}),
        ("fF", -1, {(-1, -1), (1, -1)}),
        ("vN", 1, {(1, 2), (-1, 2), (1, -2), (-1, -2)}),
        ("sbW", 1, {(1, 0), (-1, 0), (0, -1)}),
        ("fR4", 1, {(0, 4)}),
    ],
)
def test_betza_directions_and_ranges(betza, forward, ends):
    assert {path[-1] for path in compile_betza(betza, forward)} == ends


@pytest.mark.parametrize("betza", ["mRcpR", "NN", "fzB"])
def test_betza_outside_the_subset_is_rejected(betza):
    with pytest.raises(ValueError, match="supported subset"):
        compile_betza(betza)
