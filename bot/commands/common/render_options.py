"""The options of `render`, which the chat and the command line share, and the scene that they describe."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import render
from bot.commands.common.options import complete_game, variant_option
from bot.delivery.pictures import numbered
from bot.dispatch import Arguments, EnumOption, FlagOption, TextOption
from bot.games import text as game_text
from bot.games.export import replayed
from bot.games.game_with_players import GameWithPlayers
from club.game import Ply, Status
from render import Scene, Style
from rules import VARIANTS, Color, Diagram, Move, Outcome, Position, Refusal, Square, Variant, excerpt
from rules.diagram_input import read_diagram
from rules.records import GameRecord, read_games, read_line

T = TypeVar("T")
MAX_POSITION = 4000
MAX_RECORD = 100_000
MAX_MARKS = 64
SMALLEST_CROP = 3
_INK = re.compile(f"({'|'.join(render.INKS)})")
_SQUARE = r"[a-z][0-9]{1,2}"


class RenderArgs(Arguments):
    variant = variant_option("The game; it can be left out where only one fits", limit=MAX_POSITION)
    fen = TextOption("A FEN, or a grid of letters and dots", spaces=True, limit=MAX_POSITION)
    pieces = TextOption(
        "A list, such as White: Kh1, Gd4, Pa2-n2; Black: Kh14", spaces=True, limit=MAX_POSITION
    )
    moves = TextOption("Moves to play from there, or a whole PGN", spaces=True, limit=MAX_RECORD, record=True)
    game = TextOption("A game of this community, by its id", complete=complete_game, limit=300)
    move = TextOption(
        "With game or moves: stop after this move; 12w stops after White's, 0 at the start", limit=10
    )
    flip = FlagOption("Black at the bottom")
    arrows = TextOption("Arrows, such as e2e4,g1f3:red; also blue, purple or yellow", spaces=True, limit=600)
    marks = TextOption("Squares to mark, such as e4,d5:red", spaces=True, limit=600)
    reach = TextOption("A piece's square, to show where that piece can go", limit=10)
    crop = TextOption("Two opposite corners of the part to draw, such as a1-e5", spaces=True, limit=20)
    title = TextOption("A line above the board", spaces=True, limit=100)
    conkers = TextOption("Scacchocast: the conkers held, such as RNbn, or - for none", limit=20)
    turn = EnumOption(Color, "Who is to move")
    theme = TextOption("The board's colours", choices=render.THEMES)
    letters = FlagOption("Letters on unfamiliar pieces")
    spoiler = FlagOption("Hide the picture until it is tapped, for a puzzle")

    def with_fen(self, fen: str) -> "RenderArgs":
        return RenderArgs({**self._texts, "fen": fen})

    def styled(self, style: Style) -> Style:
        """A viewer's style, with the changes that these options ask for."""
        flip = style.flip if self.flip is None else self.flip
        return Style(self.theme or style.theme, flip, style.letters if self.letters is None else self.letters)


@dataclass(frozen=True, slots=True)
class RequestedScene:
    scene: Scene
    last_move: str = ""
    notes: tuple[str, ...] = ()

    @property
    def alt(self) -> str:
        diagram = self.scene.diagram
        last = self.last_move and f" Last move: {self.last_move}."
        state = self.scene.banner or (f"{diagram.turn.label} to move" if self.scene.shows_turn else "")
        return f"{diagram.variant.name}.{last}{state and f' {state}.'}"


