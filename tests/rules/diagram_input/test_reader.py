import random

import chess
import pytest
from hypothesis import strategies as st

from rules import VARIANTS, Ambiguous, Color, RulesError, find_variant
from rules.diagram_input import MAX_DIAGRAM_TEXT, read_diagram
from tests.support.records import random_game
from tests.support.rules import for_examples, sizes

BOARD = "r3k3/8/8/8/2B5/8/PP6/4K3"
ROWS = ["r...k...", "........", "........", "........", "..B.....", "........", "PP......", "....K..."]
SPACED = [" ".join(row) for row in ROWS]
NUMBERED = [f"{8 - index} {row}" for index, row in enumerate(SPACED)]
FROM_BLACK = [f"{rank} {row[::-1]}" for rank, row in enumerate(reversed(SPACED), 1)]
RULE = "  +---+---+---+---+---+---+---+---+"
BOXED = [f"| {' | '.join(row.replace('.', ' '))} | {8 - index}\n{RULE}" for index, row in enumerate(ROWS)]


@pytest.mark.parametrize(
    "text",
    [
        BOARD,
        f"{BOARD} w – – 0 1",
        f"Look at `{BOARD} w - - 0 1`, it is 2 moves from mate",
        f'[FEN "{BOARD} w - - 0 1"]',
        f"what now?\n```\n{BOARD}\n```\nb or c?",
        "White: Ke1, Bc4, Pa2, Pb2; Black: Ke8, Ra8",
        "white: ke1 bc4 a2 b2\nblack: ke8 ra8",
        "W: Ke1, Bc4, Pa2–b2 / B: Ke8, Ra8.",
        "White Ke1, Bc4, a2-b2, Black Ke8 and Ra8",
        "Black: King on e8, Rook a8. White: king e1; bishop c4; pawns a2, b2",
        "Can White win? White: Ke1, Bc4, Pa2-b2; Black: Ke8, Ra8. I thought about Bd5 here.",
        "White: Ke1, Bc4, Pa2-b2; Black: Ke8, Ra8 who is better",
        "Ke1, Bc4, Pa2, Pb2, ke8, ra8",
        "♔e1 ♗c4 ♙a2 ♙b2 ♚e8 ♜a8",
        "\n".join(ROWS),
        " ".join(ROWS),
        " ".join(SPACED),
        "\r\n\r\n".join(SPACED),
        "\n".join(ROWS).replace("...", "…"),
        "\n".join(ROWS).replace(".", "-"),
        "Position\nhelpmate?\n```text\n" + "\n".join(ROWS) + "\n```\nthanks",
        "position\n" + "\n".join(ROWS),
        "\n".join([*NUMBERED, "  a b c d e f g h"]),
        " ".join([*NUMBERED, "  a b c d e f g h"]),
        "\n".join(["  A B C D E F G H", *NUMBERED]).replace(" ", "\xa0"),
        "\n".join([*FROM_BLACK, "  h g f e d c b a"]),
        "\n".join(FROM_BLACK),
        "\n".join([RULE, *BOXED, "    a   b   c   d   e   f   g   h"]),
        str(chess.BaseBoard(BOARD)),
        chess.BaseBoard(BOARD).unicode(),
        chess.BaseBoard(BOARD).unicode(borders=True),
    ],
)
def test_ways_of_writing_one_position(text):
    diagram = read_diagram(text)
    assert (diagram.variant.id, diagram.fen) == ("chess", f"{BOARD} w - - 0 1")


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)
@pytest.mark.parametrize("plies", sizes(20, 60))
def test_our_own_texts_read_back(variant, plies):
    start, moves = random_game(variant, random.Random(4), plies)
    for diagram in (start.diagram, *(move.after.diagram for move in moves[9::10])):
        assert read_diagram(f"Try {diagram.fen} please", variant) == diagram
        for text in (diagram.text(), " ".join(diagram.text().split())):
            read = read_diagram(text, variant)
            assert (read.pieces, read.tokens) == (diagram.pieces, diagram.tokens)
        described = read_diagram(diagram.describe(), variant)
        assert (described.pieces, described.tokens) == (diagram.pieces, diagram.tokens)
        assert described.turn is diagram.turn


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)
def test_each_start_is_recognised(variant):
    start = variant.position().diagram
    assert read_diagram(start.fen) == start
    assert read_diagram(start.text()).variant is variant


