"""What a line means that names no command: a yes, a move, a set-up choice, or just talk."""

import re
from dataclasses import replace

from bot.chat.command_spec import Call
from bot.chat.interfaces import Request, yes_or_no
from bot.chat.parser import Commands, checked, read_line
from bot.commands.common.select_game import replied_game
from bot.runtime.app import App
from club.game import Game, Status
from rules import Ambiguous, Refusal, RulesError, Unreadable
from rules.text import looks_like_a_move

MAX_WORDS = 8
_SHORT_FOR_MOVE = re.compile(r"m\s+(?=\S)", re.IGNORECASE)


async def as_answer(app: App, request: Request) -> Request:
    """A yes or a no to one of the bot's messages becomes the command that it stands for."""
    sender, text = request.sender, request.call
    yes = yes_or_no(text) if isinstance(text, str) else None
    if yes is None or request.reply_to is None:
        return request
    answer = await app.receipts.answer(sender.platform, request.reply_to, yes)
    person = await app.db.read.people.find(sender.platform, sender.id) if answer else None
    if answer is None or answer.person not in (None, person and person.id):
        return request
    return replace(request, call=answer.line, stage=answer.stage, bare=False, overheard=False)


def addressed_call(line: str, commands: Commands) -> Call:
    """A line that was meant for the bot. `m e4` and `e4` are short for `move e4`."""
    try:
        return read_line(line, commands)
    except Refusal:
        if short := _SHORT_FOR_MOVE.match(line):
            return read_line(f"move {line[short.end() :]}", commands)
        words = line.split()
        if 0 < len(words) <= MAX_WORDS and looks_like_a_move(words[0]):
            return read_line(f"move {line}", commands)
        raise


async def bare_call(app: App, request: Request, text: str) -> Call | None:
    """A line without a prefix, in a direct chat or in reply to the bot."""
    commands, words = app.features.commands, text.split()
    if not 0 < len(words) <= MAX_WORDS:
        return None
    try:
        call = read_line(text, commands)
        return checked(call, commands[call.name])
    except Refusal:
        replied = await replied_game(app, request)
    game = await app.db.read.games.get(replied[0]) if replied else None
    if game and game.status is Status.SETUP:
        return Call("setup", {"choice": text}) if len(words) <= 2 else None
    if (game or request.place.direct) and looks_like_a_move(text):
        return checked(Call("move", {"move": text}), commands["move"])
    return Call("help") if request.place.direct else None


async def overheard_call(app: App, request: Request, text: str) -> Call | None:
    """A line in a game's own thread. With a ? or a ! it is talk about a move, and not the move."""
    if not 0 < len(text.split()) <= MAX_WORDS or "?" in text or "!" in text:
        return None
    game = await _game_waiting_for_sender(app, request)
    if game is None:
        return None
    if game.status is Status.SETUP:
        return Call("setup", {"choice": text}) if await app.off_loop(_is_a_choice, game, text) else None
    if looks_like_a_move(text.split()[0]):
        return checked(Call("move", {"move": text}), app.features.commands["move"])
    return None


def was_talk(request: Request, refusal: Exception) -> bool:
    """Whether a line that is refused as a move was probably not meant as one, and needs no answer."""
    if request.overheard and len(str(request.call).split()) > 1:
        return isinstance(refusal, RulesError) and not isinstance(refusal, Ambiguous)
    return (
        (request.bare or request.overheard) and isinstance(refusal, Unreadable) and not request.place.direct
    )


async def _game_waiting_for_sender(app: App, request: Request) -> Game | None:
    tables, place = app.db.read, request.place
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
