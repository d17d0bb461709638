"""A game on the stand-in, as its two players see it."""

import asyncio

import rules
from tests.support.picture_reader import read_board, read_tokens


class Table:
    def __init__(self, bot, game_id, variant, white, black):
        self._bot = bot
        self.id = game_id
        self.variant = rules.find_variant(variant)
        self.white, self.black = white, black

    @classmethod
    async def start(cls, bot, white, black, variant="chess", **options):
        """White challenges, and Black presses Accept."""
        await white.slash("play", variant=variant, opponent=black, color="white", **options)
        await bot.settle()
        challenge = [each for each in white.channel.messages if "Accept" in each.buttons][-1]
        await black.press("Accept", on=challenge)
        await bot.settle()
        return cls(bot, dict(challenge.markup[:2])["code"], variant, white, black)

    @property
    def boards(self):
        """The boards that were announced, in order."""
        return [
            message
            for message in self.white.discord.messages
            if message.nonce and any(file.name.startswith(f"{self.id}-") for file in message.files)
        ]

    @property
    def board(self):
        return self.boards[-1]

    @property
    def thread(self):
        return self.white.discord.channels[self.boards[0].id]

    async def do(self, person, command, /, **options):
        """Send a command, in the game's thread unless `where` is given, and wait for its announcements."""
        where = options.pop("where", None) or self.thread
        exchange = await person.slash(command, where=where, **options)
        await self._bot.settle()
        return exchange

    async def press(self, person, label, on=None):
        exchange = await person.press(label, on=on or self.board)
        await self._bot.settle()
        return exchange

    async def play(self, *moves, **options):
        """Play the moves in turn, White first."""
        for number, move in enumerate(moves):
            await self.move((self.white, self.black)[number % 2], move, **options)

    async def move(self, person, move, **options):
        """Play a move, and assert that exactly one new board appears."""
        before = len(self.boards)
        exchange = await self.do(person, "move", move=move, **options)
        assert len(self.boards) == before + 1, f"{move}: {exchange.text}"
        return exchange

    async def resign(self, person, **options):
        question = await self.do(person, "resign", **options)
        await self.press(person, "Yes", on=question.message)

    async def assert_shows(self, position, message=None):
        """Download the picture and read the position back from it."""
        [file] = (message or self.board).files
        picture = await self.white.discord.download(file)
        assert await asyncio.to_thread(read_board, picture, self.variant) == dict(position.diagram.pieces)
        if position.diagram.tokens:
            assert read_tokens(picture, self.variant) == position.diagram.tokens
        assert file.alt
