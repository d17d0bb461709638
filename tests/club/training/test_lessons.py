"""Each course is sound, and covers all that is unorthodox in its game."""

import pytest

from club.training.lessons import course, find_lesson, flaw_in
from rules import VARIANTS, ActionKind, find_variant

GAMES = [variant for variant in VARIANTS if variant.id != "chess"]
LESSONS = [lesson for variant in GAMES for lesson in course(variant)]


def right_moves(lesson):
    return [move for move in lesson.position.legal_moves() if flaw_in(lesson, move) is None]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.id)
def test_a_lesson_is_one_sentence_whose_answer_is_right_where_most_moves_are_wrong(lesson):
    position = lesson.position
    assert lesson.task.count(".") == 1 and find_lesson(lesson.id) == lesson
    assert flaw_in(lesson, position.read(lesson.answer).move) is None
    some = position.legal_moves()[:40]
    assert position.in_check or sum(flaw_in(lesson, move) is None for move in some) < len(some) / 2


@pytest.mark.parametrize("variant", GAMES, ids=lambda variant: variant.id)
def test_a_course_has_the_player_move_or_make_every_unfamiliar_piece(variant):
    answers = [lesson.position.read(lesson.answer).move for lesson in course(variant)]
    used = {action.piece.letter for move in answers for action in move.actions}
    used |= {move.after.diagram.pieces[move.target].letter for move in answers if "=" in move.san}
    assert (
        len(answers) >= 8 and {letter for letter, kind in variant.kinds.items() if not kind.familiar} <= used
    )


@pytest.mark.parametrize(
    ("lesson", "kind"),
    [
        ("super-retreat", ActionKind.RETREAT),
        ("super-shot", ActionKind.SHOT),
        ("super-castle", ActionKind.CASTLE),
        ("europan-archer", ActionKind.SHOT),
        *(
            (f"scacchocast-{piece}", ActionKind.TOKEN)
            for piece in ("knight", "bishop", "rook", "king", "queen")
        ),
    ],
)
def test_a_rules_lesson_cannot_be_done_without_the_rule(lesson, kind):
    assert {
        any(action.kind is kind for action in move.actions) for move in right_moves(find_lesson(lesson))
    } == {True}


def test_every_right_answer_counts():
    assert len(right_moves(find_lesson("super-sweep"))) == 8
    assert [move.san for move in right_moves(find_lesson("scacchocast-king-keeps"))] == ["Kf3 øhø"]
    assert {move.san for move in right_moves(find_lesson("scacchocast-queen"))} == {"Qb8 øøø#", "Qd8 øøø#"}


@pytest.mark.parametrize(
    ("lesson", "answer", "why"),
    [
        ("super-sweep", "Cxd4(N)", "It leaves the Rook on f6."),
        ("super-retreat", "Cxe5xe3(N)", "It removes your own Pawn on e3."),
        ("super-facing", "Cc6(N)", "It does not attack the Rook and the Bishop."),
        ("super-promote", "b10=Q", "It puts no Cyclops of yours on b10."),
        ("super-turn", "Cb7(N)", "It gives no check."),
        ("scacchocast-king-keeps", "Kf3 øgø", "It spends the Rook's conker."),
        ("combination-mate", "Sc14", "It is check, but Black gets out with K"),
    ],
)
def test_a_wrong_answer_is_explained(lesson, answer, why):
    lesson = find_lesson(lesson)
    assert flaw_in(lesson, lesson.position.read(answer).move).words.startswith(why)


def test_orthodox_chess_has_no_course():
    assert course(find_variant("chess")) == ()
