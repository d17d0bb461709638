"""Members, organisers and admins send any commands, in any order. Nobody loses what they did not play for."""

import asyncio
import random
import sqlite3
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings, strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from msgspec.json import decode

from club.game import Game, Status
from club.proposals import Proposal
from club.rating import RatingRecord, rate
from club.tournament.standings import standings, winners
from club.tournament.values import EventStage, Tournament
from rules import Ending
from tests.support.chat import Chat

pytestmark = pytest.mark.slow

ADMINS = ("root", "boss")
"""root may play. boss never does."""
PLAYERS = ("ann", "ben", "cy", "root")
EVERYONE = (*PLAYERS, "di", "boss")
MANAGING = ("result", "remove", "add", "edit", "hold", "resume", "start", "cancel", "seed")

anyone = st.sampled_from(("ann", "ann", *EVERYONE))
player = st.sampled_from((*PLAYERS, "di"))
number = st.integers(0, 99)


class World(NamedTuple):
    games: dict[str, Game]
    event: Tournament
    ratings: dict[int, RatingRecord]
    rating_order: list[str]
    proposals: list[Proposal]
    ids: dict[str, int]

    @property
    def results(self):
        """By game or pairing: its players, and its result."""
        found = {
            game.id: ((game.white, game.black), game.outcome and game.result) for game in self.games.values()
        }
        for pairing in self.event.pairings:
            if pairing.verdict or not pairing.game:
                result = pairing.verdict and pairing.verdict.result
                found[pairing.game or (pairing.round, *pairing.players)] = pairing.players, result
        return found


def read_world(path):
    with closing(sqlite3.connect(path)) as connection:

        def rows(sql):
            return connection.execute(sql).fetchall()

        return World(
            {key: decode(state, type=Game) for key, state in rows("SELECT id, state FROM games")},
            decode(rows("SELECT state FROM tournaments")[0][0], type=Tournament),
            {
                key: decode(state, type=RatingRecord)
                for key, state in rows("SELECT person, state FROM ratings")
            },
            [game for (game,) in rows("SELECT game FROM rating_order ORDER BY serial")],
            [decode(state, type=Proposal) for (state,) in rows("SELECT state FROM proposals")],
            dict(rows("SELECT name, id FROM people")),
        )


def points(players, result, person):
    scores = {"1-0": (1, 0), "0-1": (0, 1), "1/2-1/2": (0.5, 0.5)}
    return scores.get(result, (0, 0))[players.index(person)]


