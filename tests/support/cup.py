"""One tournament, called Cup and organised by olga, driven through the chat."""

import csv
import io

from bot.adapters.terminal import PLATFORM, ROOM
from bot.chat.interfaces import Request
from bot.chat.messages import User

FOOLS_MATE = ("f3", "e5", "g4", "Qh4")


class Cup:
    def __init__(self, chat):
        self.chat = chat

    async def enter(self, form, players, terms="variant=chess"):
        """Create it, and have p1, p2… join."""
        await self.chat.ok(f"olga: /tournament create Cup format={form} {terms}")
        for number in range(1, players + 1):
            await self.do("join", by=f"p{number}")

    async def begin(self, form, players, terms="variant=chess"):
        await self.enter(form, players, terms)
        return await self.do("start")

    async def do(self, verb, rest="", by="olga"):
        return await self.chat.ok(f"{by}: /tournament {verb} Cup {rest}")

    async def refused(self, verb, rest="", by="olga"):
        return await self.chat.refused(f"{by}: /tournament {verb} Cup {rest}")

    async def games(self):
        (reply,) = await self.do("pairings")
        return reply["games"]

    async def game_of(self, player):
        return next(game for game in await self.games() if player in players_of(game))

    async def table(self):
        (reply,) = await self.do("standings", "text=yes")
        return reply

    async def points(self):
        return {row["player"]: row["points"] for row in (await self.table())["standings"]}

    async def finished(self):
        return (await self.table())["finished"]

    async def resign(self, game, player):
        return await self.chat.ok(f"{player}: /resign game={game['id']}")

    async def draw(self, game):
        return await self.chat.ok(*(f"{player}: /draw game={game['id']}" for player in players_of(game)))

    async def play_round(self):
        """The player with the lower number wins each game in play. Returns the last answer."""
        for game in await self.games():
            answer = await self.resign(game, max(players_of(game), key=lambda name: int(name[1:])))
        return answer

    async def play_out(self):
        while await self.games():
            answer = await self.play_round()
        assert await self.finished()
        return answer

    async def export(self):
        """The files' texts, as `pgn`, `trf`, `standings` and `log`."""
        files = (await self.do("export")).files
        kinds = (file.stem.split("-")[1] if file.suffix == ".csv" else file.suffix[1:] for file in files)
        return {kind: file.read_bytes().decode() for kind, file in zip(kinds, files, strict=True)}


def request(chat, name, call, place=ROOM):
    return Request(f"{name} {call}", User(PLATFORM, name, name), place, call, chat.clock(), {}, False)


def players_of(game):
    return game["white"], game["black"]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))
