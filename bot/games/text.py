"""The text and the buttons that go with a game's board."""

import math
from collections.abc import Sequence

from bot.chat.messages import Bold, Choice, Code, Moment, Part, Text, Typed, YesNo, joined, lines, parts
from bot.delivery.pictures import BoardPicture, style_in
from bot.games.game_with_players import GameWithPlayers
from club.challenge import Challenge, SetupMode, Terms
from club.clock import Span, after
from club.durations import in_words
from club.game import Game, Offer, Status, lost_letters
from club.people import COMPUTER, Person
from club.timecontrol import Pace
from club.training.lessons import course
from rules import Color, Diagram, Ending, Outcome, Position, Result, SetupOption, Variant
from rules.text import counted

_WON = {Ending.CHECKMATE: "by checkmate", Ending.RESIGNATION: "by resignation", Ending.TIME: "on time"}
_DRAWN = {
    Ending.STALEMATE: "by stalemate",
    Ending.INSUFFICIENT: "for lack of material",
    Ending.REPETITION: "by repetition",
    Ending.MOVES: "after too many moves without progress",
    Ending.AGREEMENT: "by agreement",
    Ending.TIME: "on time, against too little to mate",
}
_UNDECIDED = {Ending.ABORTED: "Aborted", Ending.TIME: "Ended on time, with no winner"}
_SCORES = {Result.WHITE_WINS: "1–0", Result.BLACK_WINS: "0–1", Result.DRAW: "½–½"}
NEXT_GAME = Choice("Next game", "next")
_SETUPS = {
    SetupMode.CHOOSE: "the players choose the set-up",
    SetupMode.DEFAULT: "default set-up",
    SetupMode.RANDOM: "random set-up",
}


def terms_words(terms: Terms) -> str:
    variant = terms.variant
    words = [terms.time.words if terms.time else "no clock", "rated" if terms.rated else "not rated"]
    if terms.fen:
        words.append("from a given position")
    elif variant.setup(terms.options).question:
        words.append(_SETUPS[terms.setup])
    words += [variant.option_words(name, value) for name, value in terms.options.items()]
    if terms.level:
        words.append(f"computer level {terms.level}")
    return "; ".join(words)


def numbered_line(before: Diagram, sans: Sequence[str]) -> list[str]:
    """Moves from a position, with a number before the first and before each of White's."""
    first = 2 * before.move_number + (before.turn is Color.BLACK)
    return [
        f"{ply // 2}{'…' if ply % 2 else '.'} {san}" if ply == first or ply % 2 == 0 else san
        for ply, san in enumerate(sans, first)
    ]


def result_words(outcome: Outcome) -> str:
    if outcome.result is Result.NONE:
        return _UNDECIDED.get(outcome.ending, "Ended without a result")
    winner, score = outcome.result.winner, _SCORES[outcome.result]
    if winner:
        return f"{score} · {winner.label} wins {_WON.get(outcome.ending, 'by adjudication')}"
    return f"{score} · Drawn {_DRAWN.get(outcome.ending, 'by adjudication')}"


def because(reason: str) -> str:
    """A line to put after a ruling, if it has a reason."""
    return reason and f"\nReason: {reason}"


def heading(game: Game) -> Text:
    return Bold(game.variant.name), " ", Code(game.id)


def challenge_title(challenge: Challenge) -> Text:
    return Bold(challenge.terms.variant.name), " ", Code(challenge.code)


def heading_for(seated: GameWithPlayers, reader: int) -> Text:
    """The heading with the reader's opponent, since players know a game by that and not by its id."""
    game = seated.game
    if game.color_of(reader) is None:
        return heading(game)
    return heading(game), ", solo" if game.solo else f" against {seated.opponent_of(reader).name}"


def pairing(seated: GameWithPlayers) -> Text:
    if seated.game.solo:
        return seated.name(Color.WHITE), " plays both sides"
    return seated.name(Color.WHITE), " (White) against ", seated.name(Color.BLACK), " (Black)"


def heading_with_players(seated: GameWithPlayers) -> Text:
    return heading(seated.game), ": ", pairing(seated)


