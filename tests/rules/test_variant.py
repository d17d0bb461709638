"""What every game declares, finding one, and its set-up dialogue."""

import random

import pytest

from rules import VARIANTS, Illegal, Unreadable, find_variant

every_game = pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)


@pytest.mark.parametrize(
    ("text", "game"),
    [
        ("super", "super"),
        (" Super  CHESS ", "super"),
        ("CwDA", "armies"),
        ("chess with different armies", "armies"),
    ],
)
def test_a_game_is_found_by_id_alias_or_name(text, game):
    assert find_variant(text).id == game


@pytest.mark.parametrize(
    ("text", "nearest"), [("scachocast", "scacchocast"), ("euro", "europan"), ("go", "super")]
)
def test_an_unknown_game_gets_the_nearest(text, nearest):
    with pytest.raises(Unreadable, match=f"no game called “{text}”") as refused:
        find_variant(text)
    assert refused.value.suggestions[0] == nearest


@every_game
def test_the_summary_fits_a_menu(variant):
    assert 0 < len(variant.summary) <= 90


@every_game
def test_default_answers_give_the_default_start(variant):
    setup = variant.setup()
    while setup.question:
        setup = setup.answer(" Default ")
    assert setup.position == variant.position()
    with pytest.raises(Illegal, match="complete"):
        setup.answer("default")


@every_game
def test_every_offered_answer_is_accepted_and_a_set_up_is_restored_from_its_answers(variant):
    rng = random.Random(0)
    for _ in range(5):
        setup = variant.setup()
        while question := setup.question:
            assert 0 < len(question.choices) <= 24
            assert all(
                setup.answer(text).said for text in (question.example, *(c.answer for c in question.choices))
            )
            assert all(setup.answer(c.label) == setup.answer(c.answer) for c in question.choices)
            setup = setup.answer(setup.random_answer(rng))
            assert variant.setup(setup.options, setup.answers).diagram == setup.diagram
        assert setup.position.diagram == setup.diagram


@pytest.mark.parametrize(
    ("game", "typed", "answers"),
    [
        ("super", ["↗", "South West", "D & F", "d9 e9"], ("NE", "SW", "d f", "d e")),
        ("armies", ["me first", "the Colourbound Clobberers", "rookie"], ("me", "clobberers", "rookies")),
    ],
)
def test_answers_as_players_put_them(game, typed, answers):
    assert find_variant(game).setup(answers=typed).answers == answers


@every_game
def test_a_foreign_option_is_refused(variant):
    with pytest.raises(Illegal, match="has no option “gravity”"):
        variant.setup({"gravity": "1"})


def test_a_square_must_be_on_the_board():
    assert find_variant("super").square(" J10 ") == (9, 9)
    with pytest.raises(Unreadable, match="runs from a1 to h8"):
        find_variant("chess").square("j10")


def test_only_a_stepped_game_has_drafts():
    with pytest.raises(Illegal, match="one move"):
        find_variant("chess").position().draft()
