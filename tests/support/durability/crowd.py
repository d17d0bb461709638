"""Players who keep many games going, knowing only what the chat shows them."""

import asyncio
import random
import re
from collections import Counter, defaultdict

from rules import VARIANTS
from tests.support.matrix.table import game_id
from tests.support.rules import random_move

BOARD = re.compile(r"(\w+)-(\d+)\.png")


class ScriptedTable:
    """One seeded game. `script` holds the moves that its players have chosen so far."""

    def __init__(self, variant, players, seed):
        self.variant = variant
        self.players = players
        self.id = None
        self.script = []
        self.shown = []
        """The place and the ply of each board that was announced, in the order seen."""
        self.known = 0
        """How many plies the players know to be played."""
        self.sent = Counter()
        self.waiting = False
        self._rng = random.Random(seed)
        self._position = variant.position()
        self._seen = set()

    @property
    def acknowledged(self):
        return max(self.plies_shown, default=0)

    @property
    def plies_shown(self):
        """In the order in which each was first seen."""
        return list(dict.fromkeys(ply for _, ply in self.shown))

    @property
    def doubles(self):
        """The boards that were posted twice in one place."""
        return {f"{self.id}-{ply}" for (_, ply), times in Counter(self.shown).items() if times > 1}

    def saw(self, place, ply):
        self.shown.append((place, ply))
        self.learn(ply)

    def learn(self, plies):
        if plies > self.known:
            self.known, self.waiting = plies, False

    def is_due(self):
        return not self.waiting

    def is_owed(self, ply):
        """Whether the board after that ply must arrive even when the channel refuses it."""
        return True

    def first_moves(self, plies):
        """They are chosen so that the game does not end."""
        while len(self.script) < plies:
            moves = (random_move(self._position, self._rng) for _ in range(100))
            move = (
                min(moves, key=self._risk) if self._position.in_check else next(filter(self._is_calm, moves))
            )
            self._seen.add(move.after.key)
            self._position = move.after
            self.script.append(move.coordinates)
        return self.script[:plies]

    def next_move(self):
        """The player to move and their move."""
        self.waiting = True
        self.sent[self.known] += 1
        move = self.first_moves(self.known + 1)[-1]
        return self.players[self.known % 2], move + ", done" * self.variant.stepped

    def _risk(self, move):
        return bool(move.after.outcome()), move.after.in_check, move.after.key in self._seen

    def _is_calm(self, move):
        own = any(piece.color is self._position.turn for piece in move.removed)
        return not own and not move.after.outcome() and move.after.key not in self._seen


class Crowd:
    """The games on one platform."""

    def __init__(self):
        self.tables = []
        self.refusals = defaultdict(list)
        """What the bot answered, by game and ply."""

    async def seat(self, white, black, seed):
        table = ScriptedTable(VARIANTS[seed % len(VARIANTS)], (white, black), seed)
        table.id = await self._start(table)
        self.tables.append(table)

    async def play(self, last_ply):
        """Send each move whose turn has come."""
        self.listen()
        due = [table for table in self.tables if table.is_due() and table.known < last_ply(table)]
        await asyncio.gather(*(self._send(table, *table.next_move()) for table in due))

    def _note_board(self, place, file_name):
        if board := BOARD.fullmatch(file_name):
            for table in self.tables:
                if table.id == board[1] and int(board[2]):
                    table.saw(place, int(board[2]))

    def _note_refusal(self, table, ply, text):
        self.refusals[table, ply].append(text)
        if ply == table.known and "not your turn" not in text:
            table.waiting = False