def time_left(game: Game, now: float, pauses: Sequence[Span]) -> Text:
    """The time that the player to act has left. If the board is undelivered, as if the clock started now."""
    if game.clock is None or game.waiting_for in (None, COMPUTER):
        return None
    clock = game.clock
    left = clock.side(game.turn).left - game.spent(now, pauses)
    deadline = after(now, left, pauses)
    if not game.correspondence or deadline == math.inf:
        other = clock.side(game.turn.other).left
        theirs = f"; {game.turn.other.label} has {in_words(other)}" if clock.control.pace is Pace.BANK else ""
        owed = f" for {counted(clock.moves_owed(game.turn), 'more move')}" if clock.control.moves else ""
        return f"{in_words(left)} left{owed}{theirs}"
    holiday = any(span.start <= now < span.end for span in pauses)
    owed = counted(clock.moves_owed(game.turn), "more move") if clock.control.moves else "due"
    return f"{owed} by ", Moment(deadline), ", after a holiday" * holiday


def state(
    seated: GameWithPlayers, now: float, pauses: Sequence[Span], position: Position | None = None
) -> tuple[Part, ...]:
    """The result, or who must do what by when. Give the game's `position` if it is at hand."""
    game = seated.game
    if game.answer_within is not None:
        return _are_you_there(seated, after(now, game.answer_within - game.spent(now, pauses), pauses))
    if game.outcome:
        return _ending(seated, game.outcome)
    who = seated.name(game.turn), f" ({game.turn.label})"
    clock = time_left(game, now, pauses)
    if game.status is Status.SETUP and game.waiting_for == COMPUTER:
        return parts(who, " to choose.")
    if game.status is Status.SETUP:
        return _question(game, who, clock)
    position = position or game.position()
    claim = position.claim(game.repetitions)
    return lines(
        (Bold("Check! ") if position.in_check else None, who, " to move", clock and (": ", clock), "."),
        ("Either player may claim a draw ", _DRAWN[claim.ending], ": ", Typed("draw")) if claim else None,
        *(
            (seated.name(color), "’s offer of a draw stands.")
            for offer, color in game.offers
            if offer is Offer.DRAW
        ),
    )


def is_routine(game: Game, position: Position) -> bool:
    """Whether `state` would say only whose move it is, and by when."""
    return game.status is Status.PLAYING and not (game.offers or position.claim(game.repetitions))


def unreached(seated: GameWithPlayers, reason: str) -> Text:
    """The notice that the board has not reached the player to act."""
    game = seated.game
    held = "Their clock stands still" if game.clock else "The game waits"
    return lines(
        ("I cannot get the board to ", seated.name(game.turn), f": {reason}"),
        (f"{held} until they have it, or until ", Moment(game.clock_starts), " at the latest."),
        ("I keep trying. If you can reach them, tell them to ask me for ", Typed("next"), "."),
    )


def _question(game: Game, who: Text, clock: Text) -> tuple[Part, ...]:
    question = game.setup().question
    assert question
    return lines(
        (who, " to choose", clock and (": ", clock), ". ", question.prompt),
        *(_option(each) for each in question.choices if " " in each.detail),
        ("Type ", Typed(f"setup {question.example}"), " or ", Typed("setup default"), "."),
    )


def _option(option: SetupOption) -> Text:
    label = "" if option.label.lower() == option.answer.lower() else f"{option.label}. "
    return Code(option.answer), f" · {label}{option.detail}"


def _are_you_there(seated: GameWithPlayers, deadline: float) -> tuple[Part, ...]:
    by = (" by ", Moment(deadline)) if deadline < math.inf else None
    question = (
        seated.name(seated.game.turn.other),
        ", are you there? I have not seen you since this game began.",
    )
    return parts(question, " Answer", by, ", and the point is yours. Otherwise neither of you scores.")


def _ending(seated: GameWithPlayers, outcome: Outcome) -> tuple[Part, ...]:
    game, winner = seated.game, outcome.result.winner
    changes = zip(Color, game.rating_changes or (), strict=False)
    ratings = joined(
        ", ", ((seated.name(c), f" {each.after} ({round(each.points):+})") for c, each in changes)
    )
    unplayed = game.terms.rated and outcome.result is not Result.NONE and not (ratings or game.both_moved)
    who = (" (", seated.name(winner), ")") if winner and not game.solo else None
    return lines(
        (Bold(result_words(outcome)), who, "."),
        ratings and ("Ratings: ", ratings, "."),
        "It is not rated, since a player made no move." if unplayed else None,
    )


