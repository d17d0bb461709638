"""All-play-all: Berger tables, the championship's sections, and room for a late entry."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from math import ceil

from msgspec.structs import replace

from club.tournament.values import Entrant, Format, Pairing, Tournament
from rules import Refusal

SECTION_SIZE = 8
GAMES_AT_ONCE = 3

Round = list[tuple[int, int]]


def berger(players: int) -> list[Round]:
    """FIDE's table, as White's and Black's numbers from 1. In an odd field one rests each round."""
    last = players + players % 2
    circle = last - 1
    table = []
    for index in range(circle):
        pivot = index * last // 2 % circle
        top = (last, pivot + 1) if index % 2 else (pivot + 1, last)
        rest = [((pivot + step) % circle + 1, (pivot - step) % circle + 1) for step in range(1, last // 2)]
        table.append([top, *rest] if last == players else rest)
    return table


def double_berger(players: int) -> list[Round]:
    """Two cycles. The first cycle's last two rounds are swapped, to avoid three of one colour in a row."""
    first = berger(players)
    second = [[(black, white) for white, black in games] for games in first]
    if players % 2 == 0:
        first[-2:] = reversed(first[-2:])
    return first + second


def section_sizes(players: int) -> list[int]:
    """As few sections as will hold everyone, as even as can be, the larger first."""
    sections = max(1, ceil(players / SECTION_SIZE))
    size, larger = divmod(players, sections)
    return [size + (section < larger) for section in range(sections)]


def schedule(event: Tournament) -> Tournament:
    """Put the seeded entrants into sections and pair every game."""
    in_sections = event.format is Format.CHAMPIONSHIP
    floating = in_sections or event.games_at_once is not None
    sizes = section_sizes(len(event.entrants)) if in_sections else [len(event.entrants)]
    table = double_berger if event.format is Format.DOUBLE else berger
    entrants: list[Entrant] = []
    pairings = []
    for section, size in enumerate(sizes):
        members = event.entrants[len(entrants) : len(entrants) + size]
        entrants += [replace(member, section=section) for member in members]
        pairings += [
            Pairing(number, members[white - 1].person, members[black - 1].person, floating=floating)
            for number, games in enumerate(table(size), 1)
            for white, black in games
        ]
    return replace(event, entrants=tuple(entrants), pairings=tuple(pairings))


def startable(event: Tournament, waiting: Iterable[Pairing], going: Iterable[Pairing]) -> Iterator[Pairing]:
    """The waiting games that can start, earliest round first, with no player having too many at once."""
    load = Counter(person for pairing in going for person in pairing.players)
    for pairing in sorted(waiting, key=lambda pairing: pairing.round):
        if all(load[person] < (event.games_at_once or GAMES_AT_ONCE) for person in pairing.players):
            load.update(pairing.players)
            yield pairing


def finished_sections(event: Tournament) -> tuple[int, ...]:
    undecided = {pairing.white for pairing in event.pairings if pairing.verdict is None}
    playing = {entrant.section for entrant in event.entrants if entrant.person in undecided}
    return tuple(section for section in range(event.sections) if section not in playing)


def admit(event: Tournament, newcomer: Entrant) -> Tournament:
    """Give a late entry a game against everyone in their section, to be played beside the rounds."""
    section = _section_for(event, newcomer.rating) if event.format is Format.CHAMPIONSHIP else 0
    rivals = [entrant.person for entrant in event.entrants if entrant.section == section]
    games = _late_games(event, newcomer.person, rivals)
    if event.format is Format.DOUBLE:
        games += [(black, white) for white, black in games]
    event = event.plus_pairings(_into_free_rounds(event, games))
    return replace(event, entrants=(*event.entrants, replace(newcomer, section=section)))


def _section_for(event: Tournament, rating: int) -> int:
    """The section nearest in strength among those that have room and are still playing."""
    members = defaultdict(list)
    for entrant in event.entrants:
        members[entrant.section].append(entrant)
    finished = finished_sections(event)
    distances = {
        section: abs(sum(entrant.rating for entrant in group) / len(group) - rating)
        for section, group in members.items()
        if len(group) < SECTION_SIZE and section not in finished
    }
    if not distances:
        raise Refusal(f"Every section is full or finished, so {event.name} cannot take a late entry.")
    return min(distances, key=lambda section: (distances[section], -section))


def _late_games(event: Tournament, newcomer: int, rivals: Sequence[int]) -> Round:
    """A late entry's games, in alternating colours, with White against the rivals who have most Whites."""
    whites = Counter(pairing.white for pairing in event.pairings)
    ordered = sorted(rivals, key=lambda rival: whites[rival])
    return [
        (newcomer, ordered.pop()) if index % 2 else (ordered.pop(0), newcomer) for index in range(len(rivals))
    ]


def _into_free_rounds(event: Tournament, games: Round) -> Iterator[Pairing]:
    """Number the games so that nobody has two in one round, as a tournament report needs."""
    busy = {(pairing.round, person) for pairing in event.pairings for person in pairing.players}
    for white, black in games:
        number = next(n for n in count(1) if (n, white) not in busy and (n, black) not in busy)
        busy |= {(number, white), (number, black)}
        yield Pairing(number, white, black, floating=True)
