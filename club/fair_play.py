"""Telling whether the computer's opinion of a position would help in a game between two people."""

from collections.abc import Iterable, Iterator

from club.game import Game, Status
from rules import Color, Diagram, Position, Square

MOST_MOVED = 4
"""The most pieces that one turn can move or remove."""

Placement = frozenset[tuple[Square, str, Color]]
"""Where the pieces stand. Counters, rights and facings are ignored, so editing them evades nothing."""


def game_helped(position: Position, games: Iterable[Game]) -> Game | None:
    """The game between people that is at this position, or one move away from it, if there is one.

    Mirror images count too; a start position never does. Slow: call it off the event loop.
    """
    if _is_default_start(position.diagram):
        return None
    live = (game for game in games if game.between_people and game.status is Status.PLAYING)
    return next((game for game in live if _helps(position, game)), None)


def _helps(asked: Position, game: Game) -> bool:
    if (asked.variant.files, asked.variant.ranks) != (game.variant.files, game.variant.ranks):
        return False
    if game.terms.fen is None and game.ply <= 1:
        start = game.variant.diagram(game.last.fen_before) if game.last else None
        if start is None or _placement(start) == _placement(asked.diagram):
            return False
    live = game.position()
    return not _is_default_start(live.diagram) and (_leads_to(live, asked) or _leads_to(asked, live))


def _leads_to(position: Position, later: Position) -> bool:
    """Whether the later position, or a mirror image of it, arises after one move or none."""
    before = _placement(position.diagram)
    for after, turn in _mirror_images(later.diagram):
        if after == before:
            return True
        arrived = after - before
        if len(arrived) > MOST_MOVED or len(before - after) > 2 * MOST_MOVED:
            continue
        if position.variant.stepped:  # It has too many turns to list.
            if turn is not position.turn and all(color is position.turn for _, _, color in arrived):
                return True
        elif any(_placement(move.after.diagram) == after for move in position.legal_moves()):
            return True
    return False


def _is_default_start(diagram: Diagram) -> bool:
    return _placement(diagram) == _placement(diagram.variant.position().diagram)


def _placement(diagram: Diagram) -> Placement:
    return frozenset((square, piece.letter, piece.color) for square, piece in diagram.pieces.items())


def _mirror_images(diagram: Diagram) -> Iterator[tuple[Placement, Color]]:
    """The placement and side to move: unchanged, with colours swapped, and both of those flipped sideways."""
    last_file, last_rank = diagram.variant.files - 1, diagram.variant.ranks - 1
    plain = _placement(diagram)
    mirrored = frozenset((Square(last_file - at.file, at.rank), letter, color) for at, letter, color in plain)
    for image in (plain, mirrored):
        yield image, diagram.turn
        swapped = ((Square(at.file, last_rank - at.rank), letter, color.other) for at, letter, color in image)
        yield frozenset(swapped), diagram.turn.other
