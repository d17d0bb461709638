import io
import random

import chess.pgn
import pytest

from rules import VARIANTS, Ending, Outcome, Result, find_variant
from rules.records import decode, write_pgn
from tests.support.records import game, games, random_game
from tests.support.rules import sizes

CHESS = find_variant("chess")


def rewritten(record, outcome=None, tags=None, clocks=()):
    return write_pgn(record.start, record.moves, outcome, tags or {}, clocks)


def test_the_layout():
    record = game("1. Nb3 ø e5 2. e4", "scacchocast")
    outcome = Outcome(Result.WHITE_WINS, Ending.TIME)
    tags = {"TimeControl": "1/259200", "White": "Ann", "Result": "0-1"}
    assert rewritten(record, outcome, tags, [259200, 61.9, None]).split("\n") == [
        '[Event "?"]',
        '[Site "?"]',
        '[Date "????.??.??"]',
        '[Round "?"]',
        '[White "Ann"]',
        '[Black "?"]',
        '[Result "1-0"]',
        '[Variant "scacchocast"]',
        '[SetUp "1"]',
        f'[FEN "{record.start.fen}"]',
        '[Termination "time forfeit"]',
        '[Ending "time forfeit"]',
        '[TimeControl "1/259200"]',
        "",
        "1. Nb3ø {[%clk 72:00:00]} 1... e5 {[%clk 0:01:01]} 2. e4 1-0",
        "",
        "",
    ]


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)
@pytest.mark.parametrize("lengths", sizes((0, 1, 20), (0, 1, 30, 120, 120)))
def test_random_games_round_trip(variant, lengths):
    rng = random.Random(variant.id)
    played = [random_game(variant, rng, plies) for plies in lengths]
    text = "".join(
        write_pgn(start, moves, None, {}, [rng.uniform(0, 1e6) for _ in moves]) for start, moves in played
    )
    assert all(len(line) < 80 for line in text.split("\n") if not line.startswith("[FEN"))
    records = games(decode(text.encode()))
    assert [(record.start, list(record.moves)) for record in records] == played
    assert all(record.notes == () for record in records)


SHUFFLE = "Nf3 Nf6 Ng1 Ng8 " * 2
FIFTY = '[FEN "7k/8/6K1/8/8/8/8/R7 w - - 99 90"] 90. Ra2'
ENDINGS = [
    ("1. f3 e5 2. g4 Qh4", "0-1", "checkmate"),
    ('[FEN "7k/8/6K1/8/8/8/8/5Q2 w"] 1. Qf7', "1/2-1/2", "stalemate"),
    ('[FEN "7k/8/8/8/8/8/r7/KN6 w"] 1. Kxa2', "1/2-1/2", "insufficient"),
    (SHUFFLE, "1/2-1/2", "repetition"),
    (FIFTY, "1/2-1/2", "moves"),
    ("1. e4", "0-1", "resignation"),
    (SHUFFLE, "1/2-1/2", "agreement"),
    ("1. e4", "1-0", "time"),
    (FIFTY, "1/2-1/2", "time"),
    ("*", "*", "aborted"),
    ("1. e4", "1/2-1/2", "adjudication"),
    ("1. e4", "*", "adjudication"),
]


def test_every_ending_round_trips():
    assert {ending for _, _, ending in ENDINGS} == set(Ending)
    for text, result, ending in ENDINGS:
        record = game(rewritten(game(text), Outcome(Result(result), Ending(ending))))
        assert (record.result, record.ending, record.notes) == (result, ending, ())


def test_termination_has_only_the_values_of_the_standard():
    written = {
        ending: game(rewritten(game(text), Outcome(Result(result), Ending(ending)))).tags["Termination"]
        for text, result, ending in ENDINGS
    }
    unusual = {"time": "time forfeit", "aborted": "abandoned", "adjudication": "adjudication"}
    assert written == dict.fromkeys(written, "normal") | unusual
    going = game(rewritten(game("1. e4"))).tags
    assert (going["Termination"], "Ending" in going) == ("unterminated", False)


def test_records_with_the_exact_ending_in_termination_still_read():
    words = {"insufficient": "insufficient material", "moves": "move rule", "time": "time forfeit"}
    for text, result, ending in ENDINGS:
        tags = f'[Result "{result}"]\n[Termination "{words.get(ending, ending)}"]\n'
        record = game(f"{tags}{text.removesuffix('*')} {result}")
        assert (record.result, record.ending, record.notes) == (result, ending, ())


def test_a_game_that_black_begins():
    record = game("Kd7 e4", fen="4k3/8/8/8/8/8/4P3/4K3 b - - 0 40")
    assert "\n40... Kd7 41. e4 *\n" in rewritten(record)


@pytest.mark.parametrize("seed", range(5))
def test_python_chess_opens_orthodox_games(seed):
    start, moves = random_game(CHESS, random.Random(seed), 150)
    clocks = [600 - ply for ply in range(len(moves))]
    theirs = chess.pgn.read_game(io.StringIO(write_pgn(start, moves, None, {"White": '"]'}, clocks)))
    assert theirs.errors == []
    assert [move.uci() for move in theirs.mainline_moves()] == [move.coordinates for move in moves]
    assert [node.clock() for node in theirs.mainline()] == clocks
    assert list(game(str(theirs)).moves) == moves


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ('"]', '"]'),
        ("a\\", "a\\"),
        ('x\\"] [Result "0-1"]', 'x\\"] [Result "0-1"]'),
        ('x"]\n\n1. d4 *\r[Event "y', 'x"]  1. d4 * [Event "y'),
        ("{(%;\u2028\0\ud800", "{(%;   "),
        ("👩‍🚀 “Zoë”", "👩‍🚀 “Zoë”"),
    ],
)
def test_hostile_names_stay_text(name, kept):
    text = rewritten(game("1. e4"), tags={"White": name})
    record = game(decode(text.encode()))
    assert (record.tags["White"], record.result, len(record.moves)) == (kept, "*", 1)
    theirs = chess.pgn.read_game(io.StringIO(text))
    assert (theirs.headers["Result"], theirs.end().san(), theirs.errors) == ("*", "e4", [])


def test_a_tag_name_is_not_user_text():
    with pytest.raises(ValueError, match="cannot name"):
        rewritten(game("*"), tags={'A "': "x"})
