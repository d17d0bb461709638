"""Extended FEN, diagrams, and what play needs of one."""

import pytest

from rules import VARIANTS, Illegal, ReachKind, Unreadable, find_variant
from tests.support.rules import arranged, placed, position

KINGS = "4k3/8/8/8/8/8/8/4K3"


@pytest.mark.parametrize(
    ("game", "rest"),
    [("chess", "w - - 0 1"), ("scacchocast", "w - - 0 1 RNBrnb"), ("armies", "w - - 0 1 fide:fide")],
)
def test_trailing_fields_may_be_left_out(game, rest):
    fields = f"{KINGS} {rest}".split()
    for count in range(1, len(fields)):
        assert position(game, " ".join(fields[:count])).fen == f"{KINGS} {rest}"


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)
def test_a_fen_as_a_phone_pastes_it(variant):
    text = (
        variant.start_fen.replace(" ", "\u00a0 ")
        .replace("-", "–")
        .replace("/", "/\n")
        .replace("KQkq", "kqKQ")
    )
    assert variant.position(f" “{text.replace('(NE)', '(ne)')}” \n").fen == variant.start_fen


@pytest.mark.parametrize(
    ("game", "fen", "reason"),
    [
        ("chess", "hello", "is not a FEN"),
        ("chess", "8/8/8", "has 3 ranks, and Chess has 8"),
        ("chess", KINGS.replace("4K3", "4K4"), "Rank 1 of the FEN has 9 squares"),
        ("chess", KINGS.replace("4K3", "4K2?"), "“\\?” on rank 1"),
        ("chess", KINGS.replace("4K3", "4K2C"), "no piece “C”"),
        ("chess", KINGS.replace("4K3", "4K(N)3"), "The King has no facing"),
        ("super", "10/" * 9 + "C9", "The Cyclops needs a facing"),
        ("chess", f"{KINGS} x", "side to move"),
        ("chess", f"{KINGS} w KX", "castling field"),
        ("chess", f"{KINGS} w - e9", "en passant field"),
        ("chess", f"{KINGS} w - - -1", "halfmove clock"),
        ("chess", f"{KINGS} w - - 0 {'9' * 99}", "move number"),
        ("chess", f"{KINGS} w - - 0 1 RNB", "ends with the move number"),
        ("scacchocast", f"{KINGS} w - - 0 1 RQ", "conkers"),
        ("scacchocast", f"{KINGS} w - - 0 1 R n", "too many fields"),
        ("armies", f"{KINGS} w - - 0 1 fide", "White's army and then Black's"),
        pytest.param("chess", "8/" * 500_000, "too long", id="long"),
    ],
)
def test_an_unreadable_fen_names_what_fails(game, fen, reason):
    with pytest.raises(Unreadable, match=reason):
        find_variant(game).diagram(fen)


@pytest.mark.parametrize(
    ("game", "pieces", "state", "reason"),
    [
        ("chess", "Ke1", "w", "Black has no King"),
        ("chess", "Ke1 Ka1 ke8", "w", "White has 2 Kings"),
        (
            "chess",
            "Ke1 ke8 " + " ".join(f"P{f}{r}" for f in "abcdefgh" for r in "23"),
            "w",
            "White has 17 pieces",
        ),
        ("chess", "Ke1 ke8 Pa8", "w", "Pawn on a8 cannot stand"),
        ("super", "Ke1 ke8 da1", "w", "Deacon on a1 cannot stand"),
        ("chess", "Ke1 ke8 Re4", "w", "Black is in check from the Rook on e4, but it is White's move"),
        ("chess", "Ke1 ke8 Ra1", "w K", "right K needs a White Rook on h1"),
        ("super", "Ke1 ke8 Rj1", "w K", "right K needs a White Rook on a1"),
        ("chess", "Ke1 kd8 ra8", "w q", "right q needs a Black King on e8"),
        ("armies", "Ke1 ke8 Rh1", "w K - 0 1 clobberers:fide", "needs a White Bede on h1"),
        ("chess", "Ke1 ke8", "w - e6", "e6 has no Pawn"),
        ("chess", "Ke1 ke8 Pe4", "w - e3", "e3 has no Pawn"),
        ("chess", "Ke1 ke8 pe4", "w - e5", "e5 has no Pawn"),
        ("europan", "Ke1 ke14 Pa8", "b - a6", "a6 has no Pawn"),
    ],
)
def test_what_cannot_be_played_can_still_be_drawn(game, pieces, state, reason):
    with pytest.raises(Illegal, match=reason):
        placed(game, pieces, state)
    diagram = find_variant(game).diagram(arranged(game, pieces, state))
    assert len(diagram.pieces) == len(pieces.split())
    assert any(diagram.reach(square) for square in diagram.pieces)


def test_a_pawn_on_an_end_rank_too_many_pieces_and_a_foreign_piece_are_refused():
    chess, armies, super_chess = map(find_variant, ("chess", "armies", "super"))
    for variant, fen, reason in (
        (super_chess, arranged("super", "Ke1 Pa1 ke10"), "first or last rank"),
        (super_chess, arranged("super", "Ke1 Pa10 ke10"), "first or last rank"),
        (super_chess, arranged("super", "Ke1 pa1 ke10"), "first or last rank"),
        (chess, "4k3/8/8/8/8/8/8/P3K3", "first or last rank"),
        (chess, "4k3/8/8/8/8/PPPPPPPP/PPPPPPPP/4K3", "17 pieces"),
        (armies, "4k3/8/8/8/8/8/8/W3K3 w - - 0 1 fide:nutty", "belongs to the Colorbound"),
    ):
        with pytest.raises(Illegal, match=reason):
            variant.position(fen)


def test_reach_without_kings_is_not_judged_for_check():
    chess = find_variant("chess")
    diagram = chess.diagram(arranged("chess", "Na1 pb3"))
    assert diagram.checks == ()
    assert set(diagram.reach(chess.square("A1"))) == {
        (chess.square("b3"), ReachKind.CAPTURE),
        (chess.square("c2"), ReachKind.MOVE),
    }
    assert diagram.reach(chess.square("h8")) == ()


def test_a_diagram_as_text_and_in_words():
    diagram = placed("super", "Ka1 C(NE)b1 Pa2 Pb2 ad1 ke4", "b").diagram
    assert diagram.text().splitlines()[-2:] == [
        " 1  K  C↗ .  a  .  .  .  .  .  .",
        "    a  b  c  d  e  f  g  h  i  j",
    ]
    assert diagram.describe() == (
        "Super Chess, Black to move. Black is in check from the Cyclops on b1. "
        "White: King a1; Cyclops b1 facing NE; Pawns a2, b2. Black: King e4; Archer d1."
    )


def test_a_diagram_cannot_be_changed():
    with pytest.raises(TypeError):
        position("chess").diagram.pieces[0, 0] = None
