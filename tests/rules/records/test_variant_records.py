"""What each game adds to the reading of records."""

import re

import pytest

from rules import find_variant
from tests.support.records import FINAL, game, refusal, sans

PRINTED_HEADING = """Correspondence championship
White: H. Schmidt; Black: H. Hellmund
White: C(NE); Black: C(SE)
White: Dd2, Df2; Black: Dd9, De9
"""


@pytest.mark.parametrize("line_break", ["\n", "\r\n\r\n", " "])
def test_the_final_in_the_printed_style(line_break):
    original = game(FINAL.read_text())
    moves = re.sub(r"\s+(\d+)\. ", r", \1.", FINAL.read_text().split("\n\n")[1]).replace("1-0", "Resigns")
    moves = moves.replace("7.Df5 Dxf5", "7.Df5 (bold; perhaps too bold) 7....Dxf5")
    record = game((PRINTED_HEADING + moves).replace("\n", line_break))
    assert (record.end, record.result, record.ending) == (original.end, "1-0", "resignation")
    assert (record.tags["White"], record.tags["Black"]) == ("H. Schmidt", "H. Hellmund")


def test_a_printed_set_up():
    record = game("White: C(N), Da2, Dj2\nBlack: Db9 and Dc9\nBlack: c(w)\n1. Da4", "super")
    assert record.start.fen.startswith(
        "rnbc(W)kqabnr/pddppppppp/10/10/10/10/10/10/DPPPPPPPPD/RNBC(N)KQABNR w"
    )


@pytest.mark.parametrize(
    ("text", "variant", "reason"),
    [
        ("White: Dd9, Df9\n*", "super", "start on rank 2"),
        ("White: Dd2\n*", "super", "Game 1"),
        ("White: C(NE)\n*", "europan", "for Super Chess"),
        ("1. Df4 De7", None, "name the variant"),
    ],
)
def test_a_faulty_set_up(text, variant, reason):
    assert reason in refusal(text, variant).reason


@pytest.mark.parametrize("sweep", ["Cxc8xc9(W)", "Cxc8,c9(W)", "Cxc8, c9(W)", "Cc9 (W)", "Cc9( W )"])
def test_a_sweep(sweep):
    record = game(f"1. {sweep}, Kj9", "super", "9k/2p7/2p7/2C(N)7/10/10/10/10/10/K9 w")
    assert [move.coordinates for move in record.moves] == ["c7c9(W)", "j10j9"]


@pytest.mark.parametrize("text", ["1. Cg4↑ Cg7→ 2. Nc3↑", "1. Cg4 ↑ Cg7 → 2. Nc3 ↑"])
def test_an_arrow_after_a_cyclops_move_is_its_facing(text):
    assert sans(game(text, "super")) == "Cg4(N) Cg7(E) Nc3"


@pytest.mark.parametrize("shot", ["Ce4*f7", "Ce4 *f7", "Ce4 * f7", "Ce4xf7"])
def test_a_shot_is_not_a_result(shot):
    record = game(f"1. {shot} *", "europan", "13k/14/14/14/14/14/14/5p8/14/14/14/14/14/K2C10 w")
    assert sans(record) == "Ce4*f7"


@pytest.mark.parametrize("mark", ["ø", " ø", " Ø", " o", " 0", "∅", "\xa0ø!", ""])
def test_a_conker_mark(mark):
    record = game(f"1. Nb3{mark} e5 2. e4 0-1", "scacchocast")
    assert (sans(record), record.result) == ("Nb3 ø e5 e4", "0-1")


LEAPS = "1. Kf3 øø Kf6 {} 2. a3 a6 "


@pytest.mark.parametrize(
    ("rest", "leap"),
    [("3. Ng3 ø", "øgø"), ("3. a4 a5 4. Ra3 b6 5. Rc5 ø", "øhø"), ("3. e3 b6 4. Bd3 h6 5. Bd5", "øfø")],
)
def test_a_later_conker_move_decides_which_was_kept(rest, leap):
    record = game(LEAPS.format("øaø") + rest, "scacchocast")
    assert (record.moves[0].san, record.notes) == (f"Kf3 {leap}", ())


