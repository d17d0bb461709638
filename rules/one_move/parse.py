"""Choosing the one legal move that a text means."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from rules.board.board import Board
from rules.board.encoding import CASTLE, TOKEN
from rules.errors import Ambiguous
from rules.notation.first_letter import doubt, rival_reading
from rules.notation.matching import Fit, find_fits
from rules.notation.piece_notation import piece_on
from rules.notation.reasons import check_after
from rules.notation.typed_move import parse, plain_move
from rules.one_move.explain import MoveExplainer
from rules.position import Move, Reading, Recorded
from rules.text import listing, sentence

if TYPE_CHECKING:
    from rules.one_move.position import BoardPosition

_PREFERENCES: tuple[Callable[[Fit], bool], ...] = (
    lambda fit: not fit.typed.loose,
    lambda fit: fit.typed.exact_case,
    lambda fit: fit.ply.kind != TOKEN,
    Fit.route_is_exact,
)


class MoveReader:
    """Reads one typed move in one position."""

    def __init__(self, position: BoardPosition, board: Board, text: str) -> None:
        self.position = position
        self.notations = position.variant.notations
        self.board = board
        self.text = text
        self.plain = position.variant.respell(plain_move(text))
        self.readings = parse(self.plain, position.variant)
        self.fits = [
            fit
            for typed in self.readings
            for fit in find_fits(self.board, self.notations, typed)
            if fit.tail_fits()
        ]

    def for_player(self) -> Reading:
        fits = self._best_fits()
        if len(fits) > 1:
            raise self._ambiguous(fits)
        fit = fits[0]
        move = self.position.wrap_ply(fit.ply)
        question = self._question_of_case(fit, move) if len(self.fits) > 1 else None
        question = question or self._doubt(fit) or fit.notation.question(fit.ply, fit.typed)
        if question and self.plain.lower() == move.coordinates.lower():
            question = None
        return Reading(move, question)

    def for_record(self) -> Recorded:
        fits = self._best_fits()
        if len(fits) > 1 and not all(
            fit.notation.defers_choice and fit.ply.origin == fits[0].ply.origin for fit in fits
        ):
            raise self._ambiguous(fits)
        return Recorded([self.position.wrap_ply(fit.ply) for fit in fits], self._doubt(fits[0]))

    def _best_fits(self) -> list[Fit]:
        fits = [fit for fit in self.fits if self.board.is_safe(fit.ply.move)]
        if not fits:
            raise MoveExplainer(self.position, self.board).refusal(self.text, self.plain, self.readings)
        if len(fits) == 1:
            return fits
        for preferred in _PREFERENCES:
            fits = list(filter(preferred, fits)) or fits
        return list({fit.ply.move: fit for fit in fits}.values())

    def _question_of_case(self, fit: Fit, move: Move) -> str | None:
        """Ask before changing a letter's case: `Bxc4` with a pinned Bishop may not mean `bxc4`."""
        for other in self.fits:
            if other.typed.exact_case and not fit.typed.exact_case:
                return f"As typed, {check_after(other.ply)}. Play {move.san} ({move.words}) instead?"
        return None

    def _doubt(self, fit: Fit) -> str | None:
        """Names the other legal moves for which the first letter could stand."""
        moved = fit.ply.mover.kind.letter
        typed = rival_reading(self.plain, moved)
        if typed is None:
            return None
        rivals: dict[int, Move] = {}
        for other in find_fits(self.board, self.notations, typed):
            if other.ply.mover.kind.letter != moved and self.board.is_safe(other.ply.move):
                rivals.setdefault(other.ply.origin, self.position.wrap_ply(other.ply))
        others = [rival.san for rival in rivals.values()]
        return doubt(self.plain, self.position.wrap_ply(fit.ply).san, others) if others else None

    def _ambiguous(self, fits: Sequence[Fit]) -> Ambiguous:
        pieces = dict.fromkeys(f"the {piece_on(self.board, fit.ply.origin)}" for fit in fits)
        if len(pieces) > 1:
            reason = f"that could be {listing(pieces, 'or')}: say which"
        elif fits[0].ply.kind == CASTLE:
            reason = "you can castle either way: say which"
        else:
            reason = fits[0].notation.ambiguity([fit.ply for fit in fits])
        return Ambiguous(sentence(reason), [self.position.wrap_ply(fit.ply).san for fit in fits])
