import random

from pytest import approx

from club.durations import DAY
from club.rating import Rating, RatingRecord, rate, updated


def test_glickmans_published_example():
    games = [(Rating(1400, 30), 1), (Rating(1550, 100), 0), (Rating(1700, 300), 0)]
    rating = updated(Rating(1500, 200, 0.06), games)
    assert rating.value == approx(1464.06, abs=0.01)
    assert rating.deviation == approx(151.52, abs=0.01)
    assert rating.volatility == approx(0.05999, abs=0.00001)


def test_a_rating_is_provisional_until_it_has_settled_and_again_after_years_away():
    record = RatingRecord()
    assert str(record.rating) == "1500?"
    for game in range(20):
        record, _ = rate(record, RatingRecord(Rating(1500, 60)), game % 2, 0)
    assert not record.rating_at(0).provisional
    assert record.rating_at(10 * 365 * DAY).provisional
    assert (record.wins, record.draws, record.losses) == (10, 0, 10)


def test_a_win_is_worth_more_than_a_draw_and_a_draw_more_than_a_loss():
    rng = random.Random(1)
    for _ in range(300):
        player, opponent = (
            RatingRecord(Rating(rng.uniform(400, 3000), rng.uniform(30, 350))) for _ in range(2)
        )
        loss, draw, win = (rate(player, opponent, score, 0)[1].points for score in (0, 0.5, 1))
        assert loss < draw < win
        assert loss < 0 < win
