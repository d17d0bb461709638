"""Turns a stored game into PGN, or into the scenes of an animation. Slow: call these off the event loop."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from bot.games.game_with_players import GameWithPlayers
from bot.games.text import result_words
from club.game import Game, Ply
from club.tournament.values import Format, Pairing, Tournament, section_name
from render import Scene, Style
from rules import Move, Outcome, Position
from rules.records import write_pgn


def replayed(game: Game, log: Sequence[Ply]) -> tuple[Position, list[Move]]:
    """A game's start position and moves. Without a log, the start is the variant's default."""
    if not log:
        return game.variant.position(), []
    start = game.variant.position(log[0].fen)
    return start, start.line(ply.move for ply in log[1:])


def pgn_of(
    seated: GameWithPlayers,
    log: Sequence[Ply],
    more_tags: Mapping[str, str] | None = None,
    notes: Sequence[str] = (),
) -> str:
    game, (white, black) = seated.game, seated.names
    rated = game.rating_changes if game.outcome else game.terms.rated
    tags = {
        "Event": f"{'Rated' if rated else 'Casual'} game",
        "Site": "Oddboard",
        "Date": f"{datetime.fromtimestamp(game.created_at, UTC):%Y.%m.%d}",
        "Round": "-",
        "White": white,
        "Black": black,
        "GameId": game.id,
        "TimeControl": game.terms.time.pgn if game.terms.time else "-",
    }
    for tag, change in zip(("WhiteElo", "BlackElo"), game.rating_changes or (), strict=False):
        tags[tag] = str(round(change.before.value))
    tags |= more_tags or {}
    if not log and game.variant.setup(game.terms.options).question:
        remark = "The set-up was not completed here." if game.outcome else "The set-up is under way."
        return write_pgn(game.variant, (), game.outcome, tags, remark=remark)
    start, moves = replayed(game, log)
    on_board = game.overruled or (moves[-1].after.outcome(game.repetitions) if moves else None)
    remark = ""
    if on_board and on_board.result is not game.result:
        tags["BoardResult"] = on_board.result.value
        remark = f"In play it ended {on_board.result} ({on_board.ending}). A ruling made it {game.result}."
    return write_pgn(start, moves, game.outcome, tags, [ply.seconds_left for ply in log[1:]], remark, notes)


def event_tags(event: Tournament, pairing: Pairing | None) -> dict[str, str]:
    """The PGN tags of a tournament game. `pairing` is None if a correction has taken it out of the event."""
    if pairing is None:
        return {"Event": event.name}
    tags = {"Event": event.name, "Round": f"{pairing.round}{'.2' * pairing.replay}"}
    if event.format is Format.CHAMPIONSHIP and (entrant := event.entrant(pairing.white)):
        tags["Section"] = section_name(entrant.section)
    return tags


def scenes_of(
    start: Position,
    moves: Sequence[Move],
    style: Style,
    names: tuple[str, str] | None,
    outcome: Outcome | None,
) -> list[Scene]:
    """A scene for the start and for each move; the last shows the result."""
    scenes = [Scene(start.diagram, style, lost=(), names=names)]
    for move in moves:
        lost = (*(scenes[-1].lost or ()), *move.removed)
        scenes.append(Scene(move.after.diagram, style, move.actions, lost, names))
    if outcome:
        scenes[-1] = replace(scenes[-1], banner=result_words(outcome))
    return scenes