class Club(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.runner = tempfile.TemporaryDirectory(), asyncio.Runner()
        self.chat = Chat(Path(self.folder.name), scripted=False, admins=ADMINS)
        self.runner.run(self.chat.start())
        self.barred, self.left, self.admins_rulings = set(), set(), set()
        self.only_admins = False
        self.heard_in = defaultdict(set)
        """By game, who has sent anything since it began."""

    def teardown(self):
        self.runner.run(self.chat.stop())
        self.runner.close()
        self.folder.cleanup()

    @initialize(form=st.sampled_from(("double", "swiss", "knockout", "championship")), played=number)
    def begin(self, form, played):
        """ann organises and plays, and has a casual game against root too."""
        lines = [
            *(f"{name}: /rating" for name in EVERYONE),
            f"ann: /tournament create Cup variant=chess format={form}",
            "ann: /tournament add Cup " + " ".join(f"@{name}" for name in PLAYERS),
            *("ann: /tournament start", "ann: /confirm", "ann: /play chess @root", "root: /accept"),
        ]
        self.runner.run(self.chat.ok(*lines))
        self.world = read_world(self.chat.db)
        for index in range(len(self.world.games) * bool(played % 4)):
            self.play_on(index, played)

    # What people do

    @precondition(lambda self: self.going)
    @rule(which=number, seed=number)
    def play_on(self, which, seed):
        game = self.going[which % len(self.going)]
        for _ in range(2 - (seed % 5 == 4)):
            if (game := self.world.games[game.id]).status is Status.PLAYING:
                move = random.Random(seed).choice(game.position().legal_moves())
                self.send(self.name(game.waiting_for), f"move {move.coordinates} game={game.id}")

    @rule(
        who=anyone,
        verb=st.sampled_from(("resign", "draw", "abort", "takeback", "claim", "board", "rematch")),
        which=number,
    )
    def about_a_game(self, who, verb, which):
        self.send(who, f"{verb} game={self.any_game(which)}")

    @rule(
        who=st.sampled_from(("root", "root", "boss", "ann")),
        word=st.sampled_from(("1-0", "0-1", "draw", "none")),
        which=number,
    )
    def adjudicate(self, who, word, which):
        self.send(who, f"adjudicate {word} game={self.any_game(which)}")

    @precondition(lambda self: self.world.event.pairings)
    @rule(who=anyone, score=st.sampled_from(("1-0", "0-1", "draw", "+/-", "0-0")), which=number)
    def enter_a_result(self, who, score, which):
        pairing = self.world.event.pairings[which % len(self.world.event.pairings)]
        white, black = map(self.name, pairing.players)
        self.send(who, f"tournament result Cup @{white} @{black} {score} round={pairing.round}")

    @precondition(lambda self: self.world.proposals)
    @rule(
        who=st.none() | anyone,
        verb=st.sampled_from(("accept", "accept", "confirm", "decline", "cancel")),
        which=number,
    )
    def answer_a_proposal(self, who, verb, which):
        proposal = self.world.proposals[which % len(self.world.proposals)]
        self.send(who or self.name(proposal.opponent), f"{verb} {proposal.code}")

    @rule(
        who=anyone,
        verb=st.sampled_from(("add Cup", "remove Cup", "edit Cup organiser=", "seed Cup")),
        whom=player,
    )
    def manage_a_player(self, who, verb, whom):
        self.send(who, f"tournament {verb}{'' if verb.endswith('=') else ' '}@{whom}")

    @rule(
        who=anyone,
        verb=st.sampled_from(("hold", "resume", "resume", "start", "standings text=yes") * 2 + ("cancel",)),
    )
    def manage(self, who, verb):
        self.send(who, f"tournament {verb}")

    @rule(
        who=player,
        line=st.sampled_from(("tournament leave", "tournament join", "accept", "confirm", "holiday 2")),
    )
    def come_and_go(self, who, line):
        before = self.world.event
        taken = self.send(who, line)
        if taken and line == "tournament join":
            self.left.discard(who)
        elif line == "tournament leave" and taken and self.world.ids[who] in before.active:
            self.left.add(who)

    @rule(
        who=st.sampled_from((*ADMINS, "ben")),
        verb=st.sampled_from(("bar", "unbar")),
        whom=st.sampled_from(("ann", "ben")),
    )
    def bar(self, who, verb, whom):
        if self.send(who, f"{verb} @{whom}"):
            assert who in ADMINS
            (self.barred.add if verb == "bar" else self.barred.discard)(whom)

    @rule(who=st.sampled_from(("boss", "ann")), word=st.sampled_from(("admins", "anyone")))
    def set_who_organises(self, who, word):
        if self.send(who, f"settings organisers={word}"):
            assert who in ADMINS
            self.only_admins = word == "admins"

    @rule(wait=st.sampled_from(("+2h", "+3d")), restart=st.booleans())
    def wait(self, wait, restart):
        if restart:
            self.runner.run(self.chat.restart(down_for=60))
        self.runner.run(self.chat.ok(wait))
        self.world = read_world(self.chat.db)

    @precondition(lambda self: any(game.ply for game in self.going))
    @rule(which=number, white=st.booleans())
    def ask_the_computer(self, which, white):
        game = (begun := [game for game in self.going if game.ply])[which % len(begun)]
        assert not self.send(
            self.name(game.white if white else game.black), f"play chess computer fen={game.fen}"
        )

    # What a selfish organiser tries straight after

    @rule(whom=player, by=st.sampled_from(("ann", "boss")))
    def leave_and_be_added(self, whom, by):
        self.come_and_go(whom, "tournament leave")
        self.send(by, f"tournament add Cup @{whom}")

    @precondition(lambda self: self.world.event.pairings)
    @rule(which=number)
    def undo_an_admins_result(self, which):
        self.enter_a_result("boss", "draw", which)
        self.enter_a_result(self.organiser, "1-0", which)

    @rule(
        line=st.sampled_from(("add Cup @di", "hold", "edit Cup organiser=@cy", "remove Cup @di")),
        bar=st.booleans(),
    )
    def manage_after_losing_the_power(self, line, bar):
        who = self.organiser
        self.bar("boss", "bar", who) if bar else self.set_who_organises("boss", "admins")
        self.send(who, f"tournament {line}")
        self.bar("boss", "unbar", who)

    @precondition(lambda self: self.world.event.in_play)
    @rule(cancel=st.sampled_from((False, False, True)))
    def get_out_of_a_game(self, cancel):
        me = self.world.event.organiser
        for pairing in (each for each in self.world.event.in_play if me in each.players):
            self.send(
                self.organiser,
                "tournament cancel"
                if cancel
                else f"tournament remove Cup @{self.name(pairing.opponent(me))}",
            )

    # What must hold

    def send(self, who, line):
        """Send a line, and say yes if the bot asks. Returns whether it was taken."""
        if any(
            game.unseen == self.world.ids[who] for game in self.world.games.values()
        ) and not line.startswith(("claim", "confirm")):
            self.send(who, "claim")  # Or the point that they take by showing up would look like a ruling.
        before = self.world
        for game in before.games:
            self.heard_in[game].add(before.ids[who])
        answer = self.runner.run(self.chat.send(f"{who}: /{line}"))
        if answer and answer[0]["text"].endswith("Next: /confirm"):
            (question,) = self.runner.run(self.chat.app.db.read.questions.of(before.ids[who]))[-1:]
            self.check_step(who, "", before, read_world(self.chat.db))
            answer = self.runner.run(self.chat.send(f"{who}: /confirm {question.code}"))
        elif line.startswith(("adjudicate", "tournament remove")) and answer.ok:
            assert "proposes" in answer.text
        assert "went wrong" not in answer.text
        self.world = read_world(self.chat.db)
        self.check_step(who, line, before, self.world)
        return answer.ok

    def check_step(self, who, line, before, after):
        me, verb = before.ids[who], line.removeprefix("tournament ").partition(" ")[0]
        managing = line.startswith("tournament") and verb in MANAGING
        ruling = managing or verb == "adjudicate" or (verb == "abort" and who in ADMINS)
        agreed = [
            each for each in before.proposals if verb in ("accept", "confirm") and each not in after.proposals
        ]
        results = after.results
        changed = {key: old for key, old in before.results.items() if key in results and results[key] != old}

        for proposal in agreed:
            assert me == proposal.opponent or (who in ADMINS and me not in proposal.pairing.players)
        for key, (players, result) in changed.items():
            if ruling and me in players and verb != "remove":
                begun = key in before.games and before.games[key].both_moved
                # A walkover that falls due is nobody's ruling.
                assert not begun and (key not in before.games or not points(*results[key], me)), key
            if verb == "remove" and me in players and key in before.games:
                assert points(*results[key], me) <= points(players, result, me)
            if key in self.admins_rulings:
                assert who in ADMINS or any(each.by_admin for each in agreed)
        named = [key for key in changed if verb in ("result", "adjudicate") and key in before.games]
        if who in ADMINS and len(named) == 1:
            self.admins_rulings.update(named)

        if managing and who not in ADMINS:
            organises = before.event.organiser == me and who not in self.barred
            if not organises or (self.only_admins and verb in ("add", "edit")):
                assert (after.event, changed) == (before.event, {})

    @invariant()
    def nobody_is_back_against_their_will(self):
        assert {self.world.ids[name] for name in self.left}.isdisjoint(self.world.event.active)

    @invariant()
    def ratings_are_those_of_the_games_that_both_played_as_they_now_stand(self):
        world, records = self.world, defaultdict(RatingRecord)
        played = {game.id for game in world.games.values() if game.outcome and game.ply >= 2}
        assert sorted(world.rating_order) == sorted(played)
        for game in map(world.games.get, world.rating_order):
            forfeited = any(pairing.game == game.id and pairing.forfeited for pairing in world.event.pairings)
            if game.result != "*" and not forfeited:
                players = game.white, game.black
                white, black = (records[person] for person in players)
                for person, own, other in ((game.white, white, black), (game.black, black, white)):
                    records[person], _ = rate(own, other, points(players, game.result, person), game.ended_at)
        assert world.ratings == records

    @invariant()
    def no_point_on_time_goes_to_someone_who_was_never_heard(self):
        for game in self.world.games.values():
            if game.tournament and game.outcome and game.outcome.ending is Ending.TIME and game.result.winner:
                assert game.player(game.result.winner) in self.heard_in[game.id]

    @invariant()
    def the_winner_stands_first(self):
        event = self.world.event
        if event.stage is EventStage.FINISHED and (won := winners(event)[0]):
            assert won == [row.person for row in standings(event) if row.rank == 1]

    @property
    def going(self):
        return [game for game in self.world.games.values() if game.status is Status.PLAYING]

    @property
    def organiser(self):
        return self.name(self.world.event.organiser)

    def any_game(self, which):
        return list(self.world.games)[which % len(self.world.games)]

    def name(self, person):
        return next(name for name, each in self.world.ids.items() if each == person)


@pytest.mark.parametrize(
    "examples", [12, pytest.param(400, marks=[pytest.mark.full, pytest.mark.timeout(1500)])]
)
def test_the_promises_hold_whatever_anyone_sends(examples):
    limits = settings(max_examples=examples, stateful_step_count=40, derandomize=True, database=None)
    run_state_machine_as_test(Club, settings=limits)
