"""Building a turn step by step, what a piece can reach, and the set-up."""

import random

import pytest

from rules import Color, Illegal, ReachKind, RulesError, find_variant
from tests.support.combination import place

GAME = find_variant("combination")
START = GAME.position()


def reach(diagram, name):
    return {item.square.name: item.kind for item in diagram.reach(GAME.square(name))}


def test_a_draft_grows_shrinks_and_is_restored():
    empty = START.draft()
    draft = empty.add("e4").add("knight e3")
    assert (draft.san, draft.halves_left, draft.halves_total) == ("e3,e4,Ne3", 1, 4)
    assert (draft.problem, draft.spent, draft.diagram.turn) == (None, False, Color.WHITE)
    assert [action.step for action in draft.actions] == [1, 2, 3]
    assert START.draft(draft.coordinates).diagram == draft.diagram
    assert draft.finish() == START.read("e4,Ne3").move
    assert draft.undo().coordinates == "e2e3,e3e4"
    assert empty.undo().coordinates == empty.san == empty.words == ""
    full = draft.add("a3")
    assert (full.spent, full.steps()) == (True, [])


def test_a_draft_is_spent_when_no_piece_can_use_its_last_half():
    draft = place("Ka1 Sc3 Pe13 kn9").draft().add("e14=S,Ka3")
    assert (draft.halves_left, draft.spent) == (1, True)


def test_in_a_hop_only_the_knight_goes_on():
    draft = START.draft().add("Nf2")
    assert {step.san for step in draft.steps()} == {"Nd1", "Nd3", "Ne4", "Ng4", "Nh3"}
    assert draft.diagram.pieces == START.diagram.pieces
    assert "second step" in draft.problem
    assert draft.can_finish()


def test_the_steps_on_offer_lead_to_no_dead_end():
    position = place("Ka1 Pe2 Pg2 Sm5 kn13 sa9 sb9 sc9")
    draft = position.draft().add("e4")
    assert {step.san for step in draft.steps()} == {"Sa5"}
    with pytest.raises(Illegal) as unfinished:
        draft.finish()
    assert draft.add(unfinished.value.suggestions[0]).problem is None
    dead = draft.add("g3")
    assert (dead.can_finish(), dead.steps(), dead.undo().can_finish()) == (False, [], True)
    with pytest.raises(Illegal, match="undo one"):
        dead.finish()


def test_a_promotion_is_told_apart_by_its_detail():
    steps = [step for step in place("Ka1 Pc13 Cd1 kn9").draft().steps() if step.origin.name == "c13"]
    names = ("Duke", "Earl", "Baron", "Squire", "Assassin", "Knight")
    assert [step.detail for step in steps] == [f"promotes to {name}" for name in names]


def test_reach_tells_first_steps_from_second():
    second = ReachKind.SECOND_STEP
    assert reach(START.diagram, "e13") == {"e12": ReachKind.MOVE, "e11": second}
    knight = reach(START.diagram, "d1")
    assert (knight["e3"], knight["h3"]) == (ReachKind.MOVE, second)
    assert not {"d1", "f2"} & knight.keys()
    pawn = reach(place("Ka1 Pe8 kn13 pd9 pe9").diagram, "e8")
    assert pawn == {"d9": ReachKind.CAPTURE, "d10": second}


def test_reach_leaves_out_only_what_cannot_be_made_legal():
    pieces = "Ka1 Aa3 kn13 sa9"
    assert reach(place(pieces, moves=1).diagram, "a3") == {}
    assert "b4" in reach(place(pieces).diagram, "a3")


def test_a_diagram_without_kings_has_reach_and_no_checks():
    diagram = GAME.diagram(f"{'14/' * 6}7N6/{'14/' * 6}P6k6 w KQkq a14,c1")
    assert (len(reach(diagram, "h8")), diagram.checks) == (40, ())
    assert reach(diagram, "a1").keys() == {"a2", "a3"}


def test_white_arranges_and_then_black():
    setup = GAME.setup()
    assert setup.question.color is Color.WHITE
    setup = setup.answer("s n a b e d")
    assert (setup.question.color, setup.position, setup.answers) == (Color.BLACK, None, ("SNABED",))
    assert "castling" not in setup.said
    board, *state = setup.answer("default").position.fen.split()
    assert (board[:14], board[-14:], state) == (
        "ebansdckdsnabe",
        "SNABEDCKDEBANS",
        ["w", "KQkq", "-", "0", "1", "2"],
    )
    assert setup.answer("same").answers == ("SNABED", "SNABED")
    assert GAME.setup({}, ["default", "default"]).position == START


@pytest.mark.parametrize(
    "text", ["nasbed", "N-A-S-B-E-D", "Knight, Assassin, Squire, Baron, Earl, Duke", "NASBEDCKDEBSAN"]
)
def test_an_arrangement_that_gives_up_castling_says_so(text):
    setup = GAME.setup().answer(text)
    assert "White gives up castling" in setup.said
    assert setup.answer("default").position.fen.split()[2] == "kq"


def test_every_ready_choice_works_and_warns_if_it_must():
    for setup in (GAME.setup(), GAME.setup().answer("BANSED")):
        for choice in setup.question.choices:
            assert ("gives up castling" in setup.answer(choice.answer).said) == ("gives up" in choice.detail)
        assert setup.answer(setup.random_answer(random.Random(1))).answers


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("EBANS", "leaves out the Duke"),
        ("EEANSD", "leaves out the Baron"),
        ("EBANSDD", "twice"),
        ("EBANSDCK", "fixed places"),
        ("EBANSDCKEBANSD", "wings must be alike"),
        ("RNBQ", "not an arrangement"),
    ],
)
def test_a_bad_arrangement_is_explained(text, reason):
    with pytest.raises(RulesError, match=reason):
        GAME.setup().answer(text)


def test_the_number_of_moves_is_one_or_two():
    assert GAME.setup({"moves": " One "}).options == {"moves": "1"}
    with pytest.raises(Illegal, match="2 or 1"):
        GAME.setup({"moves": "3"})
    with pytest.raises(Illegal, match="2 or 1"):
        GAME.position(START.fen[:-1] + "4")
