"""`menu`: the lists of piece, destination and detail behind the Move button."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.chat.messages import MENU_LENGTH, Choice, Privacy
from bot.commands.common.options import GAME
from bot.commands.common.select_game import MOVING, select_game
from bot.commands.common.show_board import draft_of, next_steps
from bot.dispatch import Arguments, Context, NumberOption, Registry, Replies, TextOption
from bot.games import text as game_text
from bot.tasks import off_loop
from club.game import Game
from rules import Diagram, Move, Refusal, Square, Step

registry = Registry("Playing")
Options = Sequence[Move | Step]


class MenuArgs(Arguments):
    game = GAME
    piece = TextOption("The square of the piece that moves")
    to = TextOption("Where it goes")
    page = NumberOption("Which part of a long list")


@registry.command("menu", "Pick a move from lists", privacy=Privacy.SECRET, hidden=True)
async def menu(ctx: Context, args: MenuArgs, reply: Replies) -> None:
    game = reply.about(await select_game(ctx, args.game, MOVING)).game
    if game.variant.stepped:
        draft = await draft_of(ctx, game)
        lists = _MoveMenus(game, draft.diagram, await next_steps(ctx, game, draft))
    else:
        lists = await off_loop(lambda: _MoveMenus(game, game.diagram(), game.position().legal_moves()))
    piece, to = args.piece, args.to
    prompt, items = await off_loop(lists.level, piece, to)
    if not items:
        raise Refusal("No move fits that any more.", "step" if game.variant.stepped else "board")
    pages = range(1, (len(items) - 1) // MENU_LENGTH + 2)
    page = min(args.page or 1, pages[-1])
    ways = [
        game_text.button(f"List {each}", f"{_line(piece, to)} page={each}", game)
        for each in pages
        if each != page
    ]
    if piece:
        ways.append(game_text.button("Back", _line(piece if to else None, None), game))
    elif game.variant.stepped:
        ways.append(game_text.button("Show the draft", "step", game))
    part = f" (list {page} of {len(pages)})" if len(pages) > 1 else ""
    shown = tuple(items[(page - 1) * MENU_LENGTH : page * MENU_LENGTH])
    reply.say(game_text.heading(game), f" · {prompt}{part}", menu=shown, choices=tuple(ways), replaces=True)


def _line(piece: str | None, to: str | None) -> str:
    return "menu" + (f" piece={piece}" if piece else "") + (f" to={to}" if to else "")


def _grouped(options: Options, key: Callable[[Move | Step], Square]) -> dict[Square, list[Move | Step]]:
    groups = defaultdict(list)
    for option in options:
        groups[key(option)].append(option)
    return dict(sorted(groups.items()))


@dataclass(frozen=True, slots=True)
class _MoveMenus:
    game: Game
    diagram: Diagram
    options: Options

    def level(self, piece: str | None, to: str | None) -> tuple[str, list[Choice]]:
        """The next question, given the piece and the square picked so far, and the choices that answer it."""
        by_piece = _grouped(self.options, lambda option: option.origin)
        if piece is None:
            ranked = sorted(by_piece, key=lambda square: self._name(square))
            return "Which piece?", [self._piece(square, by_piece[square]) for square in ranked]
        origin = self.game.variant.square(piece)
        if origin not in by_piece:
            return "", []
        by_target = _grouped(by_piece[origin], lambda option: option.target)
        if to is None:
            return f"{self._name(origin)} on {origin.name}: where to?", [
                self._target(each) for each in by_target.values()
            ]
        ways = by_target.get(self.game.variant.square(to), [])
        return f"{self._name(origin)} {origin.name}–{to}: which way?", [
            self._final(each.detail or each.san, each) for each in ways
        ]

    def _name(self, square: Square) -> str:
        return self.game.variant.kinds[self.diagram.pieces[square].letter].name

    def _piece(self, square: Square, options: Options) -> Choice:
        targets = " ".join(dict.fromkeys(option.target.name for option in options))
        return self._choice(
            f"{self._name(square)} on {square.name}", _line(square.name, None), f"to {targets}"
        )

    def _target(self, ways: Options) -> Choice:
        first = ways[0]
        label = "Stay and turn" if first.target == first.origin else first.target.name
        if len(ways) == 1:
            return self._final(f"{label} · {first.san}", first)
        details = ", ".join(way.detail or way.san for way in ways)
        return self._choice(f"{label} …", _line(first.origin.name, first.target.name), details)

    def _final(self, label: str, option: Move | Step) -> Choice:
        command = "step" if self.game.variant.stepped else "move"
        return self._choice(label, f"{command} {option.coordinates}", option.words)

    def _choice(self, label: str, line: str, detail: str) -> Choice:
        return Choice(label, f"{line} game={self.game.id}", self.game.stage, detail=detail)
