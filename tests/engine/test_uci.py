"""`oddboard uci`, through python-chess's client for orthodox chess, and line by line for the other games."""

import subprocess
import sys

import chess
import chess.engine
import pytest

from engine.uci.limits import read_limits
from engine.uci.session import serve
from rules import Color
from tests.support.engine import GAMES, is_mate
from tests.support.paths import ROOT
from tests.support.rules import arranged, position

COMMAND = [sys.executable, "-m", "bot", "uci"]
MATE_IN_TWO = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"


@pytest.fixture(scope="module")
def client():
    with chess.engine.SimpleEngine.popen_uci(COMMAND, cwd=ROOT, timeout=120) as engine:
        engine.ping()
        yield engine


def converse(*lines):
    said = []
    serve(lines, said.append, "1")
    return said


def fields(info):
    """The named values of an `info` line, and its moves."""
    words, _, moves = info.removeprefix("info ").replace("score ", "").partition(" pv ")
    return dict(zip(words.split()[::2], map(int, words.split()[1::2]), strict=True)), moves.split()


@pytest.mark.slow
class TestThroughPythonChess:
    def test_it_introduces_itself(self, client):
        assert client.id["name"].startswith("Oddboard ")
        assert client.options["UCI_Variant"].var == GAMES
        assert client.options["MultiPV"].default == 1

    @pytest.mark.parametrize(
        "limit",
        [
            {"time": 0.05},
            {"nodes": 5000},
            {"depth": 5},
            {"white_clock": 2, "black_clock": 2, "black_inc": 0.1},
        ],
        ids=str,
    )
    def test_it_plays_under_each_kind_of_limit(self, client, limit):
        board = chess.Board()
        for _ in range(6):
            board.push(client.play(board, chess.engine.Limit(**limit)).move)
        assert board.is_valid() and board.ply() == 6

    def test_it_gives_several_lines_the_best_first(self, client):
        lines = client.analyse(chess.Board(), chess.engine.Limit(depth=7), multipv=3)
        scores = [line["score"].white() for line in lines]
        assert scores == sorted(scores, reverse=True) and len({line["pv"][0] for line in lines}) == 3
        assert all(
            line["depth"] == 7 and line["nodes"] and line["nps"] and len(line["pv"]) > 3 for line in lines
        )

    def test_it_counts_a_mate_in_moves_for_either_side(self, client):
        board = chess.Board(MATE_IN_TWO)
        found = client.analyse(board, chess.engine.Limit(depth=10))
        assert found["score"].relative == chess.engine.Mate(2)
        board.push(found["pv"][0])
        assert client.analyse(board, chess.engine.Limit(depth=10))["score"].relative == chess.engine.Mate(-1)

    def test_an_infinite_search_reports_as_it_goes_and_stops_when_told(self, client):
        with client.analysis(chess.Board()) as analysis:
            assert next(info for info in analysis if info.get("depth") == 6)["pv"]
            analysis.stop()
            assert analysis.wait().move in chess.Board().legal_moves

    def test_it_knows_the_moves_that_led_to_the_position(self, client):
        board = chess.Board("3q2k1/6p1/8/8/8/1N5P/6PK/8 b - - 0 1")
        for move in ("Kf8", "Na1", "Kg8"):
            board.push_san(move)
        found = client.analyse(board, chess.engine.Limit(depth=5))
        assert (board.san(found["pv"][0]), found["score"].relative.score()) == ("Nb3", 0)

    def test_it_has_no_move_when_mated(self, client):
        assert (
            client.play(chess.Board("k7/1Q6/2K5/8/8/8/8/8 b - - 0 1"), chess.engine.Limit(depth=1)).move
            is None
        )


@pytest.mark.slow
def test_input_from_a_file_saved_on_windows_is_answered_to_its_end():
    script = "\ufeffuci\r\n\r\n  position   startpos moves e2e4\r\ngo depth 3\r\n".encode()
    done = subprocess.run(COMMAND, input=script, capture_output=True, cwd=ROOT, check=True)
    lines = done.stdout.decode().splitlines()
    assert "uciok" in lines and lines[-1].startswith("bestmove ") and not done.stderr


