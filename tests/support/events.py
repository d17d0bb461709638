"""Builds events, and plays them without a bot."""

import msgspec
from msgspec.structs import replace

from club.challenge import Terms
from club.tournament import progress, results
from club.tournament.values import Entrant, Format, Tournament, Verdict
from rules.values import Result

WHITE_WINS, BLACK_WINS, DRAW = (Verdict(Result(text)) for text in ("1-0", "0-1", "1/2-1/2"))
WHITE_ABSENT = Verdict(Result.BLACK_WINS, played=False)
BLACK_ABSENT = Verdict(Result.WHITE_WINS, played=False)


def entered(form, players, **terms):
    """An event whose entrants are the people 1, 2, 3…"""
    entrants = tuple(Entrant(person) for person in range(1, players + 1))
    event = Tournament("Cup", Format(form), Terms("chess"), 1000, 0, entrants=entrants)
    return replace(event, **terms)


def running(form, players, **terms):
    return step(progress.start(entered(form, players, **terms), {}, 0))


def step(event, now=0):
    """Do what is due, as the bot would."""
    event, due = progress.advance(event, now, {})
    return progress.with_games(event, {p: f"{p.round}:{p.white}-{p.black}" for p in due})


def restarted(event):
    return msgspec.json.decode(msgspec.json.encode(event), type=Tournament)


def game_of(event, person):
    return next(pairing for pairing in event.in_play if person in pairing.players)


def end(event, pairing, verdict):
    return step(results.record(event, {pairing.game: verdict}))


def win(event, person):
    pairing = game_of(event, person)
    return end(event, pairing, Verdict(Result.win_for(pairing.color(person))))


def play_round(event):
    """The better seed wins every game in play."""
    for pairing in event.in_play:
        event = end(event, pairing, WHITE_WINS if pairing.white < pairing.black else BLACK_WINS)
    return event


def play_out(event):
    while event.in_play:
        event = play_round(event)
    return event
