"""`oddboard run` on both platforms, killed or stopped at seeded moments amid many games and faults."""

import asyncio
import random
import shutil
import time
from contextlib import AsyncExitStack
from itertools import cycle
from signal import SIGKILL, SIGTERM

import pytest

from bot.games.consistency import fault_in
from storage.database import open_database
from tests.support.discord.standin.server import Discord
from tests.support.durability.club import form_club
from tests.support.durability.crowd import DiscordCrowd, MatrixCrowd, seat_club_game
from tests.support.durability.faults import FAULTS
from tests.support.process import BotProcess

LONGEST_GAME = 140
PATIENCE = 180


class FaultRun:
    def __init__(self, bot, discord, homeserver, relay, listener, seed, stop_signal):
        self.bot = bot
        self.discord = discord
        self.homeserver = homeserver
        self.relay = relay
        self.listener = listener
        """A Matrix user who is in both rooms, and plays in neither."""
        self.rng = random.Random(seed)
        self.stop_signal = stop_signal
        self.second_server = discord.new_server("Annex", has_bot=True)
        self.on_discord, self.on_matrix = DiscordCrowd(discord), MatrixCrowd(listener)
        self.crowds = self.on_discord, self.on_matrix
        self.plain_room = self.encrypted_room = None
        self.may_be_doubled = set()
        self.unannounced = set()
        """The moves that a kill found stored and not yet announced."""

    @property
    def tables(self):
        return [table for crowd in self.crowds for table in crowd.tables]

    async def seat(self, games, new_player):
        players = [await new_player(name) for name in ("alice", "bob", "carol", "dave")]
        self.plain_room = await self.listener.create_room(*players[:2])
        self.encrypted_room = await self.listener.create_room(*players[2:], encrypted=True)
        self.on_matrix.rooms = {players[0]: self.plain_room, players[2]: self.encrypted_room}
        for number in range(games // 3):
            channel = self.second_server.channel if number % 3 == 2 else self.discord.channel
            pair = (self.discord.person(f"{side}{number}", channel=channel) for side in ("white", "black"))
            await self.on_discord.seat(*pair, self.rng.getrandbits(20) * 6 + number)
            await self.on_matrix.seat(
                *players[number % 2 * 2 :][:2], self.rng.getrandbits(20) * 6 + number + 3
            )
        await form_club(self.discord, self.listener, self.encrypted_room)
        for number in range(games // 3):
            pair = self.discord.person(f"member{number}"), players[2]
            await seat_club_game(
                *self.crowds, *pair, self.encrypted_room, self.rng.getrandbits(20) * 6 + number
            )

    async def move_to(self, room):
        """The players of the plain room follow it to its successor."""
        table = next(
            each for each in self.on_matrix.tables if self.on_matrix.rooms[each.players[0]] == self.plain_room
        )
        for player in (*table.players, self.listener):
            await player.client.join(room)
            await player.sees_join(room, player.id)
        self.plain_room = self.on_matrix.rooms[table.players[0]] = room

    async def play_until(self, done, last_ply):
        """Fails if no board comes for too long. The kills leave so many unsent that no total time fits."""
        shown = 0
        async with asyncio.timeout(PATIENCE) as patience:
            while not done():
                if shown < (shown := sum(len(table.shown) for table in self.tables)):
                    patience.reschedule(asyncio.get_running_loop().time() + PATIENCE)
                for crowd in self.crowds:
                    await crowd.play(last_ply)
                await asyncio.sleep(0.01)

    async def run_until_killed(self, faults, last_ply):
        if not faults:
            await self.bot.launch()
            await asyncio.sleep(self.rng.uniform(0, 2.5))
            return await self.kill(starting=True)
        await self.bot.start()
        async with AsyncExitStack() as stack:
            await self.play_for(self.rng.uniform(0, 0.3), last_ply)
            for fault in faults:
                await stack.enter_async_context(fault(self))
            await self.play_for(self.rng.uniform(0.02, 0.7), last_ply)
            await self.kill()

    async def play_for(self, seconds, last_ply):
        end = time.monotonic() + seconds
        await self.play_until(lambda: time.monotonic() > end, last_ply)

    async def kill(self, *, starting=False):
        if self.stop_signal is SIGKILL:
            await self.bot.kill()
        else:
            status = await self.bot.terminate()
            assert status == 0 or (starting and status == -SIGTERM), self.bot.log
        for crowd in self.crowds:
            crowd.listen()
            crowd.after_kill()
        await self.audit(whole=False)

    async def audit(self, *, whole):
        """Compare a copy of the database, as the kill left it, with what the players sent and saw."""
        copy = self.bot.database.parent / "copy"
        shutil.rmtree(copy, ignore_errors=True)
        copy.mkdir()
        for file in copy.parent.glob("oddboard.db*"):
            shutil.copy(file, copy)
        async with open_database(copy / "oddboard.db") as db:
            for table in self.tables:
                game, log = await db.read.games.get(table.id), await db.read.games.log(table.id)
                stored = [ply.move for ply in log[1:]]
                assert stored == table.first_moves(len(stored)), "a move was applied twice, or out of order"
                assert len(stored) >= table.known, "an acknowledged move was lost"
                assert (game.status, game.fen) == ("playing", log[-1].fen)
                assert not whole or fault_in(game, log) is None
                self.unannounced |= {
                    (table.id, ply) for ply in range(table.acknowledged + 1, len(stored) + 1)
                }
                table.learn(len(stored))

    async def go_on(self):
        """Check that every game can take two more moves."""
        await self.bot.start()
        goals = {table: table.known + 2 for table in self.tables}
        await self.play_until(lambda: all(table.acknowledged == goals[table] for table in goals), goals.get)
        assert await self.bot.terminate() == 0
        await self.audit(whole=True)


@pytest.mark.timeout(3600)
@pytest.mark.parametrize(
    ("kills", "games", "stop_signal"),
    [
        (9, 6, SIGKILL),
        pytest.param(200, 24, SIGKILL, marks=pytest.mark.full),
        pytest.param(40, 12, SIGTERM, marks=pytest.mark.full),
    ],
)
async def test_no_move_is_lost_or_doubled(
    tmp_path, config, homeserver, relay, new_player, kills, games, stop_signal
):
    async with Discord().listening() as discord, BotProcess(tmp_path, discord, config.matrix) as bot:
        run = FaultRun(
            bot, discord, homeserver, relay, await new_player("watcher"), seed=kills, stop_signal=stop_signal
        )
        await bot.start()
        await run.seat(games, new_player)
        await run.kill()
        faults = cycle(run.rng.sample(FAULTS, len(FAULTS)))
        for number in range(1, kills):
            at_once = 0 if number % 8 == 0 else 1 if kills > len(FAULTS) else 3
            last_ply = LONGEST_GAME * (number + 20) // (kills + 20)
            await run.run_until_killed(
                [next(faults) for _ in range(at_once)], lambda table, ply=last_ply: ply
            )
        await run.go_on()

    for crowd in run.crowds:
        for (table, ply), texts in crowd.refusals.items():
            assert sum("not your turn" in text for text in texts) < table.sent[ply], (
                "an event was handled twice"
            )
    for table in run.tables:
        assert table.plies_shown == sorted(table.plies_shown), "a board came out of order"
        missing = set(range(1, table.known + 1)) - set(table.plies_shown)
        assert not any(map(table.is_owed, missing)), "a board was lost"
        assert len(missing) <= bot.log.count(f"a message about {table.id} was given up"), "a board was lost"
        assert table.doubles <= run.may_be_doubled
    print(
        f"{kills} kills, {games} games, {sum({each.id: each.known for each in run.tables}.values())} moves; "
        f"{len(run.unannounced)} were stored and not yet announced at a kill; "
        f"{sum(len(table.doubles) for table in run.tables)} boards were posted twice, by a new Matrix device"
    )
    assert run.unannounced or stop_signal is SIGTERM, "no kill fell between a commit and its announcement"
    for secret in (discord.token, config.matrix.password, "syt_", "-secret"):
        assert secret not in bot.log
    assert "Traceback" not in bot.log