def scene_from_options(variant: Variant | None, args: RenderArgs, style: Style) -> RequestedScene:
    """The scene for a diagram, for moves, or for both. Slow: call it off the event loop."""
    if {"fen", "pieces"} <= args.given:
        raise Refusal("Give fen= or pieces=, not both.")
    text = args.fen or args.pieces
    if text is None and variant and args.given & {"conkers", "turn"}:
        text = variant.position().fen
    diagram = None if text is None else read_diagram(text, variant, args.conkers, args.turn)
    if args.moves is not None:
        unmarked = _from_record(diagram.variant if diagram else variant, diagram, args.moves, args.move)
    elif args.move is not None:
        raise Refusal(
            "move= picks a moment of a game, so it needs game= or moves=. To play moves, use moves=."
        )
    elif diagram or variant:
        unmarked = RequestedScene(Scene(diagram or _start_of(variant)))
    else:
        raise Refusal(
            "Say what to draw: a game's name, a FEN, a list of pieces, or moves.",
            "render super",
            "help render",
        )
    return _marked(unmarked, args, style)


def scene_from_game(
    seated: GameWithPlayers, log: Sequence[Ply], args: RenderArgs, style: Style
) -> RequestedScene:
    """The scene for a moment of a stored game. Slow: call it off the event loop."""
    game = seated.game
    if clash := next((name for name in ("fen", "pieces", "conkers", "turn") if name in args.given), None):
        raise Refusal(f"A game has its own position. Give game= or {clash}=, not both.")
    if game.status is Status.SETUP:
        return _marked(
            RequestedScene(Scene(game.diagram(), names=seated.names, shows_turn=False)), args, style
        )
    if not log:
        raise Refusal("That game ended before its position was set up.", f"board game={game.id}")
    start, moves = replayed(game, log)
    shown, outcome = moves_until(start, moves, args.move), game.outcome
    if args.moves is not None:
        shown, outcome = [*shown, *read_line(shown[-1].after if shown else start, args.moves)], None
    return _marked(
        _after(start, shown, seated.names, outcome if len(shown) == len(moves) else None), args, style
    )


def names_in(record: GameRecord) -> tuple[str, str] | None:
    white, black = (record.tags.get(color.label, "?") for color in Color)
    return None if white == black == "?" else (white, black)


def outcome_of(record: GameRecord) -> Outcome | None:
    return Outcome(record.result, record.ending) if record.ending else None


def _start_of(variant: Variant | None) -> Diagram:
    assert variant
    return variant.position().diagram


def _from_record(
    variant: Variant | None, diagram: Diagram | None, moves: str, until: str | None
) -> RequestedScene:
    first = first_game(moves, variant, diagram.fen if diagram else None)
    shown = moves_until(first.start, first.moves, until)
    unmarked = _after(
        first.start, shown, names_in(first), outcome_of(first) if len(shown) == len(first.moves) else None
    )
    return replace(unmarked, notes=first.notes)


def first_game(text: str, variant: Variant | None, fen: str | None) -> GameRecord:
    """The first game of a record, with a note if more follow.

    If no variant is given or tagged, it is read as chess, or else as the only variant that fits.
    """
    first, *others = read_games(text, variant, fen)
    if isinstance(first, GameRecord):
        several = (f"That holds {len(others) + 1} games; this is the first.",) if others else ()
        return replace(first, notes=(*first.notes, *several))
    readings = [] if variant else [(each, next(read_games(text, each))) for each in VARIANTS]
    fitting = [each for each, game in readings if isinstance(game, GameRecord)]
    if len(fitting) != 1:
        raise first
    return first_game(text, fitting[0], fen)


def moves_until(start: Position | Diagram, moves: Sequence[T], text: str | None) -> Sequence[T]:
    """The moves up to a move number: Black's move, or White's with a `w` after the number."""
    if text is None:
        return moves
    match = re.fullmatch(r"([0-9]{1,5})\.?([wb]?)", text.lower())
    if not match:
        raise Refusal(
            f"move= must be a move's number, such as 12, or 12w for White's, not “{excerpt(text)}”."
        )
    whites = 2 * (int(match[1]) - start.move_number) + (start.turn is Color.WHITE)
    if whites > len(moves):
        last = start.move_number + (len(moves) - (start.turn is Color.WHITE)) // 2
        raise Refusal(f"That game has only reached move {last}. Give move= from 0 to {last}.")
    return moves[: max(0, whites + (match[2] != "w"))]


