import pytest

from tests.support.records import game

SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "
MATE = "1. f3 e5 2. g4 Qh4#"


@pytest.mark.parametrize(
    ("text", "result", "ending"),
    [
        ("1. e4", "*", None),
        ("1. e4 1–0", "1-0", None),
        ("1. e4 0 - 1", "0-1", None),
        ("1. e4 ½-½", "1/2-1/2", None),
        ("1. e4 ½–½.", "1/2-1/2", None),
        ('[Result "0–1"]\n1. e4', "0-1", None),
        ("1. e4 Resigns", "1-0", "resignation"),
        ("1. e4 e5 2. Resigns.", "0-1", "resignation"),
        ("1. e4, and White resigned", "0-1", "resignation"),
        ("1. e4 Resigns 1-0", "1-0", "resignation"),
        ("1. e4\nBlack resigns\n1-0", "1-0", "resignation"),
        ("1. e4 1-0, Black resigns", "1-0", "resignation"),
        ("1. e4 1-0 (Resigns)", "1-0", "resignation"),
        ("1. e4 { White resigns. } 0-1", "0-1", "resignation"),
        ("1. e4 {White resigns} e5", "*", None),
        ("1. e4 { Black wins on time. } 0-1", "0-1", "time"),
        ("1. e4 Draw agreed", "1/2-1/2", "agreement"),
        ("1. e4 Drawn", "1/2-1/2", None),
        ('[Termination "Time forfeit"]\n1. e4 1-0', "1-0", "time"),
        ('[Termination "Normal"]\n1. e4 1-0', "1-0", None),
        ('[Termination "time won by resignation"]\n1. e4 1-0', "1-0", "resignation"),
        ('[Termination "Game drawn by timeout vs insufficient material"]\n1. e4 1/2-1/2', "1/2-1/2", "time"),
        ('[Termination "normal"]\n[ending "Resignation"]\n1. e4 1-0', "1-0", "resignation"),
        ('[Termination "time forfeit"]\n[Ending "Rook and Pawn, 12 moves"]\n1. e4 1-0', "1-0", "time"),
        ('[Termination "checkmate"]\n1. e4 1-0', "1-0", None),
        ('[Termination "agreement"]\n1. e4 1-0', "1-0", None),
        (MATE, "0-1", "checkmate"),
        (f"{MATE}0-1", "0-1", "checkmate"),
        (f"{MATE[:-1]} mate", "0-1", "checkmate"),
        (SHUFFLE * 2, "*", None),
        (SHUFFLE * 2 + "1/2-1/2", "1/2-1/2", "repetition"),
        (SHUFFLE * 4, "1/2-1/2", "repetition"),
        ('[FEN "7k/8/6K1/8/8/8/8/5Q2 w"]\n1. Qf7 1-0', "1/2-1/2", "stalemate"),
        ('[FEN "7k/8/8/8/8/8/r7/KN6 w"]\n1. Kxa2', "1/2-1/2", "insufficient"),
        ('[FEN "7k/8/6K1/8/8/8/8/R7 w - - 149 90"]\n90. Ra2', "1/2-1/2", "moves"),
        ('[FEN "7k/8/6K1/8/8/8/8/R7 w - - 149 90"]\n90. Ra8', "1-0", "checkmate"),
        ('[FEN "R6k/8/6K1/8/8/8/8/8 b"]\n*', "1-0", "checkmate"),
    ],
)
def test_result_and_ending(text, result, ending):
    record = game(text)
    assert (record.result, record.ending) == (result, ending)


def test_the_board_outranks_the_record_and_says_so():
    record = game(f'[Termination "resignation"]\n{MATE} 1-0')
    assert (record.result, record.ending) == ("0-1", "checkmate")
    assert record.notes == ("The record gives 1-0, but on the board the game ended 0-1.",)


def test_the_closing_result_outranks_the_tag_and_says_so():
    record = game('[Result "0-1"]\n1. e4 1-0')
    assert record.result == "1-0"
    assert "Result tag gives 0-1" in record.notes[0]


def test_play_past_an_automatic_draw_is_read_but_the_draw_stands():
    record = game(SHUFFLE * 4 + "e4 e5 1-0")
    assert (len(record.moves), record.result, record.ending) == (18, "1/2-1/2", "repetition")
    assert "already drawn (repetition) before White's move 9" in record.notes[0]