def test_if_no_later_move_decides_the_knights_conker_is_assumed_with_a_note():
    record = game(LEAPS.format("00") + "3. e3 e6 4. Be2 Be7 5. h3 Bc5 6. h4 Be5 ø", "scacchocast")
    assert [move.san for move in record.moves[:2]] == ["Kf3 øgø", "Kf6 øcø"]
    (note,) = record.notes
    assert "Move 1" in note
    assert "White" in note
    assert "Knight's" in note


@pytest.mark.parametrize("close", ["1-0\n", "\n\n"])
@pytest.mark.parametrize("note", ["With 1. Kf3 White kept the Rook's conker.", "White: kept the Rook's."])
def test_a_closing_note_in_prose_is_no_game(close, note):
    assert len(game(f"1. Kf3 øø e5 {close}{note}", "scacchocast").moves) == 2


def test_a_later_fault_is_blamed_on_its_own_move():
    assert (
        "move 5 for White, Qh8"
        in refusal("1. Kf3 øø a6 2. e3 a5 3. Bd3 a4 4. Bd5 ø h6 5. Qh8", "scacchocast").reason
    )


@pytest.mark.parametrize(
    "text",
    [
        "1. e3,e4,Ne3 e12,e11 2. f3",
        "1. e3, e4, Ne3 e12, e11, 2. f3",
        "1. e3 , e4,\nNe3 {three} e12 ,e11 2. f3, *",
        "e4, Ne3 e11 f3",
    ],
)
def test_combination_turns(text):
    assert [m.coordinates for m in game(text, "combination").moves] == [
        "e2e3,e3e4,d1e3",
        "e13e12,e12e11",
        "f2f3",
    ]


def test_armies_and_arrangements_above_the_moves():
    assert game("White: nutty; Black: rookies\n*", "armies").start.fen.endswith("nutty:rookies")
    assert game("White: Ann; Black: Bo\n*", "armies").start == find_variant("armies").position()
    assert "/SDEBANCKNABEDS w" in game("White: SDEBAN; Black: EBANSD\n*", "combination").start.fen


def pychess(white, black, moves, site="https://www.pychess.org/abcd1234"):
    """A record laid out as the site's server writes it: the FEN has no field for the armies."""
    return (
        f'[Event "Casual game"]\n[Site "{site}"]\n[Round "-"]\n[Result "*"]\n[WhiteElo "1500?"]\n'
        f'[Variant "Cwda"]\n[FEN "{black}/pppppppp/8/8/8/8/PPPPPPPP/{white} w KQkq - 0 1"]\n'
        f'[SetUp "1"]\n\n{moves} *\n'
    )


def test_a_pychess_record():
    record = game(pychess("GIHOKHIG", "smfekfms", "1. Oc3 Ec6 2. Ia3 Mb6"))
    assert record.end.fen == "s1f1kfms/pppppppp/1me5/8/8/I1O5/PPPPPPPP/G1H1KHIG w KQkq - 4 3 nutty:rookies"


LONG_CASTLING = "1. d4 Wd6 2. Nc3 Ce6 3. Bf4 Ac6 4. Qd2 O-O-O 5. O-O-O"


def test_pychess_castles_further_against_the_clobberers():
    record = game(pychess("RNBQKBNR", "dwackawd", f"{LONG_CASTLING} h6 6. Ka1"))
    assert record.end.fen.startswith("1kd2awd/ppppppp1/2awc2p/8/3P1B2/2N5/PPPQPPPP/K1R2BNR b")
    assert "castles to b1, as pychess.org plays it" in record.notes[0]
    assert record.moves[8].coordinates == "e1b1"


def test_other_records_castle_by_our_rules():
    record = game(pychess("RNBQKBNR", "dwackawd", LONG_CASTLING, site="?"))
    assert (record.moves[-1].coordinates, record.notes) == ("e1c1", ())


def test_the_engines_names_for_pairings():
    assert game('[Variant "cwda-clobberers-knights"]\n*').start.fen.endswith("clobberers:nutty")
    assert game('[Variant "Cwda-rookies"]\n*').start.fen.endswith("rookies:rookies")
