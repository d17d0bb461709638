"""Swiss pairing: FIDE's Dutch system by py4swiss, or else a simpler pairing by score.

If that round would make the remaining rounds impossible to pair, the closest one that does not is used.

A round of 64 players takes some tenths of a second, so callers keep this off the event loop.
"""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from club.tournament import blossom, colours, knockout, lookahead
from club.tournament.reports import trf_players
from club.tournament.scorecards import score, scorecards
from club.tournament.values import MIN_PLAYERS, Bye, Pairing, Tournament, Verdict
from rules import Result

FEWEST_DEFAULT_ROUNDS = 3
NOBODY = -1
"""The opponent of the player who has the bye."""

Boards = list[tuple[int, int]]


def most_rounds(players: int) -> int:
    """The number of rounds after which everyone has met everyone."""
    return players - 1 + players % 2


def default_rounds(players: int) -> int:
    """Enough rounds to leave at most one player who has won every game."""
    return min(most_rounds(players), max(FEWEST_DEFAULT_ROUNDS, knockout.depth(players)))


def possible_rounds(event: Tournament) -> int:
    """How many of the event's rounds its present players can be paired for, with some of them kept apart."""
    return event.last_round + _rounds_left(event, _Field(event).unmet())


def _rounds_left(event: Tournament, unmet: lookahead.Unmet) -> int:
    wanted = (event.rounds or default_rounds(len(event.entrants))) - event.last_round
    most = min(wanted, min(map(len, unmet.values()), default=0))
    if event.apart or event.pairings:
        most = next((rounds for rounds in range(most, 0, -1) if lookahead.can_finish(unmet, rounds)), 0)
    return most


def pair_next_round(event: Tournament) -> Tournament | None:
    """The event with one more round, or None if that would need a repeated game or a second bye.

    An unfinished game counts as a draw. The byes that players have asked for are granted, unless this round
    or a later one could then not be paired.
    """
    number = event.last_round + 1
    field = event.with_verdicts({p: Verdict(Result.DRAW) for p in event.pairings if p.verdict is None})
    granted = [bye for bye in event.asked_byes if bye.round == number and bye.person in event.active]
    boards = _round_without(field, {bye.person for bye in granted}) if granted else None
    if not boards:
        granted, boards = [], _whole_round(field)
    if not boards:
        return None
    byes = [*granted, *(Bye(number, white) for white, black in boards if black == NOBODY)]
    pairings = [Pairing(number, white, black) for white, black in boards if black != NOBODY]
    waiting = tuple(bye for bye in event.asked_byes if bye.round > number)
    return replace(event.plus_pairings(pairings), byes=(*event.byes, *byes), asked_byes=waiting)


def _preferred(event: Tournament) -> Boards | None:
    return (dutch(event) or by_score(event)) if len(event.active) >= MIN_PLAYERS else None


def _whole_round(event: Tournament) -> Boards | None:
    number, boards = event.last_round + 1, _preferred(event)
    return boards and _Field(event).keep_later_rounds_possible(boards, (event.rounds or number) - number)


def _round_without(event: Tournament, resting: set[int]) -> Boards | None:
    entrants = tuple(
        replace(each, withdrawn=True) if each.person in resting else each for each in event.entrants
    )
    playing = replace(event, entrants=entrants)
    if not (boards := _preferred(playing)):
        return None
    field, everyone = _Field(playing), _Field(event).unmet()
    later = max(_rounds_left(event, everyone) - 1, 0)
    nearest = lookahead.nearest_partial_round(boards, field.unmet(), everyone, later, field.mismatch)
    return None if nearest is None else field.changed_to(boards, nearest)


def dutch(event: Tournament) -> Boards | None:
    """The next round by FIDE's rules, or None if they allow none or py4swiss is not installed."""
    try:
        from py4swiss.engines import DutchEngine
        from py4swiss.engines.common import PairingError
        from py4swiss.trf import ParsedTrf
        from py4swiss.trf.sections import PlayerSection, XSection
    except ImportError:
        return None
    event = _without_unpaired_absentees(event)
    numbers = event.numbers
    # FIDE would let two players whose game was forfeited be paired again.
    barred = [*event.apart, *(pairing.players for pairing in event.pairings if pairing.forfeited)]
    report = ParsedTrf(
        player_sections=[PlayerSection.from_string(line) for line in trf_players(event, {})],
        x_section=XSection(
            number_of_rounds=event.rounds or default_rounds(len(numbers)),
            zeroed_ids={numbers[entrant.person] for entrant in event.entrants if entrant.withdrawn},
            forbidden_pairs={(numbers[a], numbers[b]) for a, b in barred if a in numbers and b in numbers},
        ),
    )
    try:
        pairs = DutchEngine.generate_pairings(report)
    except PairingError:
        return None
    people = (NOBODY, *event.people)
    return [(people[pair.white], people[pair.black]) for pair in pairs]