@pytest.mark.parametrize("game", GAMES)
def test_every_line_is_legal_in_every_game(game):
    first = converse(f"setoption name UCI_Variant value {game}", "go depth 1")[-1].split()[1]
    here = position(game).move(first).after
    *infos, best = converse(
        f"setoption name UCI_Variant value {game}",
        "setoption name MultiPV value 2",
        f"position fen {position(game).fen} moves {first}",
        "go nodes 30000",
    )
    for numbers, moves in map(fields, infos):
        assert {"depth", "multipv", "cp", "nodes", "nps"} <= numbers.keys()
        after = here
        for move in moves:
            after = after.move(move).after
    (_, top), (_, second) = map(fields, infos[-2:])
    assert best == f"bestmove {top[0]}" and here.move(top[0]).after != here.move(second[0]).after


@pytest.mark.parametrize("lines", [1, 3])
def test_a_mate_in_one_turn_leads_the_lines(lines):
    fen = arranged("combination", "Ka1 Sb12 Sd1 Se2 kn14")
    said = converse(
        "setoption name UCI_Variant value combination",
        f"setoption name MultiPV value {lines}",
        f"position fen {fen}",
        "go depth 2",
    )
    assert fields(said[-1 - lines])[0]["mate"] == 1
    assert is_mate(position("combination", fen).move(said[-1].split()[1]).after)


def test_an_infinite_search_that_has_finished_keeps_its_move_until_stop():
    said = converse("position fen 6k1/5ppp/8/8/8/8/8/R3K3 w", "go infinite", "isready", "stop")
    assert [line for line in said if not line.startswith("info")] == ["readyok", "bestmove a1a8"]


def test_a_stop_with_no_search_does_not_cut_the_next_one_short():
    assert fields(converse("go infinite", "stop", "stop", "go depth 9")[-2])[0]["depth"] == 9


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("position startpos moves e2e5", "at most 2 squares"),
        ("position fen 8/8 w", "rank"),
        ("position", "Write position startpos"),
        ("setoption name UCI_Variant value shogi", "shogi"),
    ],
)
def test_after_a_refused_position_no_other_is_searched(line, reason):
    refusal, _, best = converse(line, "go depth 1")
    assert refusal.startswith("info string ") and reason in refusal and best == "bestmove (none)"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("setoption name MultiPV value 0", "from 1 to 256"),
        ("setoption name Hash value 16", "no option “Hash”"),
        ("go depth many", "whole number"),
        ("dance", "no command “dance”"),
    ],
)
def test_a_bad_line_is_explained_and_the_next_is_obeyed(line, reason):
    said = converse(line, "go depth 1")
    assert reason in said[0] and position("chess").move(said[-1].split()[1])


@pytest.mark.parametrize(
    ("words", "seconds"),
    [
        ("movetime 250", 0.25),
        ("wtime 50000 btime 1", 1.97),
        ("wtime 10000 winc 1000 movestogo 10", 1.72),
        ("wtime 400 winc 5000", 0.27),
        ("wtime -5", 0),
        ("btime 1000", None),
    ],
)
def test_a_clock_is_shared_out_and_never_overspent(words, seconds):
    assert read_limits(words.split(), Color.WHITE).seconds == seconds


def test_searches_by_time_build_on_the_last_of_the_same_game_and_no_other_does():
    def nodes(*between, limit="depth 9 movetime 100000"):
        moves = ("e2e4 e7e5", "e2e4 e7e5 g1f3 b8c6", "e2e4 e7e5 g1f3 b8c6 f3g1 c6b8 g1f3 b8c6")
        lines = [line for each in moves[:2] for line in (f"position startpos moves {each}", f"go {limit}")]
        said = converse(*lines, *between, f"position startpos moves {moves[2]}", f"go {limit}")
        return fields(said[-2])[0]["nodes"]

    assert nodes() < nodes("ucinewgame")
    assert nodes(limit="depth 9") == nodes("ucinewgame", limit="depth 9")
