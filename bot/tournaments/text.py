"""The text about an event, its pairings and its standings."""

import dataclasses
from collections.abc import Sequence

from bot.chat.messages import Bold, Code, Moment, Text, joined, lines
from bot.games.text import terms_words
from bot.tournaments.event_with_players import EventWithPlayers
from club.durations import DAY, in_words
from club.tournament import dates, knockout, roundrobin, swiss
from club.tournament.standings import DIRECT, Standing, winners
from club.tournament.values import (
    ALL_AT_ONCE,
    EventStage,
    Format,
    Pairing,
    Tournament,
    points_text,
    section_name,
)
from club.tournament.workload import LONG_GAME, duration, likely_game, longest_game, workload
from rules import find_variant
from rules.text import counted, listing

_RULES = {
    Format.ROUND_ROBIN: "Everyone plays everyone once, one round at a time.",
    Format.DOUBLE: "Everyone plays everyone twice, once with each colour, one round at a time.",
    Format.SWISS: "Each round pairs players on like scores, and nobody is knocked out. A bye scores a point.",
    Format.KNOCKOUT: "The loser is out. A draw is replayed with colours swapped, and after two draws the "
    "higher seed goes through.",
    Format.CHAMPIONSHIP: f"Sections of at most {roundrobin.SECTION_SIZE} by strength, each with a winner. "
    f"You play everyone in yours, up to {roundrobin.GAMES_AT_ONCE} games at once.",
}


def kind(event: Tournament) -> str:
    names = [find_variant(each).name for each in event.rotation or [event.terms.variant_id]]
    return f"{listing(dict.fromkeys(names))}, {event.format.label}"


def conditions(event: Tournament) -> Text:
    rules, more = _RULES[event.format], []
    if (at_once := event.games_at_once) is not None:
        pace = "all games at once" if at_once >= ALL_AT_ONCE else f"up to {counted(at_once, 'game')} at once"
        rules = rules.replace("one round at a time", pace)
    if event.round_length:
        more.append(f"A round begins every {in_words(event.round_length)}, and unfinished games go on.")
    if event.format is Format.SWISS and event.most_byes:
        more.append(f"Each player may ask for {counted(event.most_byes, 'half-point bye')}.")
    more += ["The section winners then meet in a final."] * event.has_final
    more += ["The games take turns, one a round."] * bool(event.rotation)
    # A rotation's options belong to different games, and each board names its own.
    terms = dataclasses.replace(event.terms, options={}) if event.rotation else event.terms
    fixed = "".join(f"; {name}={value}" for name, value in event.terms.options.items() if event.rotation)
    giving = " Players may give each other time." * event.allows_giving
    return lines(
        event.description,
        " ".join([rules, *more]),
        f"Terms: {terms_words(terms)}{fixed}. No aborts or takebacks.{giving}",
    )


def next_round(event: Tournament) -> Text:
    return ("The next round begins on ", Moment(event.next_opening), ".") if event.next_opening else None


def entry_terms(event: Tournament) -> Text:
    """How and when entries close and the event starts."""
    rounds = f"It has {counted(event.rounds, 'round')}." if event.rounds else None
    size = f"It takes {event.max_players} players." if event.max_players else None
    closes = ("Entries close on ", Moment(event.closes), ".") if event.closes else None
    starts = ("on ", Moment(event.starts)) if event.starts else "when the organiser says"
    return joined(" ", (rounds, size, closes, ("It starts ", starts, ".")))


def prospects(event: Tournament) -> Text:
    """The size of an event that has just started: its rounds, its games and its longest duration."""
    time, started = event.terms.time, event.started
    assert time and started is not None
    ahead, players = workload(event), len(event.entrants)
    if event.format is Format.CHAMPIONSHIP:
        sizes = roundrobin.section_sizes(players)
        shape = counted(len(sizes), "section") + f" ({', '.join(map(str, sizes))})" * (len(sizes) > 1)
    else:
        shape = counted(ahead.rounds, "round")
    games = f"{ahead.fewest_games} to " * (ahead.fewest_games < ahead.most_games)
    return lines(
        f"{kind(event)}: {counted(players, 'player')}, {shape}. "
        f"Each plays {games}{counted(ahead.most_games, 'game')}.",
        (
            "It will probably end around ",
            Moment(started + duration(event, likely_game(time))),
            f". At the longest it takes {_span(duration(event, longest_game(time)))}, ",
            f"if every game lasts {LONG_GAME} moves and uses all its time. Holidays add to that.",
        ),
    )


def _span(seconds: float) -> str:
    return f"{seconds / (365 * DAY):.1f} years" if seconds > 2 * 365 * DAY else in_words(seconds)


def round_name(event: Tournament, number: int) -> str:
    if event.format is Format.KNOCKOUT:
        return knockout.round_name(number, knockout.depth(len(event.draw)))
    return f"Round {number} of {max(number, _rounds(event))}"


def _rounds(event: Tournament) -> int:
    if event.rounds:
        return min(event.rounds, swiss.most_rounds(len(event.entrants)))
    return max(
        (pairing.round for pairing in event.pairings if not pairing.floating), default=event.last_round
    )


