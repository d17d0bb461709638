"""The forms in which a move may be typed, and the words in which one is refused."""

import pytest

from rules import Ambiguous, Illegal, Unreadable
from tests.support.rules import placed, play, position, refusal

BUSY = "Ke1 Ra1 Rh1 Ng1 Bf1 Pb3 Pe2 Pe5 Pb7 pd5 pc4 ke8"
KINGS = "Ka1 kh8"


@pytest.mark.parametrize(
    ("san", "texts"),
    [
        (
            "e4",
            [
                "Pe4",
                "e2e4",
                "e2-e4",
                "e2–e4",
                "E4",
                " e 4 ",
                "e4!?",
                "e4+",
                "1. e4",
                "pawn to e4",
                "♙e4",
                "“e4”",
            ],
        ),
        (
            "Nf3",
            [
                "Ng1-f3",
                "Ngf3",
                "N1f3",
                "N(g1)f3",
                "Nxf3",
                "nf3",
                "NF3",
                "♘f3",
                "♞\ufe0f f3",
                "Knight f3",
                "g1f3",
            ],
        ),
        ("exd6", ["ed6", "Pxd6", "exd6 e.p.", "exd6ep", "e5×d6", "e:d6", "exd6+ e.p.", "pawn takes d6"]),
        ("b8=Q+", ["b8Q", "b8q", "b8=Q", "b7b8q", "b8(Q)", "b8/Q", "b8=♕", "b8 queen", "b8=Q++", "Ｂ８＝Ｑ"]),
        ("O-O-O", ["0-0-0", "o-o-o", "O–O–O", "OOO", "Kc1", "e1c1", "castle queenside"]),
    ],
)
def test_other_spellings(san, texts):
    here = placed("chess", BUSY, "w KQ d6")
    assert {text: here.read(text).move.san for text in texts} == dict.fromkeys(texts, san)
    assert not any(here.read(text).question for text in texts)


@pytest.mark.parametrize(
    "text",
    [
        *("**Nf3**", "_Nf3_", "(Nf3)", "Nf3 👍", "Nf3 :)", "Nf3±", "Nf3+-", "Nf3 ch", "Nf3 please"),
        *("1 Nf3", "1) Nf3", "g1->f3", "g1 → f3", "move the knight to f3"),
    ],
)
def test_decoration_is_passed_over(text):
    assert position("chess").read(text).move.san == "Nf3"


@pytest.mark.parametrize(
    ("game", "pieces", "san", "texts"),
    [
        ("chess", "Pe7", "e8=N", ["e8 promote to knight", "pawn to e8 and promotes to N"]),
        ("super", "C(E)d4", "Cd4(N)", ["turn north", "cyclops north", "cyclops turns to face N", "Cd4↑"]),
        ("super", "C(E)d4", "Cf4(E)", ["Cf4→", "d4→f4", "Cf4 ➡️"]),
        ("europan", "Cd1 pf7", "Ce4*f7+", ["archer to e4 and shoots f7", "archer e4 shoot f7"]),
        ("europan", "Jd1", "Jd4", ["computer d4"]),
        ("scacchocast", "Nb1", "Nb3 ø", ["Nb3 conker", "knight b3 with the conker"]),
        ("scacchocast", "", "Kb3 øhø", ["Kb3 keep rook", "Kb3 oo keeping R"]),
    ],
)
def test_a_move_told_in_words(game, pieces, san, texts):
    here = placed(game, f"{KINGS} {pieces}")
    assert [(here.read(text).move.san, here.read(text).question) for text in texts] == [(san, None)] * len(
        texts
    )


@pytest.mark.parametrize("game", ["chess", "scacchocast"])
def test_the_word_castle_needs_a_wing_only_where_both_are_open(game):
    assert placed(game, "Ke1 Ra1 Rh1 kb8", "w Q").read("castle").move.san == "O-O-O"
    both = placed(game, "Ke1 Ra1 Rh1 kb8", "w KQ")
    assert refusal(both, "castles", Ambiguous).suggestions == ("O-O", "O-O-O")
    assert both.read("kingside castle").move.san == "O-O"


def test_a_reading_in_the_exact_case_wins():
    here = placed("chess", "Ke1 Pb3 Bf1 pc4 ke8")
    assert [here.read(text).move.origin.name for text in ("bxc4", "Bxc4", "bishop c4", "♗xc4")] == [
        "b3",
        *["f1"] * 3,
    ]
    assert set(refusal(here, "BXC4", Ambiguous).suggestions) == {"bxc4", "Bxc4"}


