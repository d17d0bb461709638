"""Reading the steps of a turn, as players type them and in exact coordinates."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rules.errors import Ambiguous, Illegal, RulesError, Unreadable, excerpt
from rules.games.combination import notation
from rules.games.combination.explain import nearest_steps, why_impossible
from rules.games.combination.matching import best_fits, fits, is_meant, rivals
from rules.games.combination.pieces import KINDS, LETTERS, ORTHODOX_NAMES
from rules.games.combination.tables import GRID
from rules.games.combination.turn import Legs, Turn
from rules.notation.first_letter import any_move_to, doubt, is_pawn_capture, no_piece_called, unknown_letter
from rules.notation.typed_move import MAX_MOVE, TypedMove, parse, plain_move
from rules.text import sentence, tidy
from rules.variant import Variant

MAX_TURN = 2 * MAX_MOVE
MOST_WORDS = 8
"""The most words in one step, as in "the knight on d1 takes the pawn e3"."""
MOST_CHOICES = 8

_SEPARATOR = re.compile(r"[,;&|、]|\b(?:then|and(?! promotes))\b", re.IGNORECASE)
_SPACE = re.compile(r"[ /]+")
_COORDINATES = re.compile(r"([a-n][0-9]{1,2})([a-n][0-9]{1,2})([a-z]?)")

Accepts = Callable[[Turn], bool]
Phrases = tuple[tuple[str, ...], ...]
"""The text split at separators, and then into words. A space may lie between two steps or inside one."""


class ParsedSteps(NamedTuple):
    legs: Legs
    doubt: str | None = None
    """A sentence that says what else the first letter of one of the steps could mean."""
    choices: tuple[str, ...] = ()
    """If there is a doubt: the steps as they were read, followed by each alternative."""


def read_coordinates(turn: Turn, text: str) -> Legs:
    """Make the steps that `text` gives in exact coordinates, and return all the turn's steps."""
    for number, part in enumerate(text[:MAX_TURN].split(","), 1):
        match = _COORDINATES.fullmatch(part)
        if not match or match[1] not in GRID.numbers or match[2] not in GRID.numbers:
            raise Unreadable(f"“{excerpt(text)}” is not a turn in coordinates, such as e2e3,e3e4,d1e3.")
        origin = GRID.numbers[match[1]]
        leg = (origin, GRID.numbers[match[2]], match[3].upper())
        if not turn.may_move(origin) or leg not in turn.legs_from(origin):
            typed = TypedMove(None, *GRID.squares[origin], (GRID.squares[leg[1]],), ("",), match[3])
            if best_fits(turn, [typed]):
                raise Illegal(f"Step {number}, {part}: coordinates give each step by itself.")
            raise Illegal(f"Step {number}, {part}: {why_impossible(turn, typed)}.")
        turn.make(leg)
    return tuple(turn.played)


def read_steps(variant: Variant, turn: Turn, text: str, accepts: Accepts) -> ParsedSteps:
    """The next steps that the text names. If it has several meanings, `accepts` chooses among them."""
    parts = _SEPARATOR.split(tidy(text, MAX_TURN, "a turn"))
    phrases = tuple(tuple(_SPACE.split(part.strip(" /"))) for part in parts if part.strip(" /+#!?."))
    if not phrases:
        raise Unreadable("Name a step, such as e3 or Ne3, or several joined by commas.")
    return _TurnReader(variant, turn, accepts).read(phrases)


def _no_step(words: Sequence[str]) -> Unreadable:
    if letter := ORTHODOX_NAMES.get(name := words[0].capitalize()):
        return Unreadable(
            f"In this game the {name} is called the {KINDS[letter].name}, and its letter is {letter}."
        )
    return Unreadable(
        f"“{excerpt(' '.join(words))}” is not a step. Write steps as e3, Ne3, Sxh9 or O-O, "
        f"and join them with commas. The letters are {LETTERS}."
    )


class _Split(NamedTuple):
    """One way to take a step off the front of the text."""

    text: str
    readings: list[TypedMove]
    rest: Phrases


class _Doubt(NamedTuple):
    """A step whose first letter could stand for another piece."""

    plain: str
    before: Legs
    taken: Legs
    rivals: list[Legs]