def occasion(event: Tournament, pairing: Pairing) -> str:
    """The round or section that a game belongs to."""
    if event.format is Format.CHAMPIONSHIP:
        entrant = event.entrant(pairing.white)
        assert entrant
        return section_name(entrant.section)
    return (
        "Late entry"
        if pairing.floating and event.games_at_once is None
        else round_name(event, pairing.round) + ", replay" * pairing.replay
    )


def stakes(roster: EventWithPlayers, pairing: Pairing) -> Text:
    """For a replay in a knockout, who goes through if it is drawn too."""
    if not pairing.replay:
        return None
    higher = min(pairing.players, key=roster.event.numbers.__getitem__)
    return " If this game is drawn too, ", roster.name(higher), " goes through as the higher seed."


def state(event: Tournament) -> str:
    """How far an event has come, in a few words."""
    if event.over:
        return event.stage.value.capitalize()
    held = ", on hold" * (event.held_until is not None)
    if event.stage is EventStage.ENTRIES:
        closed = event.entries_closed or len(event.entrants) >= event.capacity
        return ("Entries closed" if closed else "Entries open") + held
    if event.format is Format.CHAMPIONSHIP or event.games_at_once:
        decided = sum(pairing.verdict is not None for pairing in event.pairings)
        return f"{decided} of {counted(len(event.pairings), 'game')} decided{held}"
    return round_name(event, max(1, event.current_round)) + held


def hold(roster: EventWithPlayers) -> Text:
    until = roster.event.held_until
    if until is None:
        return None
    return "No new game starts until ", roster.typed("resume"), ", or ", Moment(until), " at the latest."


def awaiting_start(roster: EventWithPlayers) -> Text:
    event = roster.event
    latest = ("Failing that, it starts by itself on ", Moment(dates.latest_start(event)), ".")
    return lines(joined(" ", (entry_terms(event), None if event.starts else latest)), hold(roster))


def board(roster: EventWithPlayers, pairing: Pairing) -> Text:
    """One pairing, White first."""
    return (
        (Code(pairing.game), " ") if pairing.game else None,
        (roster.name(pairing.white), " – ", roster.name(pairing.black)),
        f": {pairing.verdict.label}" if pairing.verdict else None,
    )


def by_occasion(event: Tournament, rows: Sequence[tuple[Pairing, Text]]) -> Text:
    """Lines about pairings, under the heading of each one's round or section."""
    groups: dict[str, list[Text]] = {}
    for pairing, row in rows:
        groups.setdefault(occasion(event, pairing), []).append(row)
    return lines(*(lines(Bold(heading), *group) for heading, group in groups.items()))


def sitting_out(roster: EventWithPlayers, number: int) -> Text:
    """The line that names the players who have no game in a round."""
    event = roster.event
    if event.format is Format.SWISS:
        byes = [bye for bye in event.byes if bye.round == number]
        whole, half = ([bye.person for bye in byes if (bye.points == 1) == full] for full in (True, False))
        return lines(
            ("Bye, for a point: ", roster.listed(whole), ".") if whole else None,
            ("Bye on request, for half a point: ", roster.listed(half), ".") if half else None,
        )
    if event.format is Format.KNOCKOUT:
        ties = (tie for tie in knockout.bracket(event)[number - 1] if tie.decided and not tie.games)
        people, what = [tie.winner for tie in ties if tie.winner], f"Byes ({round_name(event, number)}): "
    else:
        fixed = [pairing for pairing in event.pairings if not pairing.floating]
        free = {p for pairing in fixed for p in pairing.players}
        free -= {p for pairing in fixed if pairing.round == number for p in pairing.players}
        people, what = [person for person in event.active if person in free], "Resting: "
    return (what, roster.listed(people), ".") if people else None


def ranking(roster: EventWithPlayers, rows: Sequence[Standing]) -> Text:
    event, listed = roster.event, []
    alive = knockout.still_in(event) if event.format is Format.KNOCKOUT and not event.over else None
    for index, row in enumerate(rows):
        if event.sections > 1 and (index == 0 or rows[index - 1].entrant.section != row.entrant.section):
            listed.append(lines(Bold(section_name(row.entrant.section))))
        out = alive is not None and row.person not in alive
        note = " (withdrawn)" if row.entrant.withdrawn else " (out)" * out
        listed.append(
            (f"{row.rank}. ", roster.name(row.person), f": {points_text(row.points)}{note or tie_break(row)}")
        )
    return lines(*listed)


def tie_break(row: Standing) -> str:
    """In brackets, what parts a player from others on equal points."""
    words = {
        DIRECT: DIRECT,
        "sonneborn_berger": f"Sonneborn-Berger {row.figures.sonneborn_berger:g}",
        "buchholz_cut_1": f"Buchholz {row.figures.buchholz_cut_1:g}",
        "wins": counted(row.figures.wins, "win"),
    }
    return f" ({', '.join(words[each] for each in row.separated_by)})" if row.separated_by else ""


def victors(roster: EventWithPlayers, sections: Sequence[int]) -> Text:
    event, found = roster.event, winners(roster.event)

    def verdict(section: int) -> Text:
        what = section_name(section) if event.sections > 1 else "the tournament"
        if not found[section]:
            return f"Nobody wins {what}: no player who turned up and scored is left in it."
        return roster.listed(
            found[section]
        ), f" {'wins' if len(found[section]) == 1 else 'share first place in'} {what}!"

    return lines(*map(verdict, sections))