def test_another_case_is_read_where_it_leaves_one_meaning():
    pawn_only = placed("chess", "Ke1 Pb3 pc4 ke8")
    assert pawn_only.read("Bxc4") == pawn_only.read("bxc4")
    assert placed("chess", "Ke1 Bf1 pc4 ke8").read("bxc4").move.san == "Bxc4"
    assert refusal(pawn_only, "bishop takes c4").reason == "You have no Bishop."


def test_a_pinned_bishops_move_is_not_silently_given_to_the_pawn():
    move, question = placed("chess", "Ke1 Pb3 Be2 pc4 re7 ke8").read("Bxc4")
    assert move.san == "bxc4"
    assert "Bishop on e2 is pinned" in question


def test_a_bare_square_is_not_silently_a_capture():
    move, question = play(position("chess"), "e4 d5").read("d5")
    assert (move.san, question) == ("exd5", "That is a capture. Take the Pawn on d5 with your Pawn on e4?")


def test_an_ambiguous_move_gets_the_choices():
    asked = refusal(placed("chess", "Ke1 Nc3 Ng1 ke8"), "Ne2", Ambiguous)
    assert asked.reason == "That could be the Knight on g1 or the Knight on c3: say which."
    assert asked.suggestions == ("Nge2", "Nce2")
    assert refusal(placed("chess", "Ke1 Pb7 kh5"), "b8", Ambiguous).suggestions == (
        "b8=Q",
        "b8=R",
        "b8=B",
        "b8=N",
    )


def test_a_pinned_piece_makes_no_ambiguity():
    assert placed("chess", "Ke1 Nc3 Ng1 ba5 ke8").read("Ne2").move.san == "Ne2"


@pytest.mark.parametrize(
    ("game", "pieces", "text", "reason"),
    [
        ("chess", "Bc1 Pd2", "Be3", "The Bishop on c1 is blocked by your Pawn on d2."),
        ("chess", "Nb1 Pd2", "Nd2", "The Knight on b1 cannot take your own Pawn on d2."),
        ("chess", "Rb1", "Rc2", "The Rook on b1 cannot reach c2: it moves along ranks and files."),
        ("chess", "Rb1 Rd1", "Rc2", "None of your Rooks can reach c2"),
        ("chess", "Rb1", "Qc2", "You have no Queen."),
        ("chess", "Rb1", "Rcc2", "You have no Rook on the c-file."),
        ("chess", "Rb1", "c1c2", "There is no piece on c1."),
        ("chess", "Rb1", "Nb1c3", "The piece on b1 is a Rook, not a Knight."),
        ("chess", "pe7", "e7e5", "The Pawn on e7 is Black's, and it is White's move."),
        ("chess", "Rb1", "Rb9", "There is no square b9: the board runs from a1 to h8."),
        ("chess", "Pe2", "e5", "The Pawn on e2 can advance at most 2 squares."),
        ("chess", "Pe3", "e5", "has left its starting rank"),
        ("chess", "Pe2 ne3", "e4", "The Pawn on e2 is blocked by the Knight on e3."),
        ("chess", "Pe2", "exd3", "nothing to take on d3"),
        ("chess", "Pe2", "e2*e4", "A Pawn does not shoot."),
        ("chess", "Pe2", "*e4", "A Pawn does not shoot."),
        ("chess", "Pe2", "e4 now", "can go there, but “now” after the square means nothing"),
        ("chess", "", "Ktb2", "There is no t-file"),
        ("super", "Df2", "f4", "That is a move of your Deacon on f2, so it begins with D."),
        ("scacchocast", "Pe2", "e4 ø", "A Pawn has no conker move."),
        ("armies", "Wb1", "Nc3", "You have no Knight. Yours are K King and W Waffle."),
        ("chess", "Pe2", "e2e3e4", "A move of a Pawn goes to one square."),
        ("chess", "Pe2", "exh3", "The Pawn on e2 cannot reach h3"),
        ("chess", "Pe2", "d4", "You have no Pawn on the d-file."),
        ("chess", "Pe2", "e4=Q", "A Pawn promotes only on the last rank."),
        ("chess", "Pe7", "e8=K", "A Pawn promotes to Queen (Q), Rook (R), Bishop (B) or Knight (N)."),
        ("chess", "rb8", "Kb1", "Your King would be in check on b1 from the Rook on b8."),
        ("chess", "Na4 ra8", "Nc5", "The Knight on a4 is pinned"),
        ("super", "Pc2 aa5", "c3", "That leaves your King in check from the Archer on a5."),
        ("super", "C(N)g4", "Ch5", "The Cyclops on g4 faces N, so it cannot reach h5"),
        ("super", "C(N)g4 Pg5", "Cg5", "may pass over your Pawn on g5, but not land on it"),
        ("super", "C(N)g4", "Cg5(X)", "A Cyclops faces N, NE, E, SE, S, SW, W or NW."),
        ("super", "Ac3", "Axc7", "there is no enemy piece there"),
        ("super", "Ac3 pc6", "A*c6", "a shot goes exactly four squares"),
        ("super", "Dc2 Nc3 pc4", "Dc4", "The Deacon on c2 is blocked by the Pawn on c4."),
        ("scacchocast", "Rd4 Pe5", "Rf6 ø", "The Rook on d4 is blocked by your Pawn on e5."),
        ("scacchocast", "Nd4", "Nd6 øø", "That move spends the Knight's conker, so it is marked ø."),
        ("scacchocast", "Nd4", "Ne6 ø", "an ordinary move of the Knight on d4"),
        ("scacchocast", "", "Kb3 øaø", "øhø, øgø or øfø"),
        ("europan", "Cd1 Pe4", "Ce4", "The Archer on d1 leaps only to an empty square"),
        ("europan", "Cd1 pf9", "Ce4*f9", "From e4 the Archer cannot shoot f9"),
        ("europan", "Cd1", "Ce4*f7", "There is no enemy piece on f7 to shoot."),
        ("europan", "Cd1 Pe4 pf7", "Cxf7", "has no empty square to leap to"),
        ("europan", "Zc3 Pb4 pd4", "Zc5", "is blocked by"),
        ("europan", "Pe2", "e8", "at most 5 squares"),
    ],
)
def test_an_illegal_move_gets_the_reason(game, pieces, text, reason):
    assert reason in refusal(placed(game, f"{KINGS} {pieces}"), text).reason


