"""The base class of a game. The defaults are those of orthodox chess, so a game lists only how it differs."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from rules.board.pattern import GamePatterns
from rules.diagram import Diagram
from rules.errors import Illegal, Unreadable, excerpt
from rules.fen import CASTLING_RIGHTS, read_fen
from rules.grid import Grid
from rules.lazy import lazy
from rules.position import Position
from rules.setup import Dialogue, Setup
from rules.text import MAX_NAME, listing, tidy
from rules.validation import idle_check_refusal, require_playable
from rules.values import FILE_NAMES, Castling, Check, Color, Piece, PieceKind, Reach, Square, Token

NO_OPTIONS: Mapping[str, str] = MappingProxyType({})


class VariantOption(NamedTuple):
    """An option that a challenge can give for one game. The `play` command offers those of every game."""

    name: str
    help: str
    choices: tuple[str, ...] = ()


class Variant(ABC):
    id: str
    name: str
    aliases: tuple[str, ...] = ()
    author: str
    summary: str
    how_to_move: str
    """A sentence or two with examples, for a game's first message."""
    guide_module: str | None = None
    """The module whose `COURSE` teaches the game. It is imported only when a rules page is asked for."""
    start_fen: str
    kinds: Mapping[str, PieceKind]
    """By capital letter."""
    piece_groups: Mapping[str, str] | None = None
    """The headings of the legend, each with its pieces' letters. None puts all the pieces in one row."""
    files = 8
    ranks = 8
    pawn_letters = "P"
    facing_letters = ""
    """The letters of the pieces that face a point of the compass."""
    token_name = "token"
    castling_rights = CASTLING_RIGHTS
    """Empty in a game without castling."""
    king_file = "e"
    castling_files: tuple[str, str] = ("hgf", "acd")
    """For O-O and O-O-O: the corner's file, the King's file afterwards, and the corner piece's afterwards."""
    castling_partners = "R"
    stepped = False
    """Whether a turn is built from steps."""
    options: tuple[VariantOption, ...] = ()
    """The options that `setup` takes."""
    dialogue: Dialogue | None = None
    chooses_setup = False
    """Whether players are asked the set-up questions unless they say otherwise."""

    def __repr__(self) -> str:
        return f"Variant({self.id!r})"

    @property
    def shows_north(self) -> bool:
        return bool(self.facing_letters)

    @lazy
    def grid(self) -> Grid:
        return Grid(self.files, self.ranks)

    def diagram(self, fen: str) -> Diagram:
        """The diagram of a FEN. It can be drawn, but need not be playable."""
        return read_fen(self, fen)

    def position(self, fen: str | None = None) -> Position:
        """A playable position; without a FEN, the default start."""
        if fen is None:
            return self._start
        diagram = self.diagram(fen)
        self.validate(diagram)
        for square, piece in diagram.pieces.items():
            if piece.letter in self.pawn_letters and square.rank in (0, self.ranks - 1):
                raise Illegal(f"The {diagram.name_on(square)} cannot stand on the first or last rank.")
        position = self.build_position(diagram)
        if self.idle_side_in_check(position):
            raise idle_check_refusal(diagram)
        return position

    @lazy
    def _start(self) -> Position:
        return self.position(self.start_fen)

    def square(self, text: str) -> Square:
        name = tidy(text, MAX_NAME, "a square").replace(" ", "").lower()
        if name not in self.grid.numbers:
            last = self.grid.names[-1]
            raise Unreadable(
                f"“{excerpt(text)}” is not a square of this board, which runs from a1 to {last}."
            )
        return self.grid.squares[self.grid.numbers[name]]

    def setup(
        self, options: Mapping[str, str] = NO_OPTIONS, answers: Sequence[str] = (), strict: bool = False
    ) -> Setup:
        """The set-up after these answers. `strict` applies tournament rules."""
        known = [option.name for option in self.options]
        for name in options:
            if name not in known:
                offered = f" It takes only {listing(known)}." if known else ""
                raise Illegal(f"{self.name} has no option “{excerpt(name)}”.{offered}")
        setup = Setup(self, self.read_options(options, strict), strict=strict)
        for answer in answers:
            setup = setup.answer(answer)
        return setup

    # What a game must give

    @abstractmethod
    def build_position(self, diagram: Diagram) -> Position:
        """The position of a diagram that `validate` has passed."""

    @abstractmethod
    def checks(self, diagram: Diagram) -> tuple[Check, ...]:
        """The checks on every King of any diagram."""

    @abstractmethod
    def reach(self, diagram: Diagram, square: Square) -> tuple[Reach, ...]:
        """See `Diagram.reach`. There is a piece on the square."""

    @abstractmethod
    def passing_pawn(self, diagram: Diagram, square: Square) -> Square | None:
        """Where the Pawn stands that made this an en passant square, if there is one."""

    @abstractmethod
    def patterns(self, terms: str) -> GamePatterns:
        """The game as data, for the computer. `terms` is a result of `terms`."""

    # What a game may change

    def terms(self, extra: str) -> str:
        """The part of a FEN's seventh field on which the rules depend."""
        return ""

    def read_extra(self, field: str | None, pieces: Mapping[Square, Piece]) -> str:
        """The canonical form of a FEN's seventh field, which is None if it was left out."""
        if field is not None:
            raise Unreadable(
                f"A FEN for {self.name} ends with the move number, but “{excerpt(field)}” follows."
            )
        return ""

    def read_options(self, options: Mapping[str, str], strict: bool) -> Mapping[str, str]:
        """The canonical form of options whose names are among `self.options`."""
        return {}

    def option_words(self, name: str, value: str) -> str:
        """An option's canonical value in words, for the terms of a challenge."""
        return f"{name}={value}"

    def options_in_tag(self, tag: str) -> Mapping[str, str] | None:
        """The options in a record's Variant tag, if it is another program's name for this game with them."""
        return None

    def start_from_choices(self, white: str, black: str) -> Position | None:
        """The start, if the game lets a record give each side's choice as `White: nutty; Black: fide`."""
        return None

    def is_printed_setup(self, text: str) -> bool:
        """Whether what follows `White:` or `Black:` in a record can only be a set-up of this game."""
        return False

    def printed_answers(self, white: str, black: str) -> list[str]:
        """The answers to the set-up questions that each side's `is_printed_setup` text gives."""
        return []

    def tokens(self, diagram: Diagram) -> tuple[Token, ...]:
        return ()

    def castling(self, right: str, extra: str) -> Castling:
        """The castling that a letter of `KQkq` stands for."""
        return make_castling(self, right, self.castling_files[right in "Qq"], self.castling_partners)

    def can_win_on_time(self, diagram: Diagram, color: Color) -> bool:
        """Whether `color` has enough left to win when the other's time runs out. A bare King has not."""
        return sum(piece.color is color for piece in diagram.pieces.values()) > 1

    def validate(self, diagram: Diagram) -> None:
        require_playable(diagram)

    def idle_side_in_check(self, position: Position) -> bool:
        diagram = position.diagram
        return any(diagram.pieces[check.king].color is not diagram.turn for check in diagram.checks)


@lru_cache(maxsize=256)
def make_castling(variant: Variant, right: str, files: str, partners: str) -> Castling:
    color, rank = (Color.WHITE, 0) if right.isupper() else (Color.BLACK, variant.ranks - 1)
    squares = (Square(FILE_NAMES.index(file), rank) for file in variant.king_file + files)
    king, corner, king_to, corner_to = squares
    return Castling(right, color, king, king_to, corner, corner_to, partners)
