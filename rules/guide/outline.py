"""The pages of a game or a piece for which nobody has written any, made from what it declares."""

from dataclasses import replace

from rules import Color, Diagram, Piece, Square, Variant
from rules.board.movers import Design
from rules.guide import orthodox
from rules.guide.lessons import Course, Lesson
from rules.one_move.variant import BoardVariant


def outline(variant: Variant) -> Course:
    return Course(
        summary=f"{variant.summary}\n\n{variant.how_to_move}",
        credit=f"{variant.name} is by {variant.author}.",
        advice=("Before each move, look at what your opponent's last one threatens.",),
        lessons=(),
        rulings=(orthodox.CHECK_RULING, orthodox.ENDINGS_RULING),
    )


def completed(course: Course, variant: Variant) -> Course:
    """The course with a lesson for every piece."""
    taught = {lesson.subject for lesson in course.lessons}
    designs = variant.designs if isinstance(variant, BoardVariant) else ()
    added = (_lesson(variant, design) for design in designs if design.kind.letter not in taught)
    return replace(course, lessons=(*added, *course.lessons))


def _lesson(variant: Variant, design: Design) -> Lesson:
    """The piece alone in the middle of the board."""
    kind, middle = design.kind, Square((variant.files - 1) // 2, (variant.ranks - 1) // 2)
    reach = Diagram(variant, {middle: Piece(kind.letter, Color.WHITE)}).reach(middle)
    examples = {f"{kind.letter}{square.name}": f"moves to {square.name}" for square, _ in reach[:1]}
    text = f"The {kind.name} {design.gait}."
    return Lesson(kind.letter, text, f"White: {kind.letter}{middle.name}", examples)
