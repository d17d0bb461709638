"""`moves`, `perft`, `replay`, `best`, `render` and `gif`."""

import io
import json
from pathlib import Path

import pytest
from PIL import Image

from rules import VARIANTS, find_variant
from tests.support.paths import DATA
from tests.support.picture_reader import read_board

FINAL = DATA / "games/super-final-1988.pgn"
BACK_RANK = "6k1/5ppp/8/8/8/8/8/R3K3 w"


def test_moves_as_json_give_coordinates_algebraic_and_the_position_after(oddboard):
    (line,) = oddboard("moves", "chess", "--fen", BACK_RANK, "--json").lines
    assert {"move": "a1a8", "san": "Ra8#", "fen": "R5k1/5ppp/8/8/8/8/8/4K3 b - - 1 1"} in json.loads(line)
    assert len(json.loads(line)) == len(oddboard("moves", "chess", "--fen", BACK_RANK).lines) == 15


def test_perft_ends_with_the_count_alone(oddboard):
    assert oddboard("perft", "Orthodox Chess", 3).lines == ["8902"]
    assert oddboard("perft", "chess", 0, "--divide").lines == ["1"]
    *parts, total = oddboard("perft", "chess", 2, "--divide").lines
    assert (len(parts), parts[0], total) == (20, "a2a3: 20", "400")


@pytest.mark.parametrize("command", [["moves", "super"], ["perft", "super", 1]], ids=["moves", "perft"])
def test_a_pawn_on_its_first_rank_is_refused(oddboard, command):
    run = oddboard(*command, "--fen", "10/10/4r5/8k1/10/a7P1/10/n3A3p1/10/1P2K5 w - - 0 1")
    assert (run.status, run.data) == (1, b"")
    assert "The Pawn on b1 cannot stand on the first or last rank." in run.err


def test_replay_gives_a_line_for_each_game(oddboard):
    games = '[Result "1-0"]\n\n1. f3 e5 2. g4 Qh4 1-0\n\n[Variant "europan"]\n\n*\n'
    mate, empty = map(json.loads, oddboard("replay", "--json", "-", stdin=games).lines)
    assert (mate["variant"], mate["plies"], mate["result"], mate["ending"]) == (
        "chess",
        4,
        "0-1",
        "checkmate",
    )
    start = find_variant("europan").start_fen
    assert empty == {"variant": "europan", "fen": start, "plies": 0, "result": "*", "ending": None}


def test_replay_names_an_illegal_moves_number_text_and_reason(oddboard):
    run = oddboard("replay", "--variant", "super", "-", stdin="1. Cg4(N) a8 2. Ch5")
    assert run.status == 1
    assert all(part in run.err for part in ("2", "Ch5", "faces N"))


def test_replay_names_each_faulty_game_and_reads_the_others(oddboard):
    games = '1. e4 *\n\n[Variant "Crazyhouse"]\n1. e4 *\n\n1. d4 d5 *\n\n1. Ke2 *'
    run = oddboard("replay", "--json", "-", stdin=games)
    assert (run.status, [json.loads(line)["plies"] for line in run.lines]) == (1, [1, 2])
    assert [line[:16] for line in run.err.splitlines()] == ["oddboard: Game 2", "oddboard: Game 4"]
    assert oddboard("replay", "-", stdin=games).lines[2] == "Game 3: Chess, 1 move, *"


def test_replay_counts_blacks_opening_move_as_a_move(oddboard):
    run = oddboard("replay", "--fen", BACK_RANK.replace(" w", " b"), "-", stdin="1... h6 2. Kd2")
    assert run.lines[0] == "Game 1: Chess, 2 moves, *"


@pytest.mark.parametrize(
    "command",
    [
        ["moves", "chess"],
        ["perft", "chess", 2],
        ["best", "chess", "--seed", 1],
        ["replay", "-"],
        ["render", "chess", "-o", "-"],
        ["gif", "-", "-o", "-"],
    ],
    ids=lambda command: command[0],
)
def test_every_command_takes_a_link_or_epd_for_a_fen(oddboard, command):
    forms = (f"https://lichess.org/editor/{BACK_RANK.replace(' ', '_')}", f'{BACK_RANK} - - bm Ra8#; id "t";')
    plain, *others = (oddboard(*command, "--fen", fen, stdin="Ra7") for fen in (BACK_RANK, *forms))
    assert (plain.status, others) == (0, [plain, plain])