@pytest.mark.parametrize(
    ("held", "text", "reason"),
    [
        ("NB", "Rf6 ø", "You have spent the Rook's conker"),
        ("N", "Kb3", "The King's leap costs 2 conkers, and you have only the Knight's conker left."),
        ("-", "Qd5 øøø", "The Queen's leap costs 3 conkers, and you have none left."),
    ],
)
def test_a_spent_conker_is_named(held, text, reason):
    assert reason in refusal(placed("scacchocast", f"{KINGS} Rd4 Qc2", f"w - - 0 1 {held}"), text).reason


@pytest.mark.parametrize(
    ("pieces", "rights", "reason"),
    [
        ("", "-", "You no longer have the right to O-O"),
        ("Bf1", "K", "You cannot castle with your Bishop on f1 in the way."),
        ("re5", "K", "You cannot castle while in check from the Rook on e5."),
        (
            "rf5",
            "K",
            "You cannot castle through check: your King would cross f1, attacked by the Rook on f5.",
        ),
        ("rg5", "K", "You cannot castle into check: your King would be attacked on g1 by the Rook on g5."),
    ],
)
@pytest.mark.parametrize("text", ["O-O", "Kg1"])
def test_castling_reasons(pieces, rights, reason, text):
    assert reason in refusal(placed("chess", f"Ke1 Rh1 ka8 {pieces}", f"w {rights}"), text).reason


def test_the_nearest_legal_moves_are_suggested():
    assert refusal(position("chess"), "Nf4").suggestions[:2] == ("Nf3", "Nh3")
    assert refusal(position("chess"), "N@f3", Unreadable).suggestions[:2] == ("Nf3", "f3")
    assert refusal(position("chess"), "e5").suggestions[0] == "e4"
    assert refusal(play(position("super"), "a3"), "e7").suggestions[0] == "De7"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("hello", "“hello” is not a move. Write moves as"),
        ("  ", "Name a move."),
        ("e4 e5 Nf3", "is not a move"),
        ("horse to f3", "Chess has no piece “horse”. Yours are K King"),
        ("Z f3", "Chess has no piece “Z”"),
        ("ok e4 is good", "is not a move"),
        ("e4" * 500_000, "too long to be a move"),
    ],
    ids=lambda text: text[:12],
)
def test_what_is_no_move_at_all(text, reason):
    assert reason in refusal(position("chess"), text, Unreadable).reason


def test_no_move_follows_mate():
    assert "checkmate" in refusal(play(position("chess"), "f3 e5 g4 Qh4"), "Kf2").reason


def test_move_takes_exact_coordinates_only():
    with pytest.raises(Illegal) as refused:
        position("chess").move("Nf3")
    assert refused.value.suggestions == ("g1f3",)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Nf3", "Knight g1–f3"),
        ("bxc4", "Pawn b3–c4 takes a Pawn"),
        ("exd6", "Pawn e5–d6 takes a Pawn en passant"),
        ("b8=N", "Pawn b7–b8 promotes to Knight"),
        ("O-O-O", "King e1–c1 castles with Rook a1–d1"),
    ],
)
def test_moves_in_words(text, words):
    assert placed("chess", BUSY, "w KQ d6").read(text).move.words == words