def way_to_learn(variant: Variant) -> str:
    """The command that teaches a game."""
    return f"{'learn' if course(variant) else 'rules'} {variant.id}"


def first_lesson(game: Game) -> Text:
    """How to move, for a game's first messages."""
    how = "Move with ", Typed("move MOVE"), ". ", game.variant.how_to_move
    later = "After the set-up, move with ", Typed("move MOVE"), "."
    reach = Typed("moves SQUARE"), " shows where a piece can go."
    learn = "New to it? ", Typed(way_to_learn(game.variant)), " teaches it, and ", reach
    return lines(later if game.status is Status.SETUP else how, learn)


def button(
    label: str,
    command: str,
    game: Game,
    *,
    pinned: bool = True,
    tone: str = "plain",
    typed: str = "",
    answer: YesNo | None = None,
) -> Choice:
    """A button for a command on one game. If `pinned`, it works only until the position changes."""
    return Choice(
        label, f"{command} game={game.id}", game.stage if pinned else None, typed, tone, answer=answer
    )


def offer_buttons(game: Game, offer: Offer, asked: int | None = None) -> tuple[Choice, ...]:
    """Accept and Decline. The person `asked` may also answer with a yes, a no or a thumb.

    Under a board nobody is asked, since a thumbs-up there may only praise the move.
    """
    yes, no = (YesNo(True, asked), YesNo(False, asked)) if asked else (None, None)
    accept, decline = (f"{verb} offer={offer}" for verb in ("accept", "decline"))
    return (
        button(f"Accept {offer}", accept, game, tone="main", typed=f"accept {game.id}", answer=yes),
        button("Decline", decline, game, typed=f"decline {game.id}", answer=no),
    )


def board_buttons(game: Game, flipped: bool, *, acts_here: bool = True) -> tuple[Choice, ...]:
    """Unless the player to act `acts_here`, theirs are left out."""
    flip = button("Flip", f"board flip={'no' if flipped else 'yes'}", game, pinned=False)
    if (game.waiting_for or game.unseen) and not acts_here:
        return (flip,)
    if game.unseen is not None:
        typed, yes = f"confirm {game.id}", YesNo(True, game.unseen)
        return (button("I am here", "claim", game, pinned=False, tone="main", typed=typed, answer=yes),)
    if game.status is Status.OVER:
        review = [("Review", "review")] if game.ply else []
        rematch = [("Rematch", "rematch")] if game.tournament is None else []
        after_game = (*rematch, *review, ("PGN", "pgn"), ("GIF", "gif"))
        return tuple(
            button(label, name, game, pinned=False, typed=f"{name} game={game.id}")
            for label, name in after_game
        )
    if game.waiting_for == COMPUTER:
        return (flip,)
    if question := game.status is Status.SETUP and game.setup().question:
        return tuple(button(each.label, f"setup {each.answer}", game) for each in question.choices)
    draw = offer_buttons(game, Offer.DRAW) if (Offer.DRAW, game.turn.other) in game.offers else ()
    return button("Move", "menu", game, tone="main"), flip, *draw


def board_picture(seated: GameWithPlayers, viewer: Person, last_move: str = "") -> BoardPicture:
    """The game as it stands, drawn the way `viewer` likes it. `last_move` is that move in words."""
    game = seated.game
    style = style_in(game, viewer)
    question = game.setup().question if game.status is Status.SETUP else None
    task = "choose" if question else "move"
    now = result_words(game.outcome) if game.outcome else f"{game.turn.label} to {task}"
    if game.unseen is not None:
        now = f"{game.turn.label} ran out of time"
    alt = parts(f"{seated.title}.", last_move and f"Last move: {last_move}.", f"{now}.")
    previews = [each for each in question.choices if each.preview] if question else []
    return BoardPicture(
        name=f"{game.id}-{game.ply}",
        alt=" ".join(map(str, alt)),
        game=game.id,
        variant=game.terms.variant_id,
        fen=game.shown_fen,
        names=seated.names,
        theme=style.theme,
        flip=style.flip,
        letters=style.letters,
        last=game.last,
        lost=game.lost if game.ply or game.terms.fen or not game.setup().question else None,
        banner=now if game.outcome else "",
        legend=tuple((each.label, lost_letters(each.preview)) for each in previews),
    )
