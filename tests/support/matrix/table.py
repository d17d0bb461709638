"""A game on the test homeserver, as its two players see it."""

import asyncio
import re

from tests.support.picture_reader import read_board, read_tokens


def is_picture(heard):
    return heard.content.get("msgtype") == "m.image"


def game_id(heard):
    if is_picture(heard):
        return heard.content["filename"].partition("-")[0]
    return re.match(r"<b>[^<]+</b> <code>(\w+)</code>", heard.html)[1]


async def next_board(player, room, game):
    """The game's next board. A routine one has its text as a caption; any other is followed by its text."""
    board = await player.next_message(room, containing=game, where=is_picture)
    return board if "<b>" in board.html else await player.with_words(board)


class MatrixTable:
    """One game. `first` is its first board, at which its thread starts, and `board` its latest."""

    def __init__(self, bot, room, white, black, first):
        self._bot = bot
        self.room = room
        self.white, self.black = white, black
        self.first = self.board = first
        self.id = game_id(first)

    @classmethod
    async def start(cls, bot, room, white, black, variant="chess", options=""):
        await white.say(room, f"!play {variant} {black.id} color=white {options}")
        code = game_id(await black.next_message(room, containing="challenges"))
        await black.say(room, f"!accept {code}")
        first = await next_board(white, room, code)
        await bot.settle()
        return cls(bot, room, white, black, first)

    @property
    def boards(self):
        """The boards that White has seen announced, in order."""
        pictures = filter(is_picture, self.white.heard)
        return [each for each in pictures if not each.reply_to and game_id(each) == self.id]

    def player(self, color):
        return getattr(self, str(color))

    async def next_board(self):
        self.board = await next_board(self.white, self.room, self.id)
        await self._bot.settle()
        return self.board

    async def play(self, player, line, **how):
        await player.say(self.room, line, **how)
        return await self.next_board()

    async def assert_shows(self, position):
        """Download the latest board and read the position back from it."""
        picture = await self.black.download(self.board)
        assert await asyncio.to_thread(read_board, picture, position.variant) == dict(position.diagram.pieces)
        if position.diagram.tokens:
            assert read_tokens(picture, position.variant) == position.diagram.tokens
