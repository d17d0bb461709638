"""A club of a Discord server and an encrypted Matrix room, through kills and each platform's outage."""

import asyncio
import re
from contextlib import asynccontextmanager

import pytest

from bot.games.consistency import fault_in
from storage.database import read_only
from tests.support.discord.standin.server import Discord
from tests.support.durability.club import form_club
from tests.support.matrix.players import until
from tests.support.matrix.table import is_picture
from tests.support.process import BotProcess

pytestmark = pytest.mark.xdist_group("synapse")
FOOLS_MATE = ("f3", "e5", "g4", "Qh4")
PATIENCE = 120


class BothPlatforms:
    def __init__(self, bot, discord, relay, room):
        self.bot, self.discord, self.relay, self.room = bot, discord, relay, room

    async def stored(self, wanted):
        """Wait until `wanted` finds something in the database."""
        async with asyncio.timeout(PATIENCE):
            while True:
                async with read_only(self.bot.database) as tables:
                    if found := await wanted(tables):
                        return found
                await asyncio.sleep(0.05)

    async def move(self, player, game, ply):
        """Play that ply of the fool's mate once the player has been shown the board before it."""
        board = f"{game}-{ply}.png"
        if hasattr(player, "slash"):
            shown, *_ = await self.discord.until(
                lambda: [each for each in player.visible if board in (file.name for file in each.files)]
            )
            assert player.id in shown.pinged
            await player.slash("move", move=FOOLS_MATE[ply], game=game)
        else:
            shown, *_ = await until(
                lambda: [each for each in player.heard if each.content.get("filename") == board]
            )
            assert shown.encrypted
            await player.say(self.room, f"!move {FOOLS_MATE[ply]} game={game}")
        await self.stored(lambda tables: tables.games.log(game, ply + 1))

    async def kill(self):
        await self.bot.kill()
        await self.bot.start()

    @asynccontextmanager
    async def without_matrix(self):
        await self.relay.stop()
        await self.bot.reaches(discord="up", matrix="down")
        yield
        await self.relay.start()
        await self.bot.reaches(discord="up", matrix="up")

    @asynccontextmanager
    async def without_discord(self):
        self.discord.down = True
        await self.discord.gateway.drop()
        await self.bot.reaches(discord="down", matrix="up")
        yield
        self.discord.down = False
        await self.bot.reaches(discord="up", matrix="up")


@asynccontextmanager
async def club_of(tmp_path, config, relay, owner, *others):
    async with Discord().listening() as discord, BotProcess(tmp_path, discord, config.matrix) as bot:
        await bot.start()
        room = await owner.create_room(*others, encrypted=True)
        await form_club(discord, owner, room)
        yield BothPlatforms(bot, discord, relay, room)
    assert "Traceback" not in bot.log


@pytest.mark.timeout(600)
async def test_a_rated_game_to_mate(tmp_path, config, relay, new_player):
    bob = await new_player("bob")
    async with club_of(tmp_path, config, relay, bob) as scene:
        alice = scene.discord.person("alice")
        await alice.slash("play", variant="chess", color="white")
        challenge = await bob.next_message(containing="alice challenges anyone")
        game = re.search(r"!accept (\w+)", challenge.text)[1]
        await bob.say(scene.room, f"!accept {game}")
        await bob.next_message(where=is_picture)
        async with scene.without_matrix():
            await scene.move(alice, game, 0)
            await alice.sees("1. f3")
        await scene.kill()
        async with scene.without_discord():
            await scene.move(bob, game, 1)
            await bob.next_message(containing="1… e5")
        await scene.move(alice, game, 2)
        await scene.kill()
        await scene.move(bob, game, 3)
        assert "bob 1662? (+162)" in (await alice.sees("Black wins by checkmate")).text
        assert "Black wins by checkmate" in (await bob.next_message(containing="alice 1338? (-162)")).text
        await alice.slash("leaderboard")
        await alice.sees("1. bob 1662?")
        assert all(bob.id not in message.text for message in scene.discord.messages)
        assert all(alice.id not in str(heard.content) for heard in bob.heard)


@pytest.mark.full
@pytest.mark.timeout(1200)
async def test_eight_players_from_both_platforms_finish_a_swiss(tmp_path, config, relay, new_player):
    on_matrix = [await new_player(f"m{number}") for number in range(4)]
    async with club_of(tmp_path, config, relay, *on_matrix) as scene:
        on_discord = [scene.discord.person(f"d{number}") for number in range(4)]
        organiser, players = on_discord[0], {each.id: each for each in (*on_discord, *on_matrix)}
        await organiser.slash("tournament create", name="Open", variant="chess", format="swiss", rounds=3)
        await on_matrix[0].next_message(containing="Entries open")
        for player in on_discord:
            await player.slash("tournament join")
            await player.sees(f"{player.account.name} joins")
        for player in on_matrix:
            await player.say(scene.room, "!tournament join")
        await organiser.sees("Entered (8)")
        await organiser.slash("tournament start")
        await organiser.press("Yes")

        async def play(games, plies, platform=None):
            """Each game goes on for as long as its player to move is on that platform, or on any."""
            for game in games:
                for ply in range(reached.get(game.id, 0), plies):
                    seat = game.seats[ply % 2]
                    if platform not in (None, seat.platform):
                        break
                    person = await scene.stored(lambda tables, seat=seat: tables.people.get(seat.account))
                    await scene.move(players[person.account], game.id, ply)
                    reached[game.id] = ply + 1

        reached, played = {}, []
        for outage, working in (
            (scene.without_matrix, "discord"),
            (scene.without_discord, "matrix"),
            (None, None),
        ):
            games = await scene.stored(lambda tables: tables.games.all_going())
            await play(games, 1)
            if outage:
                async with outage():
                    await play(games, 3, working)
            await scene.kill()
            await play(games, 4)
            played += games
        await organiser.sees("Finished.")
        await on_matrix[0].next_message(containing="Finished.")
        assert len({frozenset((game.white, game.black)) for game in played}) == 12
        assert any(len({seat.platform for seat in game.seats}) == 2 for game in played)
        async with read_only(scene.bot.database) as tables:
            for game in [await tables.games.get(each.id) for each in played]:
                assert (game.result, fault_in(game, await tables.games.log(game.id))) == ("0-1", None)
                assert game.rating_changes
