"""Games that follow one another with no tag, move number or result between them.

Only the layout shows where one ends, so the moves must be played to tell them from a single game.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from rules.records.split_games import RawGame, Word

SHORTEST_GAME = 3
"""In plies. Any less, and a game with one line for each move could pass for several."""
SAMPLED_GAMES = 9
"""A text is read as several games if most of this many first parts are legal games."""


def cuts(raw: RawGame) -> Iterator[Iterator[RawGame]]:
    """The ways to split the text into several games: one to a paragraph, or else one to a line."""
    if raw.tags or raw.fault or not raw.words:
        return
    paragraphs, lines = _runs(raw.words, gap=2), _runs(raw.words, gap=1)
    for runs in (paragraphs, lines) if len(lines) > len(paragraphs) else (paragraphs,):
        long_enough = len(runs) > 1 and min(map(len, runs)) >= SHORTEST_GAME
        if long_enough and not any(word.number for run in runs[1:] for word in run):
            yield _parts(raw, runs)


def _parts(raw: RawGame, runs: list[list[Word]]) -> Iterator[RawGame]:
    for run in runs[:-1]:
        yield replace(raw, words=run, result=None, closing=None, notes=[])
    yield replace(raw, words=runs[-1])


def _runs(words: list[Word], gap: int) -> list[list[Word]]:
    """The words, split wherever the line number rises by `gap` or more."""
    runs = [words[:1]]
    for before, word in pairwise(words):
        if word.line - before.line >= gap:
            runs.append([])
        runs[-1].append(word)
    return runs
