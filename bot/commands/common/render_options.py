"""Any position as a scene, from the options that the chat command and the command line share."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import render
from bot.chat.command_spec import Kind, Option
from bot.delivery.pictures import numbered
from bot.games import text as game_text
from bot.games.export import replayed
from bot.games.game_with_players import GameWithPlayers
from club.game import Ply, Status
from render import Scene, Style
from rules import VARIANTS, Color, Diagram, Move, Outcome, Position, Refusal, Square, Variant, excerpt
from rules.diagram_input import read_diagram
from rules.records import GameRecord, read_games, read_line

MAX_POSITION = 4000
MAX_RECORD = 100_000
MAX_MARKS = 64
_SQUARE = r"[a-z][0-9]{1,2}"

OPTIONS = (
    Option("fen", "A FEN, or a grid of letters and dots", spaces=True, limit=MAX_POSITION),
    Option("pieces", "A list, such as White: Kh1, Gd4, Pa2-n2; Black: Kh14", spaces=True, limit=MAX_POSITION),
    Option("moves", "Moves to play from there, or a whole PGN", spaces=True, limit=MAX_RECORD, record=True),
    Option("game", "A game of this community, by its id", suggested=True, limit=300),
    Option(
        "move", "With game or moves: stop after this move; 12w stops after White's, 0 at the start", limit=10
    ),
    Option("flip", "Black at the bottom", Kind.FLAG),
    Option("arrows", "Arrows, such as e2e4,g1f3", spaces=True, limit=600),
    Option("marks", "Squares to mark, such as e4,d5", spaces=True, limit=600),
    Option("title", "A line above the board", spaces=True, limit=100),
    Option("conkers", "Scacchocast: the conkers held, such as RNbn, or - for none", limit=20),
    Option("turn", "Who is to move", choices=tuple(Color)),
    Option("theme", "The board's colours", choices=render.THEMES),
    Option("letters", "Letters on unfamiliar pieces", Kind.FLAG),
    Option("spoiler", "Hide the picture until it is tapped, for a puzzle", Kind.FLAG),
)


@dataclass(frozen=True, slots=True)
class Sketch:
    scene: Scene
    last_move: str = ""
    notes: tuple[str, ...] = ()

    @property
    def alt(self) -> str:
        diagram = self.scene.diagram
        last = self.last_move and f" Last move: {self.last_move}."
        return f"{diagram.variant.name}.{last} {self.scene.banner or f'{diagram.turn.label} to move'}."


def sketch(variant: Variant | None, values: Mapping[str, str], style: Style) -> Sketch:
    """From a diagram, moves, or both. This and `sketch_game` are slow: call them off the event loop."""
    if "fen" in values and "pieces" in values:
        raise Refusal("Give fen= or pieces=, not both.")
    text = values.get("fen") or values.get("pieces")
    if text is None and variant and ("conkers" in values or "turn" in values):
        text = variant.position().fen
    turn = Color(values["turn"]) if "turn" in values else None
    diagram = None if text is None else read_diagram(text, variant, values.get("conkers"), turn)
    if "moves" in values:
        plain = _from_record(diagram.variant if diagram else variant, diagram, values)
    elif "move" in values:
        raise Refusal(
            "move= picks a moment of a game, so it needs game= or moves=. To play moves, use moves=."
        )
    elif diagram or variant:
        plain = Sketch(Scene(diagram or _start_of(variant)))
    else:
        raise Refusal(
            "Say what to draw: a game's name, a FEN, a list of pieces, or moves.",
            "render super",
            "help render",
        )
    return _marked(plain, values, style)


def sketch_game(
    sitting: GameWithPlayers, log: Sequence[Ply], values: Mapping[str, str], style: Style
) -> Sketch:
    game = sitting.game
    if clash := next((name for name in ("fen", "pieces", "conkers", "turn") if name in values), None):
        raise Refusal(f"A game has its own position. Give game= or {clash}=, not both.")
    if game.status is Status.SETUP:
        return _marked(Sketch(Scene(game.diagram(), names=sitting.names, shows_turn=False)), values, style)
    if not log:
        raise Refusal("That game ended before its position was set up.", f"board game={game.id}")
    start, moves = replayed(game, log)
    shown, outcome = _until(start, moves, values.get("move")), game.outcome
    if "moves" in values:
        shown, outcome = [*shown, *read_line(shown[-1].after if shown else start, values["moves"])], None
    return _marked(
        _after(start, shown, sitting.names, outcome if len(shown) == len(moves) else None), values, style
    )


def names_in(record: GameRecord) -> tuple[str, str] | None:
    white, black = (record.tags.get(color.label, "?") for color in Color)
    return None if white == black == "?" else (white, black)


def outcome_of(record: GameRecord) -> Outcome | None:
    return Outcome(record.result, record.ending) if record.ending else None


def _start_of(variant: Variant | None) -> Diagram:
    assert variant
    return variant.position().diagram


def _from_record(variant: Variant | None, diagram: Diagram | None, values: Mapping[str, str]) -> Sketch:
    first = first_game(values["moves"], variant, diagram.fen if diagram else None)
    shown = _until(first.start, first.moves, values.get("move"))
    plain = _after(
        first.start, shown, names_in(first), outcome_of(first) if len(shown) == len(first.moves) else None
    )
    return replace(plain, notes=first.notes)


def first_game(text: str, variant: Variant | None, fen: str | None) -> GameRecord:
    """With a note if there are more. With no game named or tagged: chess, or else the only one that fits."""
    first, *others = read_games(text, variant, fen)
    if isinstance(first, GameRecord):
        several = (f"That holds {len(others) + 1} games; this is the first.",) if others else ()
        return replace(first, notes=(*first.notes, *several))
    readings = [] if variant else [(each, next(read_games(text, each))) for each in VARIANTS]
    fitting = [each for each, game in readings if isinstance(game, GameRecord)]
    if len(fitting) != 1:
        raise first
    return first_game(text, fitting[0], fen)


def _until(start: Position, moves: Sequence[Move], text: str | None) -> Sequence[Move]:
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
) -> Sketch:
    banner = game_text.result_words(outcome) if outcome else ""
    if not moves:
        return Sketch(Scene(start.diagram, names=names, banner=banner))
    last, lost = moves[-1], tuple(piece for move in moves for piece in move.removed)
    written = numbered(moves[-2].after if len(moves) > 1 else start, last)
    scene = Scene(last.after.diagram, actions=last.actions, lost=lost, names=names, banner=banner)
    return Sketch(scene, f"{written}, {last.words}")


def styled(style: Style, values: Mapping[str, str]) -> Style:
    """A viewer's style, as far as the options leave it."""
    flags = {name: values[name] == "yes" for name in ("flip", "letters") if name in values}
    return Style(
        values.get("theme", style.theme), flags.get("flip", style.flip), flags.get("letters", style.letters)
    )


def _marked(plain: Sketch, values: Mapping[str, str], style: Style) -> Sketch:
    variant = plain.scene.diagram.variant
    ends = _squares(variant, values.get("arrows", ""), "arrows=e2e4,g1f3")
    arrows = tuple(zip(ends[::2], ends[1::2], strict=False))
    if len(ends) % 2 or any(origin == target for origin, target in arrows):
        raise Refusal("Each arrow needs two different squares, as in arrows=e2e4,g1f3.")
    marked = _squares(variant, values.get("marks", ""), "marks=e4,d5")
    title = " ".join(values.get("title", "").split())
    return replace(
        plain,
        scene=replace(plain.scene, style=styled(style, values), arrows=arrows, marked=marked, title=title),
    )


def _squares(variant: Variant, text: str, example: str) -> tuple[Square, ...]:
    names = re.findall(_SQUARE, text.lower())
    if re.search(r"\w", re.sub(_SQUARE, "", text.lower())):
        raise Refusal(f"I cannot read “{excerpt(text)}” as squares. Write them as in {example}.")
    if len(names) > MAX_MARKS:
        raise Refusal(f"That names {len(names)} squares, and I draw at most {MAX_MARKS}. Give fewer.")
    return tuple(map(variant.square, names))
