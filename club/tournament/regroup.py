"""An event after accounts have been linked into one person, or parted again."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from club.tournament.values import Tournament, entry_of

Owners = Mapping[int, int]
"""The person to whom each of some accounts belongs."""


def entered_twice(event: Tournament, owners: Owners) -> bool:
    """Whether two entrants' accounts belong to one person."""
    people = [
        owners[each.seat.account] for each in event.entrants if each.seat and each.seat.account in owners
    ]
    return len(set(people)) < len(people)


def regrouped(event: Tournament, before: Owners, after: Owners) -> Tournament:
    """An entry follows its account. A removal follows the person, and stays with all who are parted."""
    apart = entered_twice(event, after)
    new = {
        each.person: each.seat.account if apart else after[each.seat.account]
        for each in event.entrants
        if each.seat and each.seat.account in after
    }

    def renamed(person: int) -> int:
        return new.get(person, person)

    def heirs(people: Iterable[int]) -> tuple[int, ...]:
        found = ([after[a] for a, owner in before.items() if owner == each] or [each] for each in people)
        return tuple(dict.fromkeys(heir for some in found for heir in some))

    pairings = [
        replace(each, white=renamed(each.white), black=renamed(each.black)) for each in event.pairings
    ]
    subjects = {old.subject: [now.subject] for old, now in zip(event.pairings, pairings, strict=True)}
    subjects |= {entry_of(person): list(map(entry_of, heirs([person]))) for person in before.values()}
    return replace(
        event,
        organiser=event.organiser and after.get(event.organiser_account or 0, event.organiser),
        entrants=tuple(replace(each, person=renamed(each.person)) for each in event.entrants),
        coorganisers=heirs(event.coorganisers),
        asked_byes=tuple(replace(bye, person=renamed(bye.person)) for bye in event.asked_byes),
        apart=tuple(
            (one, other) for pair in event.apart for one in heirs(pair[:1]) for other in heirs(pair[1:])
        ),
        removed=heirs(event.removed),
        left=heirs(event.left),
        admin_rulings=tuple(now for old in event.admin_rulings for now in subjects.get(old, [old])),
        draw=tuple(person and renamed(person) for person in event.draw),
        pairings=tuple(pairings),
        byes=tuple(replace(bye, person=renamed(bye.person)) for bye in event.byes),
    )
