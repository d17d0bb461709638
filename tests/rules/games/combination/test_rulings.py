"""The rules of a Combination turn, with a test named after each Ruling."""

import pytest

from rules import Color, Ending, Illegal, Outcome, Piece, Result, find_variant
from tests.support.combination import STALEMATE, place

GAME = find_variant("combination")
START = GAME.position()


def after(position, text):
    return position.read(text).move.after


def on(position, name):
    piece = position.diagram.pieces.get(GAME.square(name))
    return piece and (piece.letter if piece.color is Color.WHITE else piece.letter.lower())


def field(position, index):
    return position.fen.split()[index]


def refused(position, text, reason):
    with pytest.raises(Illegal, match=reason):
        position.read(text)


def checks(position):
    return {check.origin.name: [via.name for via in check.via] for check in position.diagram.checks}


def test_a_turn_spends_one_to_four_halves():
    for text in ("e3", "Eb3", "Eb3,e3", "Eb3,Em3", "e3,Eb3,e4", "a3,b3,c3,d3"):
        assert after(START, text).turn is Color.BLACK
    refused(START, "a3,b3,c3,d3,e3", "all 4 halves")
    refused(START, "a3,b3,c3,Em3", "costs two halves")
    assert START.draft().problem == "A turn needs at least one step."


def test_the_one_move_game_has_two_halves():
    position = GAME.setup({"moves": "1"}, ["default", "default"]).position
    assert field(after(position, "e3,d3"), 6) == "1"
    refused(position, "Eb3,e3", "all 2 halves")


def test_a_piece_moves_once_and_a_stepper_twice():
    refused(START, "Bc3,Bcd5", "a Baron moves once")
    refused(START, "Ne3,Nd5,Nd5c7", "two steps at most")
    refused(place("Ka1 kn14"), "Ka2,Ka3,Ka4", "two steps at most")


def test_out_and_back_counts_as_having_moved():
    position = after(place("Kh1 Sn1 kh14", castling="K"), "Kh2,Kh1")
    assert (on(position, "h1"), field(position, 2)) == ("K", "-")


def test_ruling_a_knights_second_step_follows_a_hop_at_once():
    position = after(START, "Nf2,Nh3")
    assert [on(position, name) for name in ("d1", "f2", "h3")] == [None, "P", "N"]
    refused(START, "Nf2", "must follow at once")
    refused(START, "Nf2,e3,Nh3", "must follow at once")
    refused(START, "Nf2,Nh1", "holds no friend")
    refused(START, "a3,b3,c3,Nf2", "cannot land on your Pawn")
    refused(START, "Ne3,Neg2", "cannot land on your Pawn")


def test_a_hop_on_the_king_keeps_castling():
    position = after(place("Kh1 Sn1 Ng3 kh14", castling="K"), "Nh1,Nj2")
    assert (on(position, "h1"), field(position, 2)) == ("K", "K")


def test_a_pawn_on_its_own_half_captures_once_or_steps_forward():
    position = place("Ka1 Pe5 kn14 pd6 pd7 pc7")
    assert on(after(position, "exd6"), "d6") == "P"
    refused(position, "exd6,dxc7", "stops once it captures")
    refused(position, "e6,exd7", "own half")


def test_ruling_a_pawns_half_is_where_it_begins_the_turn():
    refused(place("Ka1 Pe7 kn14 pd9"), "e8,exd9", "began the turn on its own half")
    assert on(after(place("Ka1 Pe8 kn14 pd10"), "e9,exd10"), "d10") == "P"
    assert len(place("Ka1 Pe8 kn14 pd9 pe10").read("exd9,dxe10").move.removed) == 2
    refused(place("Ka1 Pd6 kn14 pe8", "b"), "e7,exd6", "own half")


def test_ruling_two_forward_steps_leave_an_en_passant_square_anywhere():
    position = after(place("Ka1 Pk5 Pc9 kn14 pd11 pj7"), "k6,c10,k7,c11")
    assert field(position, 3) == "c10,k6"
    taken = after(position, "Kn13,dxc10,jxk6")
    assert [on(taken, name) for name in ("c10", "c11", "k6", "k7")] == ["p", None, "p", None]
    refused(after(after(position, "Kn13"), "Ka2"), "dxc10", "nothing to capture")


def test_ruling_a_promoted_pawn_or_a_capture_leaves_no_en_passant_square():
    assert field(after(place("Ka1 Pc12 kn7"), "c13,c14=D"), 3) == "-"
    assert field(after(place("Ka1 Pc9 kn7 pd10"), "cxd10,d11"), 3) == "-"


def test_ruling_en_passant_needs_the_square_empty_and_the_pawn_beyond_it():
    filled = after(place("Ka1 Pe2 Nd1 kn14 pd4"), "e3,e4,Ne3")
    assert field(filled, 3) == "e3"
    assert on(after(filled, "dxe3"), "e4") == "P"
    passed = place("Ka1 Pe4 kn14 pd4 se9", "b", passed="e3")
    refused(passed, "Sxe4,dxe3", "nothing to capture")


def test_ruling_a_promoted_piece_does_not_move_again():
    position = place("Ka1 Pc13 kn7")
    refused(position, "c14=N,Nd12", "promoted piece waits")
    refused(position, "c14=S,Sc1", "promoted piece waits")


def test_a_champion_only_for_a_player_who_has_none():
    position = place("Ka1 Pc13 Pe13 kn7")
    assert on(after(position, "c14=C"), "c14") == "C"
    refused(position, "c14=C,e14=C", "only while you have none")


