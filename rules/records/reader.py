"""Reads PGN and bare lists of moves, and checks every move."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from types import MappingProxyType

from rules import Move, Position, Variant
from rules.errors import RulesError, Unreadable, excerpt
from rules.records.endings import read_ending, read_result
from rules.records.headers import read_headers
from rules.records.limits import MAX_PROSE_LINE
from rules.records.line_types import opens_game
from rules.records.movetext import join_moves
from rules.records.pychess import is_from_pychess
from rules.records.replay import BoardResult, MoveRefused, board_result, play
from rules.records.split_games import RawGame, split_games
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
    """The length in numbered moves. If Black moves first, that move has a number to itself."""
    return (len(moves) + 1 + (start.turn is Color.BLACK)) // 2 if moves else 0


def read_games(
    text: str, variant: Variant | None = None, fen: str | None = None
) -> Iterator[GameRecord | RulesError]:
    """Each game in turn, or a refusal in place of one that cannot be read.

    `variant` and `fen` apply to games that do not give their own. A text with no game at all is refused.
    """
    found = 0
    for raw in split_games(text):
        for game in _games(raw, found + 1, variant, fen):
            found += 1
            yield game
    if found:
        return
    if fen and not text.strip():
        yield _game(RawGame(), 1, variant, fen)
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
    raws = list(islice(split_games(text if whole_record else f"{position.move_number}... {text}"), 2))
    if raws and raws[0].fault:
        raise Unreadable(f"On {raws[0].fault}")
    if len(raws) > 1:
        raise Unreadable("That is more than one line of play. Give the moves of one game only.")
    words = join_moves(raws[0].words, position) if raws else []
    try:
        return tuple(play(position, words).moves)
    except MoveRefused as refusal:
        raise refusal.located(words) from None


def _games(
    raw: RawGame, number: int, variant: Variant | None, fen: str | None
) -> Iterator[GameRecord | RulesError]:
    """Yield one game if the moves can be played as one, or else the several games that the layout shows."""
    whole = _game(raw, number, variant, fen)
    for parts in cuts(raw):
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


def _game(raw: RawGame, number: int, variant: Variant | None, fen: str | None) -> GameRecord | RulesError:
    if raw.fault:
        return Unreadable(f"Game {number}, {raw.fault}")
    hint = ""
    try:
        tags, start, notes, guessed = read_headers(raw, variant, fen)
        hint = _NAME_THE_GAME if guessed and not raw.tags else ""
        _check_first_number(raw, start)
        words = join_moves(raw.words, start)
        line = play(start, words, pychess=is_from_pychess(tags))
    except MoveRefused as refusal:
        return refusal.located(words, f"Game {number}, line {words[refusal.ply].line}, ", hint)
    except RulesError as error:
        return type(error)(f"Game {number}: {error.reason}", error.suggestions)

    end = line.moves[-1].after if line.moves else start
    on_board = board_result(start, line.moves)
    result, ending, overruled = _conclude(raw, tags, end, on_board)
    notes = (*notes, *raw.notes, *line.notes, *on_board.notes, *overruled)
    return GameRecord(
        start.variant, MappingProxyType(tags), start, tuple(line.moves), end, result, ending, notes
    )


def _check_first_number(raw: RawGame, start: Position) -> None:
    """Refuse a game whose first moves are missing, as when a mistyped first line was taken for a title."""
    number = raw.words[0].number if raw.words else None
    if number in (None, 1, start.move_number):
        return
    if start.fen == start.variant.position().fen or (raw.title and number == start.move_number + 1):
        above = f"“{excerpt(raw.title)}” cannot be read as moves, and the rest" if raw.title else "The moves"
        raise Unreadable(
            f"{above} begin at move {number}, on line {raw.words[0].line}. "
            "Give the earlier moves, or the position to start from."
        )


def _conclude(
    raw: RawGame, tags: Mapping[str, str], end: Position, on_board: BoardResult
) -> tuple[Result, Ending | None, list[str]]:
    """The result, the ending and any notes. If the game is over on the board, that overrules the record."""
    result, ending = _stated(raw, tags, end.turn)
    if on_board.outcome:
        board = on_board.outcome
        differs = result not in (Result.NONE, board.result)
        overruled = f"The record gives {result}, but on the board the game ended {board.result}."
        return board.result, board.ending, [overruled] if differs else []
    if ending is None and result is Result.DRAW and on_board.claim:
        ending = on_board.claim.ending
    tagged = read_result(tags.get("Result", ""))
    conflict = f"The Result tag gives {tagged}, but the moves close with {result}, which was taken."
    return result, ending, [conflict] if tagged not in (Result.NONE, result) else []


def _stated(raw: RawGame, tags: Mapping[str, str], to_move: Color) -> tuple[Result, Ending | None]:
    closing = raw.closing
    results = (raw.result, closing.result if closing else None, read_result(tags.get("Result", "")))
    result = next((result for result in results if result and result is not Result.NONE), Result.NONE)
    ending = read_ending(tags) or (closing.ending if closing else None)
    if result is Result.NONE and closing and ending is Ending.RESIGNATION:
        result = Result.win_for(to_move.other)
    contradicted = ending in _DRAWS and result is not Result.DRAW
    if contradicted or (ending is Ending.RESIGNATION and result.winner is None):
        ending = None
    return result, ending