class _TurnReader:
    def __init__(self, variant: Variant, turn: Turn, accepts: Accepts) -> None:
        self._variant = variant
        self._turn = turn
        self._accepts = accepts
        self._earlier = len(turn.played)
        self._lines: dict[str, tuple[Legs, _Doubt | None]] = {}
        """The readings of the whole text, by the position that they reach."""
        self._stuck: list[tuple[Legs, Phrases]] = []
        """The readings that broke off, with the text that was left."""

    def read(self, phrases: Phrases) -> ParsedSteps:
        self._follow(phrases, None)
        if not self._lines:
            legs, rest = min(self._stuck, key=lambda stuck: sum(map(len, stuck[1])))
            raise self._refusal(legs, rest)
        lines = list(self._lines.values())
        if len(lines) > 1:
            lines = [line for line in lines if self._is_accepted(line[0])] or lines[:1]
        if len(lines) > 1:
            choices = [notation.line(self._turn, legs) for legs, _ in lines[:MOST_CHOICES]]
            raise Ambiguous("That can be played in more than one way. Say which.", choices)
        legs, doubted = lines[0]
        return self._with_doubt(legs, doubted) if doubted else ParsedSteps(legs)

    def _with_doubt(self, legs: Legs, doubted: _Doubt) -> ParsedSteps:
        turn = self._turn
        before = notation.each(turn, doubted.before, notation.san)
        after = notation.each(turn, legs, notation.san)[len(before) + len(doubted.taken) :]
        turn.play(doubted.before)
        taken, *others = (notation.line(turn, each) for each in (doubted.taken, *doubted.rivals))
        turn.rewind(self._earlier)
        choices = tuple(",".join([*before, step, *after]) for step in (taken, *others))
        return ParsedSteps(legs, doubt(doubted.plain, taken, others), choices[:MOST_CHOICES])

    def _follow(self, phrases: Phrases, doubted: _Doubt | None) -> None:
        turn, length = self._turn, len(self._turn.played)
        so_far = tuple(turn.played[self._earlier :])
        if not phrases:
            self._lines.setdefault(turn.result(), (so_far, doubted))
            return
        for split in self._splits(phrases):
            if fitting := best_fits(turn, split.readings):
                plain = plain_move(split.text)
                for legs in fitting:
                    others = rivals(turn, plain, legs)
                    new_doubt = _Doubt(plain, so_far, legs, others) if others else None
                    turn.play(legs)
                    self._follow(split.rest, doubted or new_doubt)
                    turn.rewind(length)
                return
        self._stuck.append((so_far, phrases))

    def _splits(self, phrases: Phrases) -> Iterator[_Split]:
        """Each way to take a step off the front, longest first, so that "knight d1 e3" is one step."""
        words, *later = phrases
        for count in range(min(len(words), MOST_WORDS), 0, -1):
            text = " ".join(words[:count])
            readings = parse(plain_move(text), self._variant) if len(text) <= MAX_MOVE else []
            # In "Ne3 f5" the second square is a Pawn's step, not the Knight's second.
            # In "e3 N e3" the N is a Knight, not the sign for a novelty.
            if count > 1:
                readings = [typed for typed in readings if len(typed.squares) < 2 and not typed.loose]
            if readings:
                yield _Split(text, readings, (words[count:], *later) if words[count:] else tuple(later))

    def _is_accepted(self, legs: Legs) -> bool:
        self._turn.play(legs)
        accepted = self._accepts(self._turn)
        self._turn.rewind(self._earlier)
        return accepted

    def _refusal(self, legs: Legs, rest: Phrases) -> RulesError:
        """Why the step after `legs` is refused. A suggestion is the text so far, with that step corrected."""
        turn = self._turn
        before = notation.each(turn, legs, notation.san)
        turn.play(legs)
        splits = list(self._splits(rest))
        text, typed = self._likeliest(splits) if splits else (rest[0][0][:MAX_MOVE], None)
        letter = None if typed and typed.lettered else unknown_letter(plain_move(text), self._variant)
        if letter:
            reason = f"{no_piece_called(letter, self._variant)} The letters are {LETTERS}"
            if typed and is_pawn_capture(typed):
                reason += f". If you mean a Pawn's capture, {why_impossible(turn, typed)}"
            typed = any_move_to(plain_move(text))
        elif typed:
            reason = why_impossible(turn, typed)
        else:
            return _no_step(rest[0])
        where = f"Step {len(turn.played) + 1}, {excerpt(text)}: {reason}." if legs else sentence(reason)
        near = nearest_steps(turn, typed, self._accepts)[: 1 if legs and not letter else None]
        suggestions = [",".join([*before, notation.line(turn, steps)]) for steps in near]
        if not suggestions and legs and self._accepts(turn):
            suggestions = [",".join(before)]
        return Illegal(where, suggestions)

    def _likeliest(self, splits: Sequence[_Split]) -> tuple[str, TypedMove]:
        """When every reading fails: the one that the refusal should explain."""

        def unlikeliness(typed: TypedMove) -> tuple[bool, bool, bool]:
            turn = self._turn
            owned = any(is_meant(turn, typed, square) for square in turn.own_squares())
            return not typed.exact_case, not owned, typed.any_rank and not any(fits(turn, typed))

        pairs = [(split.text, typed) for split in splits for typed in split.readings]
        return min(pairs, key=lambda pair: (unlikeliness(pair[1]), bool(pair[1].tail) and " " in pair[0]))