def _after(
    start: Position, moves: Sequence[Move], names: tuple[str, str] | None, outcome: Outcome | None
) -> RequestedScene:
    banner = game_text.result_words(outcome) if outcome else ""
    if not moves:
        return RequestedScene(Scene(start.diagram, names=names, banner=banner))
    last, lost = moves[-1], tuple(piece for move in moves for piece in move.removed)
    written = numbered(moves[-2].after if len(moves) > 1 else start, last)
    scene = Scene(last.after.diagram, actions=last.actions, lost=lost, names=names, banner=banner)
    return RequestedScene(scene, f"{written}, {last.words}")


def _marked(unmarked: RequestedScene, args: RenderArgs, style: Style) -> RequestedScene:
    scene, diagram = unmarked.scene, unmarked.scene.diagram
    ends, end_inks = _inked_squares(diagram.variant, args.arrows or "", "arrows=e2e4,g1f3:red")
    arrows = tuple(zip(ends[::2], ends[1::2], strict=False))
    if len(ends) % 2 or any(origin == target for origin, target in arrows):
        raise Refusal("Each arrow needs two different squares, as in arrows=e2e4,g1f3.")
    marked, mark_inks = _inked_squares(diagram.variant, args.marks or "", "marks=e4,d5:red")
    if args.reach:
        if (square := diagram.variant.square(args.reach)) not in diagram.pieces:
            raise Refusal(
                f"There is no piece on {square.name}. Give reach= the square that a piece stands on."
            )
        scene = replace(scene, focus=square, reach=diagram.reach(square))
    has_kings = any(piece.letter == "K" for piece in diagram.pieces.values())
    scene = replace(
        scene,
        style=args.styled(style),
        title=" ".join((args.title or "").split()),
        arrows=arrows,
        arrow_inks=end_inks[::2],
        marked=marked,
        mark_inks=mark_inks,
        crop=_corners(diagram.variant, args.crop) if args.crop else None,
        shows_turn=scene.shows_turn and (has_kings or args.turn is not None),
    )
    return replace(unmarked, scene=scene)


def _corners(variant: Variant, text: str) -> tuple[Square, Square]:
    corners = _squares(variant, text, "crop=a1-e5")
    files, ranks = sorted(each.file for each in corners), sorted(each.rank for each in corners)
    if len(corners) != 2 or min(files[1] - files[0], ranks[1] - ranks[0]) + 1 < SMALLEST_CROP:
        raise Refusal(
            f"crop= takes two opposite corners of at least {SMALLEST_CROP}×{SMALLEST_CROP} squares, "
            "as in crop=a1-e5."
        )
    return Square(files[0], ranks[0]), Square(files[1], ranks[1])


def _inked_squares(variant: Variant, text: str, example: str) -> tuple[tuple[Square, ...], tuple[str, ...]]:
    """Squares, each with its colour. Between commas, a colour is written before its squares or after them."""
    squares = _squares(variant, _INK.sub(" ", text.lower()), example)
    inks: list[str] = []
    for group in re.split("[,;]", text.lower()):
        runs, named = _INK.split(group)[::2], _INK.findall(group)
        named = [*named, render.INKS[0]] if re.search(_SQUARE, runs[0]) else [render.INKS[0], *named]
        inks += [ink for run, ink in zip(runs, named, strict=True) for _ in re.findall(_SQUARE, run)]
    return squares, tuple(inks)


def _squares(variant: Variant, text: str, example: str) -> tuple[Square, ...]:
    names = re.findall(_SQUARE, text.lower())
    if re.search(r"\w", re.sub(_SQUARE, "", text.lower())):
        raise Refusal(f"I cannot read “{excerpt(text)}” as squares. Write them as in {example}.")
    if len(names) > MAX_MARKS:
        raise Refusal(f"That names {len(names)} squares, and I draw at most {MAX_MARKS}. Give fewer.")
    return tuple(map(variant.square, names))
