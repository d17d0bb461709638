"""Tournaments through the real bot."""

import pytest

from club.durations import DAY
from tests.support.discord.standin.rates import RateLimits
from tests.support.discord.table import Table
from tests.support.scripts import ARMIES, pairs_in


async def begin(organiser):
    question = await organiser.slash("tournament start")
    assert question.private
    await organiser.press("Yes", on=question.message)
    return await organiser.sees("Pairings, White first")


async def test_a_small_championship(discord, bot, alice):
    people = {name: discord.person(name) for name in ("ann", "bob", "cy")}
    await alice.slash("tournament create", name="Winter Cup", variant="armies", format="championship")
    entries = await alice.sees("Entries open")
    for person in people.values():
        await person.press("Join", on=entries)
    pairings = await begin(alice)
    await bot.settle()
    tables = [Table(bot, game, "armies", people[w], people[b]) for game, w, b in pairs_in(pairings)]
    for table in tables:
        for color, answer in ARMIES.setup:
            await table.do(getattr(table, color), "setup", choice=answer)
    mated = tables[0]
    winner, second = mated.white, mated.black
    [paused] = [table for table in tables if table.black is winner]
    [flagged] = [table for table in tables if table.white is second]
    await mated.play(*ARMIES.moves)
    await flagged.play("e4", "e5", "d4")
    await paused.play("e4")

    await winner.slash("holiday", days="10")
    assert (await paused.white.sees("is on holiday")).pinged == {paused.white.id}
    await bot.restart()
    await bot.wait(15 * DAY + 1)
    assert "White wins on time" in flagged.board.text
    await paused.move(winner, "e5")
    await paused.resign(paused.white)

    end = await alice.sees(f"@{winner.account.name} wins the tournament!")
    assert f"2. {second.account.name}: 1\n3. {paused.white.account.name}: 0" in end.text
    assert end.pinged == {winner.id}
    assert (await discord.download(end.files[0])).startswith(b"\x89PNG")
    assert len((await alice.press("Export", on=end)).messages[-1].files) == 5


@pytest.mark.full
async def test_32_games_start_within_the_rate_limits_and_behind_everything_else(discord, bot, alice):
    field = [discord.person(f"player{number}") for number in range(64)]
    await alice.slash("tournament create", name="Open", variant="chess", format="swiss")
    discord.rates = RateLimits(window=1)
    await alice.slash("tournament add", players=" ".join(f"<@{each.id}>" for each in field))
    pairings = await begin(alice)
    game, white, _ = pairs_in(pairings)[-1]
    [mover] = [each for each in field if each.account.name == white]
    await mover.slash("move", move="e4")
    reply = await alice.slash("tournament list")
    await bot.settle()

    said = discord.messages
    boards = [each for each in discord.channel.messages if each.files]
    assert len(boards) == len(discord.server.threads) == len(pairs_in(pairings)) == 32
    assert all(len(board.pinged) == 2 for board in boards)
    [move] = discord.channels[next(board.id for board in boards if game in board.text)].messages
    assert said.index(pairings) < said.index(boards[0])
    assert max(said.index(reply.message), said.index(move)) < said.index(boards[-1])
    assert discord.violations == []
