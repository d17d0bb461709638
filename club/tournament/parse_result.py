"""Reading a result as an organiser types it."""

import re
from collections.abc import Sequence

from club.tournament.values import DOUBLE_FORFEIT, Pairing, Verdict
from rules import Refusal
from rules.values import Color, Result

Said = Sequence[int | str]
"""The typed arguments: a person's id for each player named, and each other word as `plain` returns it."""

_WIN, _LOSS, _DRAW = Verdict(Result.WHITE_WINS), Verdict(Result.BLACK_WINS), Verdict(Result.DRAW)
_FREE_WIN, _FREE_LOSS = Verdict(Result.WHITE_WINS, played=False), Verdict(Result.BLACK_WINS, played=False)
_SCORES = {
    "1-0": _WIN,
    "0-1": _LOSS,
    **dict.fromkeys(
        ("1/2-1/2", "½-½", "0.5-0.5", ".5-.5", "1/2", "½", "0.5", "draw", "drawn", "drew"), _DRAW
    ),
    **dict.fromkeys(("+/-", "+-", "+--", "1-0f"), _FREE_WIN),
    **dict.fromkeys(("-/+", "-+", "--+", "0-1f"), _FREE_LOSS),
    **dict.fromkeys(("0-0", "-/-", "---", "0-0f"), DOUBLE_FORFEIT),
}
_VERBS = {
    **dict.fromkeys(("win", "wins", "won", "beat", "beats"), _WIN),
    **dict.fromkeys(("loss", "lose", "loses", "lost"), _LOSS),
    "forfeits": _FREE_LOSS,
}
_COLORS = {color.value: color for color in Color}
_FORFEIT = {"forfeit", "ff", "default", "walkover"}
_FILLERS = {"v", "vs", "against", "and", "by", "to", "with", "game", "-"}
WORDS = frozenset({*_SCORES, *_VERBS, *_COLORS, *_FORFEIT, *_FILLERS})

_SPACED_SCORE = re.compile(r"(?<!\S)([01½]|1/2) [-–:] ([01½]|1/2)(?!\S)")


def closed_up(words: Sequence[str]) -> list[str]:
    """The words, with a spaced score such as `1 - 0` joined into one."""
    return _SPACED_SCORE.sub(r"\1-\2", " ".join(words)).split()


def plain(word: str) -> str:
    return re.sub(r"[‐-―−:]", "-", word.lower().strip("()`#\"“”'")).rstrip(".") or word


def read_verdict(pairing: Pairing, said: Said) -> Verdict:
    """Read a result. A score is from the first-named player's side, or White's; a verb from its subject's."""
    results = [index for index, word in enumerate(said) if word in _SCORES or word in _VERBS]
    forfeit = not _FORFEIT.isdisjoint(said)
    if len(results) > 1:
        raise _unclear()
    if not results:
        verdict, side = _WIN, _bare_winner(pairing, said, forfeit=forfeit)
    elif (word := str(said[results[0]])) in _VERBS:
        verdict, side = _VERBS[word], _subject(_sides(pairing, said[: results[0]]))
    else:
        verdict = _SCORES[word]
        side = _first_named(_sides(pairing, said)) if verdict.result.winner else Color.WHITE
    if forfeit and verdict == _DRAW:
        raise Refusal("A forfeit cannot be a draw. Enter 0-0 if neither player came.")
    winner = verdict.result.winner
    result = Result.win_for(winner.other) if winner and side is Color.BLACK else verdict.result
    return Verdict(result, verdict.played and not forfeit)


def _sides(pairing: Pairing, said: Said) -> list[Color]:
    named = (each for each in said if isinstance(each, int) or each in _COLORS)
    return [pairing.color(each) if isinstance(each, int) else _COLORS[each] for each in named]


def _subject(sides: Sequence[Color]) -> Color:
    """The subject of a verb: the only side named, or the third name in `alice bob alice wins`."""
    if len(sides) not in (1, 3):
        raise _unclear()
    return sides[-1]


def _bare_winner(pairing: Pairing, said: Said, *, forfeit: bool) -> Color:
    """The winner when there is no score or verb. A name alone, or with “forfeit”, could mean the loser."""
    if forfeit or sum(each not in _FILLERS for each in said) < 2:
        raise _unclear()
    return _subject(_sides(pairing, said))


def _first_named(sides: Sequence[Color]) -> Color:
    if list(sides) == [Color.BLACK]:
        raise Refusal(
            "That player has Black, so the score could be read either way. Name both, or say who wins."
        )
    return sides[0] if sides else Color.WHITE


def _unclear() -> Refusal:
    return Refusal("Give one result: 1-0, 0-1, draw or 0-0, or say who wins.", "help tournament result")
