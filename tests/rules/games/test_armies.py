"""Chess with Different Armies."""

import pytest

from rules import Ambiguous, Color, Illegal, Unreadable, find_variant
from tests.support.rules import arranged, coordinates, placed, play, position

ARMIES = find_variant("armies")


def pair(here):
    return here.fen.split()[-1]


@pytest.mark.parametrize(
    ("order", "askers", "armies"),
    [("me", "black black white", "rookies:nutty"), ("Them", "black white black", "nutty:rookies")],
)
def test_black_decides_who_picks_first(order, askers, armies):
    setup, asked = ARMIES.setup(), []
    for answer in (order, "Nutty Knights", "ROOKIES"):
        asked.append(setup.question.color)
        setup = setup.answer(answer)
    assert (asked, pair(setup.position)) == (askers.split(), armies)


def test_the_second_player_picks_a_different_army():
    setup = ARMIES.setup(answers=["them", "clobberers"])
    assert [option.answer for option in setup.question.choices] == ["fide", "nutty", "rookies"]
    assert [piece[:2] for piece in setup.question.choices[1].preview] == [(c, Color.BLACK) for c in "GIHO"]
    assert pair(setup.answer("default").position) == "clobberers:fide"
    with pytest.raises(Illegal, match="are taken"):
        setup.answer("clobberers")


def test_ruling_casual_games_may_agree_on_any_pair_equal_armies_too():
    assert pair(ARMIES.setup({"armies": "nutty:nutty"}).position) == "nutty:nutty"
    with pytest.raises(Illegal, match="must differ"):
        ARMIES.setup({"armies": "nutty:nutty"}, strict=True)


@pytest.mark.parametrize(
    "text", ["FIDE : Rookies", "fide rookies", "fide vs rookies", "Fabulous FIDEs, rookies"]
)
def test_spellings_of_a_pair(text):
    assert ARMIES.setup({"armies": text}).options == {"armies": "fide:rookies"}


def test_a_misspelt_army_gets_the_nearest():
    with pytest.raises(Unreadable) as refused:
        ARMIES.setup({"armies": "fide:rokies"})
    assert refused.value.suggestions == ("rookies",)


def test_only_the_clobberers_castle_long_to_the_b_file():
    here = placed("armies", "Ke1 Da1 ke8 sa8", "w Qq - 0 1 clobberers:rookies")
    assert play(here, "O-O-O O-O-O").fen.startswith("2ks4/8/8/8/8/8/8/1KD5 ")


def test_promotion_is_to_either_army():
    here = placed("armies", "Ka1 Pc7 kh5", "w - - 0 1 clobberers:nutty")
    assert {text[-1] for text in coordinates(here, "c7")} == set("dwacgiho")
    assert here.read("c8O").move.words == "Pawn c7–c8 promotes to Colonel"


@pytest.mark.parametrize(
    ("pieces", "armies", "text", "origin"),
    [
        ("Od1", "nutty:fide", "Od4", "d1"),
        ("Fa3 Fg3 Ab1", "rookies:clobberers", "Fad3", "a3"),
        ("Fa3 Fg3 Ab1", "rookies:clobberers", "FAD d3", "b1"),
        ("Bd2 Bf2 De5", "fide:clobberers", "Bde3", "d2"),
        ("Bd2 Bf2 De5", "fide:clobberers", "BD e3", "e5"),
        ("Pc4 Cb3 pd5", "clobberers:fide", "cxd5", "c4"),
        ("Pc4 Cb4 pd5", "clobberers:fide", "Cxd5", "b4"),
        ("Ga1", "nutty:fide", "furlrurlbakking a4", "a1"),
        ("Ga1", "nutty:fide", "charging rook a4", "a1"),
    ],
)
def test_letters_and_names_that_look_alike(pieces, armies, text, origin):
    assert placed("armies", f"Kh1 kh7 {pieces}", f"w - - 0 1 {armies}").read(text).move.origin.name == origin


@pytest.mark.parametrize(
    ("pieces", "armies"),
    [("", "fide:fide"), ("Wb1 Wg1 Rc3 mb8", "clobberers:rookies"), ("ob7", "fide:nutty")],
)
def test_a_fen_without_armies_goes_by_the_pieces(pieces, armies):
    assert ARMIES.diagram(arranged("armies", f"Ke1 ke8 {pieces}")).extra == armies


def test_a_tie_can_be_drawn_but_play_asks_for_the_field():
    fen = arranged("armies", "Ke1 Wb1 Rc3 ke8")
    assert len(ARMIES.diagram(fen).pieces) == 4
    with pytest.raises(Ambiguous, match=r"could be fide or clobberers. End the FEN with the armies field"):
        ARMIES.position(fen)
    assert pair(position("armies", f"{fen} fide:clobberers")) == "fide:clobberers"


def test_a_third_armys_piece_is_refused():
    with pytest.raises(Illegal, match="Fibnif on b1 belongs to the Nutty Knights"):
        placed("armies", "Ke1 Ib1 ke8", "w - - 0 1 fide:rookies")