class DiscordCrowd(Crowd):
    """Discord drops a command that finds no bot, so its players send again what did not land."""

    def __init__(self, discord):
        super().__init__()
        self.lateness = 0
        self._discord = discord
        self._heard = set()
        self._open = []

    def listen(self):
        for message in self._discord.messages:
            if message.nonce and message not in self._heard:
                self._heard.add(message)
                for file in message.files:
                    self._note_board(message.channel.id, file.name)
        for entry in [each for each in self._open if each[0].closed]:
            self._open.remove(entry)
            exchange, table, ply = entry
            if exchange.text and not exchange.text.startswith("You played"):
                self._note_refusal(table, ply, exchange.text)

    def after_kill(self):
        self._open.clear()
        for table in self.tables:
            table.waiting = False

    async def _start(self, table):
        white, black = table.players
        await white.slash("play", variant=table.variant.id, opponent=black, color="white", setup="default")
        challenge = await black.sees(
            lambda message: "Accept" in message.buttons and black.id in message.pinged
        )
        await black.press("Accept", on=challenge)
        board = await white.sees(lambda message: message.files and white.id in message.pinged)
        return BOARD.fullmatch(board.files[0].name)[1]

    async def _send(self, table, player, move):
        where = player.channel if player.channel.server.has_bot else player.direct
        ply = table.known
        exchange = await player.slash("move", move=move, game=table.id, where=where, age=self.lateness)
        self._open.append((exchange, table, ply))


class MatrixCrowd(Crowd):
    """Matrix keeps what is sent to a dead bot, so its players send a move again only when told to."""

    def __init__(self, listener):
        super().__init__()
        self.rooms = {}
        self._listener = listener
        self._heard = 0
        self._events = {}
        self._told = Counter()

    def listen(self):
        fresh, self._heard = self._listener.heard[self._heard :], len(self._listener.heard)
        for heard in fresh:
            self._note_board(heard.room, heard.content.get("filename", ""))
            if heard.reply_to in self._events and "You played" not in heard.text:
                self._note_refusal(*self._events[heard.reply_to], heard.text)
        for table in self.tables:
            for player in set(table.players):
                told = sum("could not decrypt a message of yours" in each.text for each in player.heard)
                if told > self._told[table, player] and table.players[table.known % 2] is player:
                    table.waiting = False
                self._told[table, player] = told

    def after_kill(self):
        pass

    async def _start(self, table):
        white, black = table.players
        room = self.rooms[white]
        await white.say(room, f"!play {table.variant.id} {black.id} color=white setup=default")
        await black.next_message(
            room, where=lambda heard: "challenges" in heard.text and black.id in heard.mentions
        )
        await black.say(room, f"!accept {white.id}")
        board = await white.next_message(
            room, where=lambda heard: "(White) against" in heard.text and white.id in heard.mentions
        )
        return game_id(board)

    async def _send(self, table, player, move):
        ply = table.known
        self._events[await player.say(self.rooms[table.players[0]], f"!move {move} game={table.id}")] = (
            table,
            ply,
        )


class ClubTable(ScriptedTable):
    """A game between White on Discord and Black on Matrix, as one of the two platforms shows it.

    Each side sends only its own moves. Their scripts agree, since they have the same seed.
    """

    def __init__(self, variant, players, seed, side):
        super().__init__(variant, players, seed)
        self.side = side

    def is_due(self):
        return super().is_due() and self.known % 2 == self.side

    def is_owed(self, ply):
        """Only the player to move gets a refused board by direct message."""
        return ply % 2 == self.side


async def seat_club_game(on_discord, on_matrix, white, black, room, seed):
    """White makes an open challenge on Discord, and Black accepts it in a Matrix room of the same club."""
    variant = VARIANTS[seed % len(VARIANTS)]
    await white.slash("play", variant=variant.id, color="white", setup="default")
    code = game_id(await black.next_message(room, containing=f"{white.account.name} challenges anyone"))
    await black.say(room, f"!accept {code}")
    await white.sees(lambda message: message.files and white.id in message.pinged)
    for side, crowd in enumerate((on_discord, on_matrix)):
        table = ClubTable(variant, ((white, white), (black, black))[side], seed, side)
        table.id = code
        crowd.tables.append(table)
