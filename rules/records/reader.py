"""Reads PGN and bare scores into checked games."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from types import MappingProxyType

from rules import Move, Position, Variant
from rules.errors import RulesError, Unreadable, excerpt
from rules.records.endings import read_ending, read_result
from rules.records.heading import read_heading
from rules.records.limits import MAX_PROSE_LINE
from rules.records.movetext import join_moves
from rules.records.prose import opens_game
from rules.records.pychess import is_from_pychess
from rules.records.replay import MoveRefused, Verdict, judge, play
from rules.records.split_games import Score, read_scores
from rules.records.untagged_games import SAMPLED_GAMES, SHORTEST_GAME, cuts
from rules.values import Color, Ending, Result

_DRAWS = (Ending.REPETITION, Ending.MOVES, Ending.AGREEMENT)
_NAME_THE_GAME = " The record was read as orthodox chess; name the variant if it is another."


@dataclass(frozen=True, slots=True)
class GameRecord:
    """A game whose every move is legal."""

    variant: Variant
    tags: Mapping[str, str]
    start: Position
    moves: tuple[Move, ...]
    end: Position
    result: Result
    ending: Ending | None
    notes: tuple[str, ...]
    """What the reader assumed, passed over or overruled, for the user to see."""

    @property
    def length(self) -> int:
        return numbered_length(self.start, self.moves)


def numbered_length(start: Position, moves: Sequence[Move]) -> int:
    """In moves as a score numbers them, where Black's opening move has a number to itself."""
    return (len(moves) + 1 + (start.turn is Color.BLACK)) // 2 if moves else 0


def read_games(
    text: str, variant: Variant | None = None, fen: str | None = None
) -> Iterator[GameRecord | RulesError]:
    """Each game in turn, or in its place the refusal that names it.

    `variant` and `fen` serve for games that do not give their own. A text with no game at all is refused.
    """
    found = 0
    for score in read_scores(text):
        for game in _games(score, found + 1, variant, fen):
            found += 1
            yield game
    if found:
        return
    if fen and not text.strip():
        yield _game(Score(), 1, variant, fen)
        return
    seen = f" in “{excerpt(text)}”" if text.strip() else ", as the text is empty"
    raise Unreadable(f"No game was found{seen}. Give PGN, or moves such as 1. e4 e5 2. Nf3.")


def read_records(text: str, variant: Variant | None = None, fen: str | None = None) -> Iterator[GameRecord]:
    """As `read_games`, but the first refusal is raised."""
    for game in read_games(text, variant, fen):
        if isinstance(game, RulesError):
            raise game
        yield game


def read_line(position: Position, text: str) -> tuple[Move, ...]:
    """A few moves from a position, numbered or not."""
    # A number in front rules out a title, so that every word must be a move.
    whole_record = any(map(opens_game, text[:MAX_PROSE_LINE].splitlines()))
    scores = list(islice(read_scores(text if whole_record else f"{position.move_number}... {text}"), 2))
    if scores and scores[0].fault:
        raise Unreadable(f"On {scores[0].fault}")
    if len(scores) > 1:
        raise Unreadable("That is more than one line of play. Give the moves of one game only.")
    words = join_moves(scores[0].words, position) if scores else []
    try:
        return tuple(play(position, words).moves)
    except MoveRefused as refusal:
        raise refusal.located(words) from None


def _games(
    score: Score, number: int, variant: Variant | None, fen: str | None
) -> Iterator[GameRecord | RulesError]:
    """One game if the score can be played as one, or else the several that its layout shows."""
    whole = _game(score, number, variant, fen)
    for parts in cuts(score):
        games = ((part.words[0].line, _game(part, at, variant, fen)) for at, part in enumerate(parts, number))
        sample = dict(islice(games, SAMPLED_GAMES))
        lengths = [len(game.moves) for game in sample.values() if isinstance(game, GameRecord)]
        if 2 * len(lengths) <= len(sample) or min(lengths) < SHORTEST_GAME:
            continue
        if isinstance(whole, GameRecord):
            note = f"This was read as one game. If line {list(sample)[1]} begins another, put * before it."
            yield _noted(whole, note)
        else:
            for line, game in chain(sample.items(), games):
                yield _noted(game, f"The moves from line {line} on were read as a game of their own.")
        return
    yield whole


def _noted(game: GameRecord | RulesError, note: str) -> GameRecord | RulesError:
    return replace(game, notes=(note, *game.notes)) if isinstance(game, GameRecord) else game


def _game(score: Score, number: int, variant: Variant | None, fen: str | None) -> GameRecord | RulesError:
    if score.fault:
        return Unreadable(f"Game {number}, {score.fault}")
    hint = ""
    try:
        tags, start, notes, guessed = read_heading(score, variant, fen)
        hint = _NAME_THE_GAME if guessed and not score.tags else ""
        _check_first_number(score, start)
        words = join_moves(score.words, start)
        line = play(start, words, pychess=is_from_pychess(tags))
    except MoveRefused as refusal:
        return refusal.located(words, f"Game {number}, line {words[refusal.ply].line}, ", hint)
    except RulesError as error:
        return type(error)(f"Game {number}: {error.reason}", error.suggestions)

    end = line.moves[-1].after if line.moves else start
    verdict = judge(start, line.moves)
    result, ending, overruled = _conclude(score, tags, end, verdict)
    notes = (*notes, *score.notes, *line.notes, *verdict.notes, *overruled)
    return GameRecord(
        start.variant, MappingProxyType(tags), start, tuple(line.moves), end, result, ending, notes
    )


def _check_first_number(score: Score, start: Position) -> None:
    """A game that begins at move 2 below a "title" has lost its first move to a slip of the keys."""
    number = score.words[0].number if score.words else None
    if number in (None, 1, start.move_number):
        return
    if start.fen == start.variant.position().fen or (score.title and number == start.move_number + 1):
        above = (
            f"“{excerpt(score.title)}” cannot be read as moves, and the rest" if score.title else "The moves"
        )
        raise Unreadable(
            f"{above} begin at move {number}, on line {score.words[0].line}. "
            "Give the earlier moves, or the position to start from."
        )


def _conclude(
    score: Score, tags: Mapping[str, str], end: Position, verdict: Verdict
) -> tuple[Result, Ending | None, list[str]]:
    """The result and the ending: the board's if it has one, else the record's."""
    result, ending = _stated(score, tags, end.turn)
    if verdict.outcome:
        board = verdict.outcome
        differs = result not in (Result.NONE, board.result)
        overruled = f"The record gives {result}, but on the board the game ended {board.result}."
        return board.result, board.ending, [overruled] if differs else []
    if ending is None and result is Result.DRAW and verdict.claim:
        ending = verdict.claim.ending
    tagged = read_result(tags.get("Result", ""))
    conflict = f"The Result tag gives {tagged}, but the moves close with {result}, which was taken."
    return result, ending, [conflict] if tagged not in (Result.NONE, result) else []


def _stated(score: Score, tags: Mapping[str, str], to_move: Color) -> tuple[Result, Ending | None]:
    closing = score.closing
    results = (score.result, closing.result if closing else None, read_result(tags.get("Result", "")))
    result = next((result for result in results if result and result is not Result.NONE), Result.NONE)
    ending = read_ending(tags) or (closing.ending if closing else None)
    if result is Result.NONE and closing and ending is Ending.RESIGNATION:
        result = Result.win_for(to_move.other)
    contradicted = result is not Result.DRAW if ending in _DRAWS else False
    if contradicted or (ending is Ending.RESIGNATION and result.winner is None):
        ending = None
    return result, ending