def test_ruling_a_king_is_never_captured():
    position = place("Ka1 Sh1 Ah5 kh14")
    assert after(position, "Ag6").in_check
    refused(position, "Ag6,Sxh14", "never captured")


def test_the_king_steps_through_check_but_does_not_end_in_it():
    position = place("Ka1 kn14 sb9")
    assert on(after(position, "Kb1,Kc1"), "c1") == "K"
    refused(position, "Kb1", "in check from the Squire on b9")


def test_a_knights_two_step_check_cannot_be_blocked():
    position = place("Ka1 Sb9 Sc9 kn14 nd4")
    assert checks(position).keys() == {"d4"}
    refused(position, "Sb3,Sc2", "Knight on d4 .in two steps")


def test_a_pawn_checks_in_two_steps_only_from_the_far_half():
    assert checks(place("Ka1 Pe8 kd10", "b")) == {"e8": ["e9"]}
    assert not place("Ka1 Pe7 kd9", "b").in_check
    assert not place("Ka1 Pe8 kd10 pe9", "b").in_check
    assert checks(place("Ka1 Pe8 kc10 pd9", "b")) == {"e8": ["d9"]}
    assert not place("Ka1 Pe8 kc10", "b").in_check


def test_a_check_by_way_of_en_passant_on_a_square_just_left():
    position = place("Kf2 Pe2 kn14 pd4")
    refused(position, "e3,e4", "Pawn on d4 .in two steps, by way of e3")
    with pytest.raises(Illegal, match="White is in check"):
        place("Kf2 Pe4 kn14 pd4", "b", passed="e3")


def test_a_king_checks_a_king_one_sidedly():
    position = place("Kc3 ka1 sb2", "b")
    assert checks(position) == {"c3": ["b2"]}
    assert position.outcome() == Outcome(Result.WHITE_WINS, Ending.CHECKMATE)
    assert place("Ke5 ka1 sb2").read("Kd4,Kc3").move.san == "Kd4,Kc3#"


def test_stalemate_needs_a_king_that_cannot_even_step_out_and_back():
    assert place("Ka1 kn14 sb9 si2").outcome() is None
    assert place(STALEMATE).outcome() == Outcome(Result.DRAW, Ending.STALEMATE)
    walled_in = f"K{'A' * 13}/{'P' * 14}/{'14/' * 11}k13 w"
    assert GAME.position(walled_in).outcome() == Outcome(Result.DRAW, Ending.STALEMATE)


def test_castling_moves_the_king_four_squares():
    position = place("Kh1 Ea1 Dn1 kh14 sa14 sn14", castling="KQkq")
    short, long = after(position, "O-O"), after(after(position, "O-O-O"), "Kd14")
    assert [on(short, "l1"), on(short, "j1"), field(short, 2)] == ["K", "D", "kq"]
    assert [on(long, name) for name in ("d1", "f1", "d14", "f14")] == ["K", "E", "k", "s"]
    assert position.draft().add("O-O").halves_left == 2
    assert field(after(position, "Exa14,Dxn14"), 2) == "-"


def test_castling_needs_a_squire_earl_or_duke():
    with pytest.raises(Illegal, match="Squire, Earl or Duke"):
        place("Kh1 Bn1 kh14", castling="K")


def test_ruling_the_king_may_not_castle_while_in_check():
    position = place("Kh1 Sn1 Ae2 ka14 sh9", castling="K")
    refused(position, "O-O", "while in check from the Squire on h9")
    assert on(after(position, "Ah5,O-O"), "l1") == "K"


def test_ruling_the_king_may_castle_across_attacked_squares():
    assert on(after(place("Kh1 Sn1 ka14 si9 sk9", castling="K"), "O-O"), "l1") == "K"
    refused(place("Kh1 Sn1 ka14 sl9", castling="K"), "O-O", "King on l1 in check")


def test_ruling_the_way_may_be_cleared_in_the_same_turn():
    position = place("Kh1 Sn1 Nk1 ka14", castling="K")
    refused(position, "O-O", "Knight on k1 in the way")
    assert on(after(position, "Nj3,O-O"), "l1") == "K"


def test_ruling_neither_piece_moves_again_after_castling():
    position = place("Kh1 Sn1 Pa2 ka14", castling="K")
    refused(position, "O-O,Kl2", "after castling")
    refused(position, "O-O,Sj5", "after castling")
    assert on(after(position, "O-O,a4"), "a4") == "P"


def test_ruling_only_bare_kings_are_a_dead_position():
    assert place("Ka1 kn14").outcome() == Outcome(Result.DRAW, Ending.INSUFFICIENT)
    assert place("Ka1 Ac1 kn14").outcome() is None


def test_ruling_a_bare_king_wins_on_time():
    assert place("Ka1 Dc2 kn14").timeout(Color.WHITE) == Outcome(Result.BLACK_WINS, Ending.TIME)


def test_the_halfmove_clock_counts_turns():
    position = after(after(START, "Ne3,Nd5,Nj3"), "Eb12")
    assert (position.halfmove_clock, position.move_number) == (2, 2)
    assert after(position, "a3,Nc7").halfmove_clock == 0
    capture = after(after(place("Ka1 Nd4 kn14 ae6"), "Kb1"), "Kn13").read("Nxe6,Nd4").move
    assert (capture.after.halfmove_clock, capture.removed) == (0, (Piece("A", Color.BLACK),))


def test_en_passant_squares_count_for_repetition_even_if_not_capturable():
    assert place("Ka1 Pe4 kn14", "b", passed="e3").key != place("Ka1 Pe4 kn14", "b").key
    assert after(after(START, "Ne3,Nd1"), "Ne12,Nd14").key == START.key