def _without_unpaired_absentees(event: Tournament) -> Tournament:
    """Leave out those who miss the next round and were never paired.

    First colours alternate by starting number, so a number that nobody plays under would upset them.
    """
    counting = {
        *event.active,
        *(person for pairing in event.pairings for person in pairing.players),
        *(bye.person for bye in event.byes if bye.points == 1),
    }
    return replace(
        event,
        entrants=tuple(each for each in event.entrants if each.person in counting),
        byes=tuple(bye for bye in event.byes if bye.person in counting),
    )


def by_score(event: Tournament) -> Boards | None:
    """Pair near scores without repeats, giving up on fair colours only if nothing else is possible."""
    field = _Field(event)
    for allowed in (field.suit_each_other, field.may_meet):
        options = {player: field.choices(player, field.order, allowed) for player in field.order}
        if partners := blossom.complete(options, field.first_choices(allowed)):
            return field.boards(partners)
    return None


class _Field:
    """The players of the next round from the top down, after NOBODY if their number is odd."""

    def __init__(self, event: Tournament) -> None:
        card_of = scorecards(event)
        self.points = {person: score(card) for person, card in card_of.items()}
        self.free_points = {
            person: sum(line.points == 1 and not line.played for line in card)
            for person, card in card_of.items()
        }
        self.histories = colours.histories_of(event)
        self.met = {frozenset(pairing.players) for pairing in event.pairings}
        self.met |= {frozenset((bye.person, NOBODY)) for bye in event.byes if bye.points == 1}
        self.met |= set(map(frozenset, event.apart))
        ranked = sorted(event.active, key=lambda person: -self.points[person])
        self.order = [NOBODY] * (len(ranked) % 2) + ranked

    def may_meet(self, one: int, other: int) -> bool:
        return one != other and frozenset((one, other)) not in self.met

    def unmet(self) -> lookahead.Unmet:
        return {one: frozenset(filter(partial(self.may_meet, one), self.order)) for one in self.order}

    def suit_each_other(self, one: int, other: int) -> bool:
        first, second = (colours.absolute_preference(self.histories[each]) for each in (one, other))
        return self.may_meet(one, other) and first * second <= 0

    def choices(self, player: int, among: list[int], allowed: Callable[[int, int], bool]) -> list[int]:
        """Whom a player may meet, best first. The bye goes to the lowest who has had no free point."""
        others = list(filter(partial(allowed, player), among))
        if player == NOBODY:
            return sorted(others, key=lambda other: (self.free_points[other], -among.index(other)))
        level = sum(self.points.get(other) == self.points[player] for other in among)
        places = {other: place for place, other in enumerate(among)}

        def distance(other: int) -> tuple[float, ...]:
            if other == NOBODY:
                return (float("inf"),)
            same_wish = self.histories[player][-1:] == self.histories[other][-1:]
            # The top of a score group meets the top of its lower half.
            from_ideal = abs(places[other] - places[player] - level // 2)
            return abs(self.points[player] - self.points[other]), same_wish, from_ideal

        return sorted(others, key=distance)

    def first_choices(self, allowed: Callable[[int, int], bool]) -> dict[int, int]:
        """Pair greedily from the top down. The last few players may be left without a partner."""
        partners: dict[int, int] = {}
        for player in self.order:
            left = [other for other in self.order if other not in partners]
            if player in left and (choices := self.choices(player, left, allowed)):
                partners |= {player: choices[0], choices[0]: player}
        return partners

    def boards(self, partners: dict[int, int]) -> Boards:
        boards: Boards = []
        for place, player in enumerate(self.order):
            if player != NOBODY and partners.get(player) in self.order[place:]:
                boards.append(colours.seat(player, partners[player], self.histories, len(boards)))
        return boards + ([(partners[NOBODY], NOBODY)] if NOBODY in partners else [])

    def keep_later_rounds_possible(self, preferred: Boards, later_rounds: int) -> Boards:
        """The preferred round, or the closest one after which the later rounds can still be paired."""
        nearest = lookahead.nearest_round(preferred, self.unmet(), later_rounds, self.mismatch)
        return self.changed_to(preferred, nearest)

    def changed_to(self, preferred: Boards, nearest: Sequence[lookahead.Board]) -> Boards:
        """The round `nearest` in order and with colours. Boards of `preferred` keep theirs."""
        kept = [board for board in preferred if board in nearest or board[::-1] in nearest]
        new = dict(board for board in nearest if board not in kept and board[::-1] not in kept)
        changed = self.boards(new | {other: one for one, other in new.items()})
        return sorted(kept + changed, key=self._place) if changed else preferred

    def mismatch(self, board: tuple[int, int]) -> float:
        """The squared gap in points, with zero points for NOBODY, plus one if the colour needs clash."""
        one, other = (self.points.get(player, 0.0) for player in board)
        return (one - other) ** 2 + (not self.suit_each_other(*board))

    def _place(self, board: tuple[int, int]) -> tuple[bool, int]:
        return NOBODY in board, min(map(self.order.index, board))
