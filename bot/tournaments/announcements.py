"""What to announce and log when the scheduler has moved an event from one state to the next."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bot.chat.messages import Moment, Text, lines
from bot.delivery.announcement import Announcement
from bot.tournaments import text as event_text
from bot.tournaments.event_with_players import EventWithPlayers
from club.tournament import dates, knockout, progress
from club.tournament.standings import standings, winners
from club.tournament.values import (
    GAME_STARTED,
    MIN_PLAYERS,
    EventStage,
    Format,
    LogEntry,
    Pairing,
    Tournament,
)
from rules.text import counted

LEADERS = 10


class EventNews:
    """Slow for a large event: keep it off the event loop."""

    def __init__(
        self, before: Tournament, roster: EventWithPlayers, begun: Sequence[Pairing], now: float
    ) -> None:
        self._before, self._roster, self._after, self._begun = before, roster, roster.event, begun
        forfeited = {_key(pairing) for pairing in self._after.pairings if pairing.forfeited}
        forfeited -= {_key(pairing) for pairing in before.pairings if pairing.verdict}
        self._forfeits = [pairing for pairing in self._after.pairings if _key(pairing) in forfeited]
        self._absentees = [person for person in before.active if person not in self._after.active]
        self._started = before.started is None and self._after.started is not None
        self._postponed = (before.closes, before.starts) != (self._after.closes, self._after.starts)
        self._round = next((pairing.round for pairing in begun if not pairing.floating), None)
        tables = self._bracket() if self._after.format is Format.KNOCKOUT else self._standings()
        self.headlines = [
            *self._dates_and_absences(),
            *filter(None, [tables]),
            *self._pairings(),
            *self._endings(),
        ]
        """The announcements to post before the new games' boards."""
        self.log_entries = list(self._log_entries(now))

    def _bracket(self) -> Announcement | None:
        """The bracket is posted whenever all the ties of a round are known, unless the final is the only
        round.
        """
        rounds = knockout.bracket(self._after)
        opened = (rounds[pairing.round - 1] for pairing in self._begun if not pairing.replay)
        if len(rounds) > 1 and any(all(tie.ready for tie in ties) for ties in opened):
            return self._roster.with_tables(self._roster.notice("The bracket:", offers=["standings"]))
        return None

    def _standings(self) -> Announcement | None:
        if self._round is None or self._round == 1:
            return None
        roster, done = self._roster, self._round - 1
        leaders = event_text.ranking(roster, standings(self._after.after_round(done))[:LEADERS])
        notice = roster.notice(lines(f"At the top after round {done}:", leaders), offers=["standings"])
        return roster.with_tables(notice, done)

    def _log_entries(self, now: float) -> Iterator[LogEntry]:
        before, after = self._before, self._after
        if self._postponed:
            yield LogEntry(now, "dates moved", detail="An outage")
        if self._started:
            yield LogEntry(now, "started", people=after.people)
        for person in self._absentees:
            yield LogEntry(now, "withdrawn for absence", people=(person,))
        for bye in after.byes[len(before.byes) :]:
            yield LogEntry(
                now,
                "bye" if bye.points == 1 else "half-point bye",
                people=(bye.person,),
                detail=f"Round {bye.round}",
            )
        for pairing in self._forfeits:
            assert pairing.verdict
            yield LogEntry(now, "forfeit", people=pairing.players, detail=pairing.verdict.label)
        for pairing in self._begun:
            yield LogEntry(
                now, GAME_STARTED, None, pairing.players, pairing.game, event_text.occasion(after, pairing)
            )
        if after.over and not before.over:
            yield LogEntry(now, after.stage.value, people=self._winners())

    def _winners(self) -> tuple[int, ...]:
        if self._after.stage is EventStage.CANCELLED:
            return ()
        return tuple(person for section in winners(self._after) for person in section)

    def _dates_and_absences(self) -> Iterator[Announcement]:
        before, after, roster = self._before, self._after, self._roster
        if self._postponed and after.stage is EventStage.ENTRIES:
            yield roster.notice(
                "I was out of service for a while, so the dates have moved. ", event_text.entry_terms(after)
            )
        if self._started:
            cut = f"Nobody meets twice, so this field cannot play the {before.rounds} rounds asked for."
            fewer = before.rounds not in (None, after.rounds)
            yield roster.notice(opening(after, lines(event_text.prospects(after), cut if fewer else None)))
        elif after.stage is EventStage.CANCELLED and not before.over:
            few = len(after.entrants) < MIN_PLAYERS
            why = f"has fewer than {MIN_PLAYERS} players" if few else "too many players are kept apart"
            yield roster.notice(f"Cancelled: it was due to start, and {why}.")
        elif after.entries_closed and not before.entries_closed:
            yield self._closing()
        elif before.held_until and not after.held_until and not after.over:
            yield roster.notice(f"The hold has lapsed after {progress.HOLD_DAYS} days.")
        asked = [
            bye for bye in before.asked_byes if bye.round == after.last_round and bye.person in after.active
        ]
        if refused := [bye.person for bye in asked if bye not in (*after.byes, *after.asked_byes)]:
            why = (
                "The rounds that are left could not all be paired with these byes, so they are turned down: "
            )
            yield roster.notice(why, roster.listed(refused), ".", to=refused)
        if self._absentees:
            text = "Withdrawn after missing two games in a row: ", roster.listed(self._absentees), "."
            yield roster.notice(text, to=self._absentees)

    def _closing(self) -> Announcement:
        event, roster = self._after, self._roster
        closed = f"Entries have closed, with {counted(len(event.entrants), 'player')}."
        if event.starts or event.organiser is None:
            return roster.notice(closed, " It starts on ", Moment(dates.latest_start(event)), ".")
        call = roster.name(event.organiser), " can start it now."
        return roster.notice(closed, " ", call, to=[event.organiser], offers=["start"])

    def _pairings(self) -> Iterator[Announcement]:
        """One message with all new pairings. It notifies nobody, since each game's board does that."""
        roster = self._roster
        if not self._forfeits and self._round is None and len(self._begun) < 2:
            return
        rows = [(pairing, event_text.board(roster, pairing)) for pairing in (*self._forfeits, *self._begun)]
        rows.sort(key=lambda row: 0 if row[0].floating else row[0].round)
        opens_round = not any(p.game and p.round == self._round for p in self._before.pairings)
        text = lines(
            "Pairings, White first:" if self._begun else "Decided without play:",
            event_text.by_occasion(self._after, rows),
            event_text.sitting_out(roster, self._round) if self._round and opens_round else None,
            event_text.next_round(self._after) if self._round and opens_round else None,
        )
        yield roster.notice(text, offers=["pairings"])

    def _endings(self) -> Iterator[Announcement]:
        before, after, roster = self._before, self._after, self._roster
        if after.stage is EventStage.FINISHED and not before.over:
            early = (
                f"It ends in round {after.last_round}, since those who are left in it cannot be paired again."
            )
            text = lines(
                "Finished.",
                early if after.cut_short else None,
                event_text.victors(roster, range(after.sections)),
                after.description,
                event_text.ranking(roster, standings(after)[:LEADERS]) if after.sections == 1 else None,
            )
            yield roster.with_tables(roster.notice(text, to=self._winners(), offers=["standings", "export"]))
        elif sections := [each for each in after.finished_sections if each not in before.finished_sections]:
            won = [person for section in sections for person in winners(after)[section]]
            yield roster.with_tables(
                roster.notice(event_text.victors(roster, sections), to=won, offers=["standings"])
            )


def entry_list(roster: EventWithPlayers) -> Announcement:
    """The message that opens an event. It is edited as people enter."""
    event = roster.event
    organiser = (", organised by ", roster.name(event.organiser)) if event.organiser else None
    text = lines(
        (event_text.kind(event), organiser, f". {event_text.state(event)}."),
        event_text.conditions(event),
        event_text.entry_terms(event),
        (f"Entered ({len(event.entrants)}): ", roster.listed(event.people), ".") if event.entrants else None,
    )
    return replace(roster.notice(text, offers=["join", "start"]), edits=f"entries {roster.stored.id}")


def opening(event: Tournament, prospects: Text) -> Text:
    return lines("It has started.", prospects, event_text.conditions(event))


def _key(pairing: Pairing) -> tuple[int, int, int]:
    return pairing.round, pairing.white, pairing.black
