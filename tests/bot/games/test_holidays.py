"""A holiday reaches every community, and its allowance is the account's."""

import pytest

from club.durations import DAY


@pytest.mark.parametrize("booked_first", [False, True])
async def test_it_protects_an_untimed_game_in_another_community(venue, site, booked_first):
    other = site.place("other", "hall")
    if booked_first:
        await site.ok("alice", "holiday 10")
    await site.start_game("chess time=none", place=other)
    if not booked_first:
        assert "on holiday" in (await site.ok("alice", "holiday 10")).posts[0].text
    for line in ("nudge", "claim"):
        assert "on holiday until Monday 11 January 2027" in await site.refused("bob", line, other)
    venue.now += 10 * DAY
    await site.ok("bob", "nudge", other)


async def test_the_wait_after_a_nudge_stands_still(venue, site):
    other = site.place("other", "hall")
    await site.start_game("chess time=none", place=other)
    await site.ok("bob", "nudge", other)
    venue.now += 2 * DAY
    await site.ok("alice", "holiday 10", site.direct("alice"))
    venue.now += 14 * DAY
    assert "again in 1 day" in await site.refused("bob", "claim", other)
    venue.now += DAY
    assert (await site.ok("bob", "claim", other)).game.result == "0-1"


async def test_one_booked_ahead_covers_a_game_that_begins_later_elsewhere(venue, site):
    await site.ok("alice", "holiday 10 from=2027-01-02")
    game = await site.start_game(place=site.place("other", "hall"))
    for days, over in ((12, False), (1, True)):
        venue.now += days * DAY
        await site.catch_up()
        assert bool((await venue.game(game)).outcome) == over


async def test_another_communitys_larger_allowance_does_not_reach_here(site):
    other = site.place("other", "hall")
    await site.ok("root", "settings holidays=365", other)
    await site.start_game("chess time=none")
    assert "leaves out 1 place" in (await site.ok("alice", "holiday 300", other)).text
    await site.ok("bob", "nudge")


async def test_forgetting_does_not_renew_the_allowance(chat):
    for left in (22, 14):
        await chat.ok("alice: /holiday 10", "alice: /holiday 2 from=2027-06-01", "+8d")
        await chat.ok("alice: /forget", "alice: /confirm")
        await chat.restart()
        assert f"You have {left} days" in (await chat.ok("alice: /holiday")).text
    assert "14 days left" in await chat.refused("alice: /holiday 15")
    await chat.ok("bob: /holiday 30", "+365d", "alice: /holiday 30")
