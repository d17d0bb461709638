"""Scacchocast."""

import pytest

from rules import ActionKind, Ambiguous, Color, Ending, ReachKind
from tests.support.rules import coordinates, placed, play, position, reach, refusal


def conkers(here):
    return here.fen.split()[-1]


@pytest.mark.parametrize(
    ("piece", "text", "left"),
    [("N", "Nd6 ø", "RBrnb"), ("B", "Bd6 ø", "RNrnb"), ("R", "Rf6 ø", "NBrnb"), ("Q", "Qe7 øøø", "rnb")],
)
def test_each_piece_pays_its_price(piece, text, left):
    move = placed("scacchocast", f"Ka2 {piece}d4 kh5").read(text).move
    assert (move.san, conkers(move.after), move.actions[0].kind) == (text, left, ActionKind.TOKEN)
    assert move.pgn == text.replace(" ", "")


def test_ruling_a_slide_is_exactly_two_squares():
    assert reach(placed("scacchocast", "Ka2 Bd4 Pe4 kh5"), "d4")[ReachKind.TOKEN] == {"d6", "d2", "b4"}
    assert reach(placed("scacchocast", "Ka2 Rd4 pe5 kh5"), "d4")[ReachKind.TOKEN] == {"b6", "b2", "f2"}


def test_ruling_any_piece_of_the_kind_may_spend_conkers_promoted_ones_too():
    assert conkers(play(position("scacchocast"), "Nb3ø")) == conkers(play(position("scacchocast"), "Ng3ø"))
    assert conkers(play(placed("scacchocast", "Ka1 Pb7 kh5"), "b8=N Kh4 Nb6ø")) == "RBrnb"


def test_ruling_a_conker_move_attacks_nothing_but_may_give_check_from_where_it_lands():
    assert not placed("scacchocast", "Ka1 Nd4 kd6", "b").in_check
    assert "never captures" in refusal(placed("scacchocast", "Ka1 Nd4 pd6 kh8"), "Nxd6 ø").reason
    assert placed("scacchocast", "Ka1 Nd4 ke8").read("Nd6ø").move.san == "Nd6 ø+"


def test_ruling_a_conker_move_may_answer_a_check_and_counts_against_mate():
    smothered = "Ka1 Nf7 kh8 rg8 pg7 ph7"
    assert coordinates(placed("scacchocast", smothered, "b - - 0 1 rn")) == {"h8g6"}
    assert placed("scacchocast", smothered, "b - - 0 1 r").outcome().ending is Ending.CHECKMATE


def test_ruling_a_conker_move_counts_against_stalemate():
    pieces = "Kh1 Qb6 Pg6 ka8 bh8 pg7"
    assert placed("scacchocast", pieces, "b - - 0 1 b").outcome() is None
    assert placed("scacchocast", pieces, "b - - 0 1 -").outcome().ending is Ending.STALEMATE


@pytest.mark.parametrize(("text", "rights"), [("Rf3ø", "Q"), ("Rc3ø", "K"), ("Kf3øgø", "-")])
def test_ruling_a_conker_move_costs_castling_rights(text, rights):
    assert play(placed("scacchocast", "Ke1 Ra1 Rh1 ke8", "w KQ"), text).fen.split()[2] == rights


@pytest.mark.parametrize(
    "text", ["Nb3 ø", "Nb3ø", "Nb3 o", "Nb3O", "Nb30", "nb3 Ø", "Nb3 ∅", "Nb3+ ø", "b1-b3 ø!"]
)
def test_spellings_of_the_mark(text):
    move, question = position("scacchocast").read(text)
    assert (move.coordinates, question) == ("b1b3", None)


def test_an_unmarked_conker_move_asks_a_player_but_not_a_record():
    start = position("scacchocast")
    move, question = start.read("Nb3")
    assert question == "That is a conker move: it spends the Knight's conker. Play it?"
    assert start.read_recorded("Nb3") == ([move], None)


def test_an_ordinary_move_wins_where_both_fit():
    here = placed("scacchocast", "Ka1 Nd4 Ne4 kh8")
    assert here.read("Nd6") == (here.move("e4d6"), None)
    assert (here.move("e4d6").san, here.move("d4d6").san) == ("Nd6", "Nd6 ø")


@pytest.mark.parametrize(
    ("first", "text", "coordinates", "left"),
    [
        ("", "Kf3 øgø", "e1f3(N)", "Nrnb"),
        ("", "Kf3 oho", "e1f3(R)", "Rrnb"),
        ("e4", "Kf6 øcø", "e8f6(B)", "RNBb"),
        ("e4", "Kf6 0a0", "e8f6(R)", "RNBr"),
        ("Nb3ø e5", "Kf3 øø", "e1f3", "rnb"),
    ],
)
def test_a_kings_leap_names_the_file_of_the_kept_conker(first, text, coordinates, left):
    move = play(position("scacchocast"), first).read(text).move
    assert (move.coordinates, conkers(move.after)) == (coordinates, left)


def test_a_bare_pair_with_three_in_hand_asks_a_player_and_leaves_a_record_the_choice():
    start = position("scacchocast")
    assert set(refusal(start, "Kf3 øø", Ambiguous).suggestions) == {"Kf3 øfø", "Kf3 øgø", "Kf3 øhø"}
    assumed, *others = start.read_recorded("Kf3øø").moves
    assert (assumed.detail, len(others)) == ("keeps the Knight's conker", 2)


def test_conkers_lie_behind_the_right_hand_pieces():
    diagram = play(position("scacchocast"), "Nb3ø").diagram
    assert {(token.color, token.behind.name, token.held) for token in diagram.tokens} == {
        *((Color.WHITE, name, name != "g1") for name in ("f1", "g1", "h1")),
        *((Color.BLACK, name, True) for name in ("a8", "b8", "c8")),
    }
    assert diagram.text().splitlines()[-2].split() == ["o", "-", "o"]
    assert "White's conkers: Rook's and Bishop's." in diagram.describe()
