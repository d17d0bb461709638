import pytest

from bot.chat import limits
from bot.chat.limits import Limiter, Rate
from rules import Refusal


def test_an_allowance_is_one_persons_and_comes_back_with_time():
    now, rate = 0, Rate("tries", 3, 10)
    limiter = Limiter(lambda: now, enabled=True)
    for _ in range(3):
        limiter.spend(rate, "alice")
    with pytest.raises(Refusal, match=r"too many tries at once\. Try again in 10 seconds"):
        limiter.spend(rate, "alice")
    limiter.spend(rate, "bob")
    now = 10
    limiter.spend(rate, "alice")


@pytest.mark.parametrize(
    ("rate", "line"), [(limits.COMMANDS, "games"), (limits.PICTURES, "render chess"), (limits.FILES, "gif")]
)
async def test_a_flood_is_refused_and_other_people_are_served(site, rate, line):
    await site.start_game(white="carol")
    for _ in range(rate.burst):
        await site.ok("alice", line)
    assert f"too many {rate.what}" in await site.refused("alice", line)
    await site.ok("carol", line)


async def test_computer_time_is_limited_and_the_move_is_not_half_made(venue, site):
    game = (await site.ok("alice", "play chess computer color=white")).game.id
    for _ in range(limits.COMPUTER_MOVES.burst):
        venue.app.limiter.spend(limits.COMPUTER_MOVES, "one alice")
    for line in ("move e4", "hint"):
        assert "too many computer moves" in await site.refused("alice", line)
    assert await venue.moves(game) == []


@pytest.mark.parametrize(
    ("limit", "line"),
    [
        ("MAX_GAMES", "play chess solo"),
        ("MAX_COMPUTER_GAMES", "play chess computer color=white"),
        ("MAX_CHALLENGES", "play chess"),
    ],
)
async def test_open_games_and_challenges_have_a_limit(site, limit, line):
    for _ in range(getattr(limits, limit)):
        await site.ok("alice", line)
    assert "the limit" in await site.refused("alice", line)


async def test_the_terminal_has_no_limits(chat):
    for _ in range(limits.COMMANDS.burst):
        await chat.ok("alice: /help")
    assert (await chat.send("alice: /help")).ok
