"""Reads a line that names no command. It may be a yes, a move, a set-up choice, or just talk."""

import re
from dataclasses import replace

from bot.chat.command_spec import Call
from bot.chat.interfaces import Request, yes_or_no
from bot.chat.parser import COMMAND_MARKS, Commands, checked, read_line
from bot.delivery.receipts import Receipts
from bot.tasks import off_loop
from club.game import Game, Status
from rules import Ambiguous, Refusal, RulesError, Unreadable
from rules.text import looks_like_a_move
from storage.database import Tables

MAX_WORDS = 8
_SHORT_FOR_MOVE = re.compile(r"m\s+(?=\S)", re.IGNORECASE)


async def as_answer(tables: Tables, receipts: Receipts, request: Request) -> Request:
    """If the request is a yes or a no to one of the bot's messages, the command that it stands for."""
    sender, text = request.sender, request.call
    yes = yes_or_no(text) if isinstance(text, str) else None
    if yes is None or request.reply_to is None:
        return request
    answer = await receipts.answer(sender.platform, request.reply_to, yes)
    person = await tables.people.find(sender.platform, sender.id) if answer else None
    asked = await tables.people.owner(answer.person) if answer and answer.person else None
    if answer is None or asked not in (None, person and person.id):
        return request
    return replace(request, call=answer.line, stage=answer.stage, bare=False, overheard=False)


def addressed_call(line: str, commands: Commands) -> Call:
    """Read a line that is addressed to the bot. `m e4` and `e4` are short for `move e4`."""
    try:
        return read_line(line, commands)
    except Refusal:
        if short := _SHORT_FOR_MOVE.match(line):
            return read_line(f"move {line[short.end() :]}", commands)
        words = line.split()
        if 0 < len(words) <= MAX_WORDS and looks_like_a_move(words[0]):
            return read_line(f"move {line.lstrip(COMMAND_MARKS)}", commands)
        raise


async def bare_call(
    tables: Tables, receipts: Receipts, commands: Commands, request: Request, text: str
) -> Call | None:
    """Read a line without a prefix, from a direct chat or in reply to the bot. None if it is talk."""
    words = text.split()
    if not 0 < len(words) <= MAX_WORDS:
        return None
    try:
        call = read_line(text, commands)
        return checked(call, commands[call.name])
    except Refusal:
        replied = await replied_game(tables, receipts, request)
    game = await tables.games.get(replied[0]) if replied else None
    if game and game.status is Status.SETUP:
        return Call("setup", {"choice": text}) if len(words) <= 2 else None
    exercise = request.reply_to and await receipts.exercise(request.sender.platform, request.reply_to)
    if (game or exercise or request.place.direct) and looks_like_a_move(text):
        return checked(Call("move", {"move": text}), commands["move"])
    return Call("help") if request.place.direct else None


async def overheard_call(tables: Tables, commands: Commands, request: Request, text: str) -> Call | None:
    """Read a line in a game's own thread. None if it is talk, which includes `e4?` and `e4!`."""
    if not 0 < len(text.split()) <= MAX_WORDS or "?" in text or "!" in text:
        return None
    game = await _game_waiting_for_sender(tables, request)
    if game is None:
        return None
    if game.status is Status.SETUP:
        return Call("setup", {"choice": text}) if await off_loop(_is_a_choice, game, text) else None
    if looks_like_a_move(text.split()[0]):
        return checked(Call("move", {"move": text}), commands["move"])
    return None


async def replied_game(tables: Tables, receipts: Receipts, request: Request) -> tuple[str, int] | None:
    """The game and the stage shown by the message that this request replies to."""
    if request.reply_to is None:
        return None
    if recent := receipts.post(request.sender.platform, request.reply_to):
        return recent.id, recent.stage
    return await tables.outbox.post(request.sender.platform, request.reply_to)


def was_talk(request: Request, refusal: Exception) -> bool:
    """Whether a line that is refused as a move was probably not meant as one, and needs no answer."""
    if request.overheard and len(str(request.call).split()) > 1:
        return isinstance(refusal, RulesError) and not isinstance(refusal, Ambiguous)
    return (
        (request.bare or request.overheard) and isinstance(refusal, Unreadable) and not request.place.direct
    )


async def _game_waiting_for_sender(tables: Tables, request: Request) -> Game | None:
    place = request.place
    community = await tables.communities.find(place.platform, place.community)
    game = await tables.games.in_thread(community.id, place.thread) if community and place.thread else None
    person = await tables.people.find(place.platform, request.sender.id) if game else None
    return game if game and person and game.waiting_for == person.id else None


def _is_a_choice(game: Game, text: str) -> bool:
    try:
        game.setup().answer(text)
    except RulesError:
        return False
    return True