def test_piece_lists_name_their_game():
    europan = read_diagram("White: Kh1, Gd4, Pa2-n2; Black: Kh14")
    assert europan.fen == f"7k6/{'14/' * 9}3G10/14/{'P' * 14}/7K6 w - - 0 1"
    assert read_diagram("Cg4(NW)").fen == "10/10/10/10/10/10/6C(NW)3/10/10/10 w - - 0 1"
    assert read_diagram("Black: cyclops g4 (nw)").fen == read_diagram("c(NW)g4").fen


def test_several_games_fit():
    with pytest.raises(Ambiguous) as caught:
        read_diagram("White: Kh1; Black: Kh14")
    assert caught.value.suggestions == ("europan", "combination")


def test_a_figurine_is_the_piece_that_looks_like_it():
    assert [
        piece.letter for piece in read_diagram("♗a1 ♖b1", find_variant("combination")).pieces.values()
    ] == ["A", "S"]


@pytest.mark.parametrize(
    ("tokens", "field"), [("n, R b", "Rnb"), ("none", "-"), ("–", "-"), ("All", "RNBrnb")]
)
def test_conkers_make_it_scacchocast(tokens, field):
    assert read_diagram(BOARD, tokens=tokens).fen == f"{BOARD} w - - 0 1 {field}"


def test_the_last_field_may_be_given_in_words():
    assert read_diagram("White: Ke1; Black: Ke8; Conkers: Rb").fen.endswith(" Rb")
    assert read_diagram("White: Ra1, Db1; Armies: fide:clobberers").fen.endswith(" fide:clobberers")


def test_mixed_armies_can_be_drawn_without_naming_them():
    assert len(read_diagram("White: Ra1, Wb1").pieces) == 2


def test_whose_turn():
    assert read_diagram("White: Ke1; Black: Ke8. Black to move").turn is Color.BLACK
    assert read_diagram(f"{BOARD} Black to play").turn is Color.BLACK
    passed = "4k3/8/8/8/4P3/8/8/4K3 b - e3 0 1"
    assert read_diagram(passed, turn=Color.BLACK).fen == passed
    assert read_diagram(passed, turn=Color.WHITE).fen.endswith("w - - 0 1")


@pytest.mark.parametrize(
    ("text", "variant", "reason"),
    [
        ("hello there", None, "No position was found"),
        ("White: Ke1, Qd, Ra1", None, "“Qd” in the list"),
        ("White: Ke1, Qd", None, "“Qd” in the list"),
        ("White: Ke1, Quen d4", None, "“Quen d4” in the list"),
        ("White: Kee1; Black: Ke8", None, "“Kee1” in the list"),
        ("White: Ke1; Black: Ke1", None, "two different pieces on e1"),
        ("White: Pa2-c3", None, "not a straight line"),
        ("White: Kj1", "chess", "runs from a1 to h8"),
        ("White: Xe1", None, "no piece “X”"),
        ("White: Cg4", "super", "needs a facing"),
        ("White: Griffin d4", "chess", "Griffin"),
        ("\n".join(ROWS[1:]), None, "7 rows of 8"),
        ("\n".join([*ROWS[:3], ".......", *ROWS[4:]]), None, "Row 4 from the top"),
        ("\n".join(ROWS), "super", "8×8"),
        (f"{BOARD} w KX - 0 1", None, "castling field"),
        (f"{BOARD} x", None, "side to move"),
        ("13k/" + "14/" * 12 + "K12", None, "Rank 1 of the FEN has 13"),
        ("." * (MAX_DIAGRAM_TEXT + 1), None, "8,000 characters"),
    ],
)
def test_refusals(text, variant, reason):
    with pytest.raises(RulesError) as caught:
        read_diagram(text, variant and find_variant(variant))
    assert reason in caught.value.reason


SCRAPS = [
    *"/.,;:-()|\n ♔↗ßİ²",
    "White:",
    "Black",
    "Ke1",
    "a2-h2",
    "C(N)",
    "8",
    "8/8/8/",
    "o o o\n",
    "Rooks",
    *ROWS,
]


@pytest.mark.parametrize("examples", sizes(60, 300))
def test_arbitrary_text_gives_a_diagram_or_a_refusal(examples):
    @for_examples(
        examples,
        st.lists(st.sampled_from(SCRAPS) | st.text(max_size=3), max_size=20),
        st.none() | st.text(max_size=3),
    )
    def check(scraps, tokens):
        try:
            diagram = read_diagram("".join(scraps), tokens=tokens)
        except RulesError as error:
            assert error.reason
        else:
            assert diagram.variant.diagram(diagram.fen) == diagram
