"""Plays a record's moves on the board."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from rules import Move, Position
from rules.errors import Illegal, RulesError, Unreadable, excerpt
from rules.records.endings import ENDINGS
from rules.records.limits import MAX_PLIES
from rules.records.pychess import as_played_there
from rules.records.split_games import Word
from rules.values import ActionKind, Color, Ending, Outcome


class MoveRefused(Exception):
    """The move at `ply`, counted from zero, cannot be played in `position`."""

    def __init__(self, ply: int, position: Position, cause: RulesError) -> None:
        super().__init__(ply, cause)
        self.ply, self.position, self.cause = ply, position, cause

    def located(self, words: Sequence[Word], prefix: str = "", hint: str = "") -> RulesError:
        """The refusal, naming the move's number as the record prints it, and its text."""
        word, turn = words[self.ply], self.position.turn
        partner = words[self.ply - 1].number if self.ply and turn is Color.BLACK else None
        number = word.number or partner or self.position.move_number
        where = f"{prefix}move {number} for {turn.label}, {excerpt(word.text)}"
        reason = f"{where[0].upper()}{where[1:]}: {self.cause.reason}{hint}"
        return type(self.cause)(reason, self.cause.suggestions)


@dataclass(slots=True)
class PlayedLine:
    moves: list[Move] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def play(start: Position, words: Sequence[Word], *, pychess: bool = False) -> PlayedLine:
    line = _play_from(0, start, words[:MAX_PLIES], pychess=pychess)
    if len(words) > MAX_PLIES:
        raise Unreadable(f"The game has more than {MAX_PLIES:,} moves by the two sides together. Shorten it.")
    return line


def _play_from(first: int, position: Position, words: Sequence[Word], *, pychess: bool = False) -> PlayedLine:
    line = PlayedLine()
    for ply in range(first, len(words)):
        try:
            readings, doubt = position.read_recorded(words[ply].text)
        except RulesError as error:
            raise MoveRefused(ply, position, _already_over(position) or error) from None
        if doubt:
            line.notes.append(f"Move {position.move_number} for {position.turn.label}: {doubt}")
        if len(readings) > 1:
            rest = _first_that_plays(ply, position, readings, words)
            return PlayedLine(line.moves + rest.moves, line.notes + rest.notes)
        move = as_played_there(readings[0]) if pychess else readings[0]
        if move is not readings[0]:
            line.notes.append(
                f"At move {position.move_number} {position.turn.label}'s King castles to {move.target.name}, "
                f"as pychess.org plays it. In Oddboard's games it would go to {readings[0].target.name}."
            )
        line.moves.append(move)
        position = move.after
    return line


def _already_over(position: Position) -> Illegal | None:
    outcome = position.outcome()
    if outcome and outcome.ending in (Ending.CHECKMATE, Ending.STALEMATE):
        return Illegal(f"The game has already ended in {outcome.ending}. Remove what follows it.")
    return None


def _first_that_plays(
    ply: int, position: Position, readings: Sequence[Move], words: Sequence[Word]
) -> PlayedLine:
    """Try each conker that a bare øø may have kept, until the rest of the game plays. Once a side at most."""
    refusals = []
    for move in readings:
        try:
            rest = _play_from(ply + 1, move.after, words)
        except MoveRefused as refusal:
            refusals.append(refusal)
            continue
        decided = any(a.kind is ActionKind.TOKEN for later in rest.moves[1::2] for a in later.actions)
        if not decided:
            rest.notes.insert(0, _assumption(position, move))
        return PlayedLine([move, *rest.moves], rest.notes)
    raise max(refusals, key=lambda refusal: refusal.ply)


def _assumption(position: Position, move: Move) -> str:
    return (
        f"Move {position.move_number} does not say which conker {position.turn.label} kept. "
        f"It is assumed that the King {move.detail}, as in {move.san}."
    )


@dataclass(frozen=True, slots=True)
class BoardResult:
    """How a line of play stands on the board, whatever result the record gives."""

    outcome: Outcome | None
    claim: Outcome | None = None
    notes: tuple[str, ...] = ()


def board_result(start: Position, moves: Sequence[Move]) -> BoardResult:
    """Find the first ending that needs no claim. It stands even if the record plays on past it."""
    seen: Counter[str] = Counter()
    positions = [start, *(move.after for move in moves)]
    for ply, position in enumerate(positions):
        seen[position.key] += 1
        if outcome := position.outcome(seen[position.key]):
            if ply == len(moves):
                return BoardResult(outcome)
            note = (
                f"The game was already drawn ({ENDINGS[outcome.ending]}) before {position.turn.label}'s "
                f"move {position.move_number}. The later moves were read, but do not change the result."
            )
            return BoardResult(outcome, notes=(note,))
    return BoardResult(None, positions[-1].claim(seen[positions[-1].key]))
