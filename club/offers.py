"""Offers and other requests between the players of a game, and when each is allowed."""

from collections.abc import Sequence
from dataclasses import replace

from club.clock import Span, after
from club.durations import DAY, in_words, moment_in_words
from club.game import Game, Offer, Status, ended, timed_out
from club.timecontrol import LONGEST
from rules import Color, Outcome, Refusal, Result
from rules.values import Ending

NUDGE_GAP = DAY
CLAIM_WAIT = 7 * DAY


def offered(game: Game, offer: Offer, color: Color) -> Game:
    if offer is Offer.TAKEBACK:
        plies_to_take_back(game, color)  # Refuses if no move can be taken back.
    if (offer, color) in game.offers:
        raise Refusal(f"Your {offer} offer still stands. Wait for the answer, or withdraw it.", "cancel")
    if (offer, color) in game.declined:
        raise Refusal(f"You have already asked for a {offer} in this position. Ask again after a move.")
    return replace(game, offers=(*game.offers, (offer, color)))


def dropped(game: Game, offer: Offer, color: Color) -> Game:
    """The game after an offer is declined or withdrawn. It cannot be repeated in this position."""
    offers = tuple(each for each in game.offers if each != (offer, color))
    return replace(game, offers=offers, declined=(*game.declined, (offer, color)))


def claimable_draw(game: Game) -> Outcome | None:
    return game.position().claim(game.repetitions) if game.status is Status.PLAYING else None


def agreed_draw(game: Game, now: float) -> Game:
    return ended(game, Outcome(Result.DRAW, Ending.AGREEMENT), now)


def resigned(game: Game, color: Color, now: float) -> Game:
    return ended(game, Outcome(Result.win_for(color.other), Ending.RESIGNATION), now)


def aborted(game: Game, now: float) -> Game:
    if game.tournament is not None:
        raise Refusal("A tournament game cannot be aborted. Play on, resign, or ask the organiser.")
    if game.both_moved:
        raise Refusal("Both sides have moved, so it is too late to abort.", "resign", "draw")
    return ended(game, Outcome(Result.NONE, Ending.ABORTED), now)


def plies_to_take_back(game: Game, color: Color) -> int:
    """How many plies undo this player's last move."""
    if game.tournament is not None:
        raise Refusal("There are no takebacks in a tournament game. Play on.")
    plies = 2 if color is game.turn and not game.solo else 1
    if plies > game.ply:
        raise Refusal("You have not moved yet, so there is nothing to take back.")
    return plies


def gave_time(game: Game, color: Color, seconds: int) -> Game:
    if game.clock is None:
        raise Refusal("This game has no clock, so your opponent has all the time they want.")
    return with_more_time(game, color.other, seconds)


def with_more_time(game: Game, color: Color, seconds: int) -> Game:
    assert game.clock
    if game.clock.side(color).left + seconds > 2 * LONGEST:
        raise Refusal(f"A clock holds at most {in_words(2 * LONGEST)}. Give less.")
    return replace(
        game, clock=game.clock.given(color, seconds), reminded=game.reminded and color is not game.turn
    )


def nudged(game: Game, color: Color, now: float, holidays: Sequence[Span]) -> Game:
    _check_waiting(game, color)
    _check_not_away(holidays, now, "nudge them")
    if game.nudges and now < game.nudges[-1] + NUDGE_GAP:
        again = moment_in_words(game.nudges[-1] + NUDGE_GAP)
        raise Refusal(f"You have nudged them already. You can do so again from {again}.")
    return replace(game, nudges=(*game.nudges[:1], now))


def claimed(game: Game, color: Color, now: float, holidays: Sequence[Span], pauses: Sequence[Span]) -> Game:
    """The game after the waiting player claims it: it has no clock, and the opponent has ignored a nudge."""
    _check_waiting(game, color)
    if game.clock:
        raise Refusal("This game has a clock: I end it myself when their time runs out.")
    _check_not_away(holidays, now, "claim the game")
    if not game.nudges:
        raise Refusal(f"Nudge them first. If {in_words(CLAIM_WAIT)} then pass, the game is yours.", "nudge")
    if game.awaits_board(now):
        until = moment_in_words(game.clock_starts)
        raise Refusal(f"The board has not reached them, so the game waits, until {until} at most.", "board")
    due = after(max(game.nudges[0], game.clock_starts), CLAIM_WAIT, pauses)
    if now < due:
        left = in_words(min(due - now, LONGEST))
        raise Refusal(f"They have {in_words(CLAIM_WAIT)} to answer your nudge. Claim again in {left}.")
    return timed_out(game, now)


def _check_not_away(holidays: Sequence[Span], now: float, action: str) -> None:
    if any(span.start <= now < span.end for span in holidays):
        back = moment_in_words(after(now, 1, holidays))
        raise Refusal(f"Your opponent is on holiday until {back}. You cannot {action} before then.")


def _check_waiting(game: Game, color: Color) -> None:
    if color is game.turn:
        raise Refusal("It is your own turn: the game is waiting for you.", "board")
    if game.against_computer:
        raise Refusal("The computer is thinking, and will answer in a moment.")
