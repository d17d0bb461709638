"""Bare scores that follow one another with no tag, number or result between them.

Nothing but the layout says where one ends, so it takes the board to tell them from a single game.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from rules.records.split_games import Score, Word

SHORTEST_GAME = 3
"""In plies. Any less, and a game with one line for each move could pass for several."""
SAMPLED_GAMES = 9
"""A score is several games if most of its first so many parts are legal ones."""


def cuts(score: Score) -> Iterator[Iterator[Score]]:
    """The ways in which a score could be several: one game to a paragraph, or else one to a line."""
    if score.tags or score.fault or not score.words:
        return
    paragraphs, lines = _runs(score.words, gap=2), _runs(score.words, gap=1)
    for runs in (paragraphs, lines) if len(lines) > len(paragraphs) else (paragraphs,):
        long_enough = len(runs) > 1 and min(map(len, runs)) >= SHORTEST_GAME
        if long_enough and not any(word.number for run in runs[1:] for word in run):
            yield _parts(score, runs)


def _parts(score: Score, runs: list[list[Word]]) -> Iterator[Score]:
    for run in runs[:-1]:
        yield replace(score, words=run, result=None, closing=None, notes=[])
    yield replace(score, words=runs[-1])


def _runs(words: list[Word], gap: int) -> list[list[Word]]:
    """The words, cut wherever the line number rises by so much."""
    runs = [words[:1]]
    for before, word in pairwise(words):
        if word.line - before.line >= gap:
            runs.append([])
        runs[-1].append(word)
    return runs