@pytest.mark.parametrize("name", ["board", "board.PNG", "board.svg.png", "board.v2"])
def test_render_takes_any_name_that_promises_no_other_format(oddboard, name):
    assert oddboard("render", "chess", "-o", name).status == 0
    assert Path(name).read_bytes().startswith(b"\x89PNG")


def test_gif_needs_only_the_first_game_to_be_sound(oddboard):
    run = oddboard("gif", "-", "-o", "-", stdin="1. e4 *\n1. e5 *")
    assert (run.status, run.data[:3]) == (0, b"GIF")
    assert "this is the first" in run.err


def test_best_ends_with_the_move_in_coordinates(oddboard):
    assert oddboard("best", "chess", "--fen", BACK_RANK, "--level", 4).lines[-1] == "a1a8"
    assert oddboard("best", "chess", "--fen", BACK_RANK, "--seconds", 1).lines[-1] == "a1a8"


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)
def test_render_writes_the_start_of_each_game(oddboard, variant):
    assert oddboard("render", variant.id, "-o", "new folder/start.png").lines == [variant.start_fen]
    assert read_board(Path("new folder/start.png").read_bytes(), variant) == variant.position().diagram.pieces


def test_render_draws_what_the_chat_command_draws(oddboard):
    options = {
        "moves": "Cg4(NW) a8",
        "arrows": "g4e6",
        "marks": "e10",
        "title": "Two more",
        "theme": "contrast",
    }
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    words = " ".join(f'{name}="{value}"' for name, value in options.items())
    (line,) = oddboard("chat", "--json", stdin=f"/render super {words} flip=yes").lines
    drawn = oddboard("render", "super", *flags, "--flip", "-o", "-").data
    assert drawn == Path(json.loads(line)["files"][0]).read_bytes()


def test_render_draws_a_stored_game(oddboard):
    last = oddboard("chat", "--json", stdin="/play chess solo\n/move e4\n/move e5").lines[-1]
    run = oddboard(
        "render", "chess", "--game", json.loads(last)["game"]["id"], "--move", "1w", "-o", "past.png"
    )
    assert run.lines == ["rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1"]


def test_gif_has_a_frame_for_the_start_and_for_each_move(oddboard):
    plies = json.loads(oddboard("replay", "--json", FINAL).lines[0])["plies"]
    with Image.open(io.BytesIO(oddboard("gif", FINAL, "-o", "-").data)) as animation:
        assert animation.n_frames == plies + 1


@pytest.mark.parametrize(
    ("status", "arguments", "cause"),
    [
        (1, ["moves", "shogi"], "shogi"),
        (1, ["moves", "chess", "--fen", "8/8/8/8/8/8/8/8"], "King"),
        (1, ["perft", "chess", "1", "--fen", "nonsense"], "FEN"),
        (1, ["replay", "missing.pgn"], "missing.pgn"),
        (1, ["replay", "."], "directory"),
        (1, ["replay", "-"], "game"),
        (1, ["gif", "-", "-o", "x.gif"], "game"),
        (1, ["best", "chess", "--fen", "k7/8/1QK5/8/8/8/8/8 b"], "stalemate"),
        (1, ["render", "chess", "--moves", "e5", "-o", "x.png"], "e5"),
        (1, ["render", "chess", "-o", "."], "directory"),
        (1, ["render", "chess", "-o", "x.svg"], "Give -o x.png"),
        (1, ["render", "chess", "-o", "x.JPG"], "only PNG"),
        (1, ["gif", FINAL, "-o", "x.png"], "Give -o x.gif"),
        (1, ["render", "--game", "k3f9", "-o", "x.png"], "no database"),
        (1, ["run"], "DISCORD_TOKEN"),
        (2, [], "COMMAND"),
        (2, ["dance"], "invalid choice"),
        (2, ["render", "chess"], "-o"),
        (2, ["perft", "chess", "-1"], "whole number"),
        (2, ["best", "chess", "--level", "11"], "invalid choice"),
        (2, ["best", "chess", "--seconds", "nan"], "above 0"),
        (2, ["chat", "--now", "soon"], "2027-01-01T12:00Z"),
    ],
)
def test_a_refusal_goes_to_standard_error_with_its_status_and_writes_nothing(
    oddboard, status, arguments, cause
):
    run = oddboard(*arguments)
    assert (run.status, run.data, list(Path().iterdir())) == (status, b"", [])
    assert cause in run.err
