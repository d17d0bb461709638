"""`try`, `if` and `note`: a player's private thinking about a game."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.chat.limits import PICTURES
from bot.chat.messages import Choice, Code, Privacy, Text, Typed, lines
from bot.commands.common import current_game
from bot.commands.common.options import GAME
from bot.commands.common.select_game import ANY_TO_WATCH, Need, select_game, side_of
from bot.commands.common.show_board import after_line
from bot.delivery.pictures import BoardPicture, ReplyPicture
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption
from bot.games import text as game_text
from bot.games.game_with_players import GameWithPlayers
from club import conditionals
from club.conditionals import Line
from club.game import Game, Status
from rules import Move, Position, Refusal, RulesError, find_variant
from rules.records import read_line

registry = Registry("Playing")
MOST_TRIED = 300
_CLEAR = ("clear", "none", "off", "delete")
_GO_ON = ("then", "and", "+", "…", "...")


class TryArgs(Arguments):
    moves = TextOption(
        "Moves for both sides, such as e4 e5; or then and more moves; or back; or save",
        positional=True,
        spaces=True,
        limit=2000,
    )
    game = GAME


@registry.command(
    "try",
    "See, in private, the game after some moves; nothing is played",
    privacy=Privacy.SECRET,
    example="try e4 e5 Nf3",
    more="It remembers the line until the game moves on. “try then Nc6” adds to it, “try back” takes a move "
    "off, and “try save” keeps it as conditional moves.",
)
async def try_moves(ctx: Context, args: TryArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, Need((Status.PLAYING,), watching=True)))
    game, text = seated.game, args.moves or ""
    first, _, rest = text.lower().partition(" ")
    if first == "save":
        await select_game(ctx, game.id, Need((Status.PLAYING,)))  # An onlooker has nothing to answer.
    else:
        ctx.spend(PICTURES)
        await current_game.note_board(ctx, game)
    async with ctx.costly() as costly:  # The sender's tries stay in order, and no move waits for them.
        known = await ctx.read.notebook.tried(game, ctx.person)
        if first in ("", "back", "undo", "save") and not known:
            raise Refusal("You have tried no line in this position. Give some moves.", "try e4 e5")
        if first == "save":
            return await _add_line(ctx, reply, seated, known, "")
        fresh = first not in ("", "back", "undo", *_GO_ON)
        tried = await costly.run(
            _tried,
            game_text.board_picture(seated, ctx.person),
            known[:-1] if first in ("back", "undo") else known,
            text if fresh else text[len(text) - len(rest) :],
            fresh,
        )
        async with ctx.transaction() as tx:
            await tx.tables.notebook.set_tried(game, ctx.person, tried.moves)
    reply.say(
        lines(
            (game_text.heading(game), " · ", tried.words, " Nothing is played."),
            (Typed("try then MOVE"), " goes on."),
        ),
        picture=tried.picture,
        choices=_try_buttons(ctx, game, len(tried.moves)),
        replaces=True,
        page_of=f"try {game.id}",
    )


class IfArgs(Arguments):
    moves = TextOption(
        "Their move, your answer and so on; or clear; leave it out to see your lines",
        positional=True,
        spaces=True,
        limit=2000,
    )
    game = GAME


@registry.command(
    "if",
    "Prepare answers in secret, to be played at once if your opponent makes those moves",
    privacy=Privacy.SECRET,
    example="if e5 Nf3 Nc6 Bb5",
    more="Give one line at a time. They cost no time and end no holiday, and lapse on another move or a "
    "takeback. On your own turn, begin with the move that you mean to play; you still play it yourself.",
)
async def if_moves(ctx: Context, args: IfArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, Need((Status.PLAYING,))))
    game, color = seated.game, side_of(ctx, seated.game)
    if (args.moves or "").lower() in _CLEAR:
        async with ctx.transaction() as tx:
            await tx.tables.notebook.set_plans(game, {**await tx.tables.notebook.plans(game), color: ()})
    elif args.moves:
        return await _add_line(ctx, reply, seated, (), args.moves)
    _list_lines(ctx, reply, seated, (await ctx.read.notebook.plans(game)).get(color, ()))


class NoteArgs(Arguments):
    text = TextOption(
        "The note, or clear; leave it out to read yours", positional=True, spaces=True, limit=1000, prose=True
    )
    game = GAME


@registry.command(
    "note",
    "Keep a private note with a game",
    privacy=Privacy.SECRET,
    example="note watch the Cyclops",
    more="A new note replaces the old one.",
)
async def note(ctx: Context, args: NoteArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, ANY_TO_WATCH))
    old, heading = (
        await ctx.read.notebook.note(seated.game.id, ctx.person),
        game_text.heading_for(seated, ctx.person.id),
    )
    if args.text is None:
        return reply.say(
            heading,
            f" · Your note: {old}" if old else (" · You have no note. ", Typed("note TEXT"), " keeps one."),
        )
    new = "" if args.text.lower() in _CLEAR else args.text
    async with ctx.transaction() as tx:
        await tx.tables.notebook.set_note(seated.game.id, ctx.person, new)
    reply.say(
        lines((heading, f" · Noted: {new}" if new else " · Your note is erased."), old and f"It was: {old}")
    )


async def _add_line(
    ctx: Context, reply: Replies, seated: GameWithPlayers, known: Sequence[str], text: str
) -> None:
    game, color = seated.game, side_of(ctx, seated.game)
    if not game.between_people:
        raise Refusal("Conditional moves are for a game against a person.", "try e4 e5")
    async with ctx.costly_in_order() as costly:
        line = await costly.run(_planned, game.terms.variant_id, game.fen, known, text, color is game.turn)
    async with ctx.transaction() as tx:
        plans = await tx.tables.notebook.plans(game)
        kept, replaced = conditionals.added(plans.get(color, ()), line)
        await tx.tables.notebook.set_plans(game, {**plans, color: kept})
    _list_lines(ctx, reply, seated, kept, replaced)


def _list_lines(
    ctx: Context, reply: Replies, seated: GameWithPlayers, kept: Sequence[Line], replaced: Sequence[Line] = ()
) -> None:
    game, heading = seated.game, game_text.heading_for(seated, ctx.person.id)
    if not kept:
        return reply.say(heading, " · You have no conditional moves. ", Typed("if e5 Nf3"), " prepares one.")
    start = game.diagram()

    def written(line: Line) -> Text:
        return Code(" ".join(game_text.numbered_line(start, [each.san for each in line])))

    text = lines(
        (heading, " · Your conditional moves, which only you can see:"),
        *map(written, kept),
        *(("That replaces ", written(line), ".") for line in replaced),
        "It is your turn: you still have to play the first move."
        if game.waiting_for == ctx.person.id
        else None,
    )
    reply.say(text, choices=(game_text.button("Clear them", "if clear", game, typed="if clear"),))


def _try_buttons(ctx: Context, game: Game, length: int) -> tuple[Choice, ...]:
    own_turn, plays = game.waiting_for == ctx.person.id, game.between_people and game.color_of(ctx.person.id)
    back = [game_text.button("Back", "try back", game, typed="try back")] if length else []
    save = game_text.button("Save as conditional", "try save", game, typed="try save")
    return (*back, save) if plays and length > 1 and length % 2 == own_turn else tuple(back)


def _line(start: Position, known: Sequence[str], text: str) -> list[Move]:
    moves = start.line(known)
    if text:
        if not (more := read_line(moves[-1].after if moves else start, text)):
            raise Refusal("I found no move in that.", "try e4 e5")
        moves += more
    return moves


def _planned(variant: str, fen: str, known: Sequence[str], text: str, own_turn: bool) -> Line:
    return conditionals.planned(_line(find_variant(variant).position(fen), known, text), own_turn)


class _Tried(NamedTuple):
    moves: list[str]
    picture: ReplyPicture
    words: Text


def _tried(picture: BoardPicture, known: Sequence[str], text: str, fresh: bool) -> _Tried:
    """`fresh` moves begin a new line, unless they can only go on from the known one."""
    start = find_variant(picture.variant).position(picture.fen)
    try:
        line = _line(start, () if fresh else known, text)
    except RulesError as refusal:
        try:
            line = _line(start, known, text)
        except RulesError:
            raise refusal from None
    if len(line) > MOST_TRIED:
        raise Refusal(f"A line can have at most {MOST_TRIED // 2} moves for each side.", "try back")
    if not line:
        return _Tried(
            [], ReplyPicture.of(picture.scene(), picture.name, picture.alt), "That is the game as it stands."
        )
    outcome = line[-1].after.outcome()
    written = " ".join(game_text.numbered_line(start.diagram, [move.san for move in line]))
    end = f" That would end the game: {game_text.result_words(outcome)}." if outcome else None
    return _Tried(
        [move.coordinates for move in line],
        after_line(picture, line, "What if"),
        ("After ", Code(written), ".", end),
    )
