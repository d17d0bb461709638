"""A finished review as PGN."""

from club.training.review import Judgement, Review
from rules import Color, Outcome
from rules.records import write_pgn

_GLYPHS = {Judgement.INACCURACY: "$6", Judgement.MISTAKE: "$2", Judgement.BLUNDER: "$4"}


def annotations(review: Review) -> list[str]:
    """What follows each move: its score, and for a fault the reason and the better move."""
    notes = []
    for ply, judged in enumerate(review.judged, 1):
        after = review.for_white(ply)
        mate = after.mate_in if after.mates else -after.mate_in
        score = (
            ""
            if (after.mates or after.is_mated) and not mate
            else f"[%eval {f'#{mate}' if mate else f'{after.score / 100:.2f}'}]"
        )
        if judged.judgement:
            number = f"{judged.number}{'.' if judged.color is Color.WHITE else '...'}"
            why = f"{judged.judgement.capitalize()}: it {judged.reason}."
            notes.append(
                f"{_GLYPHS[judged.judgement]} {{{score} {why}}} ({number} {judged.best_san.replace(' ', '')})"
            )
        else:
            notes.append(score and f"{{{score}}}")
    return notes


def accuracy_tags(review: Review) -> dict[str, str]:
    return {"Annotator": "Oddboard"} | {
        f"{color.label}Accuracy": f"{review.accuracy(color):.0f}" for color in Color
    }


def annotated_pgn(review: Review) -> str:
    """Of a record that was given, with its own tags. Slow."""
    moves = [review.position(number).move(move) for number, move in enumerate(review.moves)]
    outcome = Outcome(review.result, review.ending) if review.ending else review.result
    tags = {name: value for name, value in review.tags.items() if name.isascii() and name.isalnum()}
    return write_pgn(
        review.position(0), moves, outcome, tags | accuracy_tags(review), notes=annotations(review)
    )
