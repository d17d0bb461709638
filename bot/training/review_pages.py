"""A finished review's pages: the summary, and one for each move. The pictures are slow to make."""

from dataclasses import dataclass, replace

import render
from bot.chat.messages import Bold, Choice, Code, File, Message, Privacy, Text, lines
from bot.delivery.pictures import ReplyPicture, drawn, png_file
from bot.games.coach import reason_text
from club.training.reasons import Harm
from club.training.review import Judgement, Review
from render import ChancesGraph, Scene, Style
from rules import Color

_PLURALS = {
    Judgement.INACCURACY: "inaccuracies",
    Judgement.MISTAKE: "mistakes",
    Judgement.BLUNDER: "blunders",
}
_ARROWS = "The dotted red arrow is the move played, and the solid green one is the better move."


@dataclass(frozen=True, slots=True)
class ReviewView:
    id: str
    review: Review
    names: tuple[str, str]
    side: Color | None
    """The viewer's, if they played one side."""
    style: Style

    @property
    def heading(self) -> Text:
        return Bold(f"Review of {self.review.variant.name}"), " ", Code(self.id)

    def player(self, color: Color) -> str:
        name = self.names[color is Color.BLACK]
        return color.label if name == "?" else f"{name} ({color.label})"

    def button(self, label: str, words: str, typed: str = "", tone: str = "plain") -> Choice:
        return Choice(label, f"review {words} game={self.id}".replace("  ", " "), typed=typed, tone=tone)


def summary(view: ReviewView) -> Message:
    """Without its pictures."""
    review, points = view.review, view.review.turning_points()
    text = lines(
        view.heading,
        *(_record(view, color) for color in Color),
        (Bold("Turning points"), f". {_ARROWS}") if points else "Neither side made a mistake that I can see.",
        *((f"({number}) ", _verdict(review, ply)) for number, ply in enumerate(points, 1)),
    )
    retry = [view.button("Retry the mistakes", "retry", "review retry")] if review.mistakes(view.side) else []
    choices = (
        view.button("Step through it", "ply=1", "review next", "main"),
        *(
            view.button(f"({number}) {review.judged[ply - 1].written}", f"ply={ply}")
            for number, ply in enumerate(points, 1)
        ),
        *retry,
        view.button("Annotated PGN", "pgn", "review pgn"),
    )
    return Message(text, privacy=Privacy.SECRET, choices=choices)


def summary_pictures(view: ReviewView) -> tuple[File, ...]:
    review, points = view.review, view.review.turning_points()
    chances = [review.for_white(number).chances for number in range(len(review.fens))]
    numbers = [None, *(each.number if each.color is Color.WHITE else None for each in review.judged)]
    accuracy = ", ".join(f"{color.label} {review.accuracy(color):.0f}%" for color in Color)
    title = " – ".join(view.names) if "?" not in view.names else review.variant.name
    graph = render.graph_png(ChancesGraph(title, f"Accuracy: {accuracy}", chances, numbers, points))
    alt = f"A graph of White’s winning chances, which go from {chances[0]:.0f}% to {chances[-1]:.0f}%."
    scenes = {number: _scene(view, ply) for number, ply in enumerate(points, 1)}
    boards = (
        drawn(replace(scene, title=f"({number}) {scene.title}"), f"{view.id}-turning-{number}", _alt(scene))
        for number, scene in scenes.items()
    )
    return png_file(f"{view.id}-chances", graph, alt), *boards


def shown_position(review: Review, ply: int) -> int:
    """A fault's page shows the position before the move, and any other page the one after it."""
    return ply - 1 if ply and review.judged[ply - 1].judgement else ply


def page(view: ReviewView, ply: int) -> tuple[Text, ReplyPicture, tuple[Choice, ...]]:
    review, scene = view.review, _scene(view, ply)
    standing = review.opinions[ply].words(review.turn(ply))
    text = lines((view.heading, " · ", _verdict(review, ply) if ply else "The start."), f"Now: {standing}.")
    later = next((each for each in review.mistakes() if each > ply), None)
    choices = (
        ply > 0 and view.button("◀ Back", f"ply={ply - 1}", "review back"),
        ply < len(review.moves) and view.button("Next ▶", f"ply={ply + 1}", "review next", "main"),
        later and view.button("Next mistake", f"ply={later}", "review mistake"),
        shown_position(review, ply) < review.searched
        and view.button("Play on from here", f"play ply={ply}", "review play"),
        view.button("Summary", ""),
    )
    return (
        text,
        ReplyPicture.of(scene, f"{view.id}-{ply}", _alt(scene)),
        tuple(each for each in choices if each),
    )


def _record(view: ReviewView, color: Color) -> str:
    tally = view.review.tally(color)
    counts = [
        f"{tally[each]} {each if tally[each] == 1 else _PLURALS[each]}"
        for each in reversed(Judgement)
        if tally[each]
    ]
    faults = ", ".join(counts) or "no faults"
    return f"{view.player(color)}: accuracy {view.review.accuracy(color):.0f}%; {faults}."


def _verdict(review: Review, ply: int) -> Text:
    judged = review.judged[ply - 1]
    if not judged.reason:
        return Code(judged.written), (
            " is fine. I would play ",
            Code(judged.best_san),
            ".",
        ) if judged.best_san else " is the best move."
    before = review.opinions[ply - 1].chances
    better = (
        None
        if judged.reason.san == judged.best_san and judged.reason.harm is Harm.MISSED
        else (" Better was ", Code(judged.best_san), ".")
    )
    fall = f" {judged.color.label}’s chances fall from {before:.0f}% to {before - judged.loss:.0f}%."
    return Code(judged.written), " ", reason_text(judged.reason), ".", better, fall


def _scene(view: ReviewView, ply: int) -> Scene:
    review, names = view.review, None if "?" in view.names else view.names
    if not ply:
        return Scene(review.position(0).diagram, view.style, names=names, title="The start")
    before, judged = review.position(ply - 1), review.judged[ply - 1]
    move = before.move(review.moves[ply - 1])
    if not judged.judgement:
        return Scene(move.after.diagram, view.style, move.actions, names=names, title=judged.written)
    better, title = (
        before.move(review.opinions[ply - 1].line[0]),
        f"{judged.written} Better: {judged.best_san}",
    )
    return Scene(
        before.diagram,
        view.style,
        advised=(better.actions,),
        opposed=(move.actions,),
        names=names,
        title=title,
    )


def _alt(scene: Scene) -> str:
    return f"{scene.title}. {scene.diagram.describe()}"
