"""An event's standings and winners."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from club.tournament import knockout, tiebreaks
from club.tournament.scorecards import Scorecard, score, scorecards
from club.tournament.tiebreaks import Figures, Groups, Scorecards
from club.tournament.values import Entrant, Format, Tournament

DIRECT = "direct encounter"


@dataclass(frozen=True, slots=True)
class Standing:
    rank: int
    """The rank within the section. Players who tie on every tie-break share it."""
    entrant: Entrant
    card: Scorecard
    figures: Figures
    separated_by: tuple[str, ...] = ()
    """What parts them from the next players on equal points: `DIRECT`, or fields of `Figures`."""

    @property
    def person(self) -> int:
        return self.entrant.person

    @property
    def points(self) -> float:
        return score(self.card)


def standings(event: Tournament) -> list[Standing]:
    """Section by section, from first to last. Outside a knockout, those who cannot win come last."""
    card_of = scorecards(event)
    swiss = event.format is Format.SWISS
    figures = tiebreaks.figures(card_of, swiss=swiss)
    out = {entrant.person for entrant in event.entrants if not _can_win(event, entrant)}
    table = []
    for section in range(event.sections):
        members = {entrant.person: entrant for entrant in event.entrants if entrant.section == section}
        knocked_out = event.format is Format.KNOCKOUT
        by_points = tiebreaks.ranked(list(members), lambda p: (p not in out, score(card_of[p])))
        rank = 1
        for level in _by_rounds_survived(event) if knocked_out else by_points:
            for group, why in (
                [(level, ())] if knocked_out else _separated(level, card_of, figures, swiss=swiss)
            ):
                table += [Standing(rank, members[each], card_of[each], figures[each], why) for each in group]
                rank += len(group)
    return table


def _separated(
    level: list[int], card_of: Scorecards, figures: Mapping[int, Figures], *, swiss: bool
) -> Iterator[tuple[list[int], tuple[str, ...]]]:
    """Players on equal points in groups that stay level, each with what parts it from its neighbours."""
    by_encounter = tiebreaks.direct_encounter(level, card_of, swiss=swiss)
    for tied in by_encounter:
        groups = tiebreaks.ranked(tied, figures.__getitem__)
        for place, group in enumerate(groups):
            own, beside = (
                figures[group[0]],
                [figures[each[0]] for each in groups[max(place - 1, 0) : place + 2]],
            )
            differing = {
                next((name for name, a, b in zip(Figures._fields, own, other, strict=True) if a != b), "")
                for other in beside
            }
            direct = (DIRECT,) if by_encounter[1:] else ()
            yield group, (*direct, *(name for name in Figures._fields if name in differing))


def _can_win(event: Tournament, entrant: Entrant) -> bool:
    """False for a player who has withdrawn, or who turned up for no game of an event that has ended."""
    if entrant.withdrawn:
        return False
    if not (entrant.missed and (event.over or entrant.section in event.finished_sections)):
        return True
    decided = ((game, game.verdict) for game in event.pairings_of(entrant.person) if game.verdict)
    return any(verdict.played or (game.game and game.winner == entrant.person) for game, verdict in decided)


def _by_rounds_survived(event: Tournament) -> Groups:
    reached = knockout.rounds_survived(event)
    alive = knockout.still_in(event)
    return tiebreaks.ranked(event.people, lambda person: (person in alive, reached[person]))


def winners(event: Tournament) -> list[list[int]]:
    """For each section, the best placed who have scored and can win: one, several or nobody."""
    if event.format is Format.KNOCKOUT:
        champion = knockout.bracket(event)[-1][0].winner
        return [[person for person in event.active if person == champion]]
    eligible = [row for row in standings(event) if row.points and _can_win(event, row.entrant)]
    sections = ([row for row in eligible if row.entrant.section == n] for n in range(event.sections))
    return [[row.person for row in rows if row.rank == rows[0].rank] for rows in sections]
