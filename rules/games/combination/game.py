"""Combination Chess as a `Variant`."""

from collections.abc import Iterator, Mapping

from rules.board.pattern import GamePatterns
from rules.diagram import Diagram
from rules.errors import Illegal, excerpt
from rules.games.combination import tables
from rules.games.combination.arrangement import DEFAULT_MOVES, MOVES_OPTION, SUGGESTED, Arrangement, start_fen
from rules.games.combination.escape import legal_legs
from rules.games.combination.pieces import KINDS, piece_patterns, to_cells
from rules.games.combination.position import CombinationPosition
from rules.games.combination.tables import GRID, MOVE_COST, POINTS, SIDES, Line
from rules.games.combination.threats import threats
from rules.games.combination.turn import Leg, Turn
from rules.position import Position
from rules.text import MAX_NAME, tidy
from rules.validation import missing_castling_piece
from rules.values import Check, Color, Piece, Reach, ReachKind, Square
from rules.variant import Variant, VariantOption

_MOVES = {"1": "1", "one": "1", "2": "2", "two": "2"}


class Combination(Variant):
    id = "combination"
    name = "Combination Chess"
    author = "“Vernon”, 1977"
    summary = "Two moves a turn on a 14×14 board; Pawns, Knights and Kings split theirs into steps."
    how_to_move = (
        "A turn has four half-moves (two in the one-move game). A step of a Pawn, Knight or King costs one "
        "and any other move two. Join them with commas, as in e3,e4,Ne3, or build the turn step by step."
    )
    guide_module = "rules.games.combination.guide"
    start_fen = start_fen(SUGGESTED, SUGGESTED, DEFAULT_MOVES)
    kinds = KINDS
    files = ranks = tables.SIZE
    king_file = tables.KING_FILE
    castling_files = tables.CASTLING_FILES
    castling_partners = tables.CASTLING_PARTNERS
    stepped = True
    options = (VariantOption(MOVES_OPTION, "Combination Chess: moves in a turn", ("1", "2")),)
    dialogue = Arrangement()
    chooses_setup = False

    def read_extra(self, field: str | None, pieces: Mapping[Square, Piece]) -> str:
        return DEFAULT_MOVES if field is None else _read_moves(field, "The last field of the FEN")

    def read_options(self, options: Mapping[str, str], strict: bool) -> Mapping[str, str]:
        return {name: _read_moves(text, f"The option {name}") for name, text in options.items()}

    def option_words(self, name: str, value: str) -> str:
        return "two moves a turn" if value == DEFAULT_MOVES else "only one move a turn"

    def start_from_choices(self, white: str, black: str) -> Position | None:
        return self.setup(answers=(white, black)).position

    def can_win_on_time(self, diagram: Diagram, color: Color) -> bool:
        """Even a bare King can mate."""
        return True

    def build_position(self, diagram: Diagram) -> Position:
        start = self._begin(diagram, diagram.turn, diagram.castling)
        return CombinationPosition(self, start, diagram.halfmove_clock, diagram.move_number)

    def terms(self, extra: str) -> str:
        return extra

    def patterns(self, terms: str) -> GamePatterns:
        castlings = tuple(self.castling(right, terms) for right in self.castling_rights)
        return GamePatterns(GRID, piece_patterns(), tables.PROMOTIONS, "", castlings, int(terms) * MOVE_COST)

    def passing_pawn(self, diagram: Diagram, square: Square) -> Square | None:
        beyond = Square(square.file, square.rank + (1 if diagram.turn is Color.BLACK else -1))
        return beyond if diagram.pieces.get(beyond) == Piece("P", diagram.turn.other) else None

    def checks(self, diagram: Diagram) -> tuple[Check, ...]:
        cells = to_cells(diagram.pieces)
        checks: dict[tuple[Square, int], Check] = {}
        for color in Color:
            passed = self._en_passant(diagram, color.other)
            for king in diagram.kings(color):
                for origin, via, _ in threats(cells, GRID.number(king), SIDES[color.other], passed):
                    check = Check(king, POINTS[origin], tuple(POINTS[square] for square in via))
                    checks.setdefault((king, origin), check)
        return tuple(checks.values())

    def reach(self, diagram: Diagram, square: Square) -> tuple[Reach, ...]:
        color = diagram.pieces[square].color
        rights = "".join(right for right in diagram.castling if not missing_castling_piece(diagram, right))
        turn = self._begin(diagram, color, rights)
        kinds: dict[Square, ReachKind] = {}
        for target, kind in _reach(turn, GRID.number(square), legal_only=len(diagram.kings(color)) == 1):
            if POINTS[target] != square:
                kinds.setdefault(POINTS[target], kind)
        return tuple(Reach(*item) for item in kinds.items())

    def _begin(self, diagram: Diagram, color: Color, castling: str) -> Turn:
        halves = int(diagram.extra or DEFAULT_MOVES) * MOVE_COST
        passed = self._en_passant(diagram, color)
        return Turn(to_cells(diagram.pieces), SIDES[color], castling, passed, halves)

    def _en_passant(self, diagram: Diagram, taker: Color) -> Line:
        """The squares on which that side's Pawns may capture en passant."""
        squares = diagram.en_passant if taker is diagram.turn else ()
        return tuple(GRID.number(square) for square in squares if self.passing_pawn(diagram, square))


def _read_moves(text: str, what: str) -> str:
    moves = _MOVES.get(tidy(text, MAX_NAME, "a number of moves").lower())
    if moves is None:
        raise Illegal(f"{what} is the number of moves in a turn, 2 or 1, not “{excerpt(text)}”.")
    return moves


def _reach(turn: Turn, origin: int, legal_only: bool) -> Iterator[tuple[int, ReachKind]]:
    """Where one piece's first steps land, and then its second steps. `legal_only` drops illegal ones."""

    def legs(square: int) -> list[Leg]:
        possible = turn.legs_from(square) if turn.may_move(square) else []
        return legal_legs(turn, possible) if legal_only else possible

    firsts = legs(origin)
    for leg in firsts:
        if turn.cells[leg[1]] not in turn.side.pieces:
            yield leg[1], ReachKind.MOVE if turn.victim(leg) is None else ReachKind.CAPTURE
    for leg in firsts:
        turn.make(leg)
        yield from [(target, ReachKind.SECOND_STEP) for _, target, _ in legs(leg[1])]
        turn.unmake()
