"""The two examples of docs/adding-a-variant.md, registered as it says, and played."""

import json
import os
import re
import subprocess
import sys

import pyffish
import pytest
from PIL import Image

from tests.support.paths import ROOT

pytestmark = pytest.mark.slow

DOC = (ROOT / "docs/adding-a-variant.md").read_text("utf-8")
FILES = ("exiles.py", "los_alamos.py", "try_them.py")


@pytest.fixture(scope="module")
def oddboard(tmp_path_factory):
    """Saves the doc's three files, and runs the last, which is the command line with both examples added."""
    folder = tmp_path_factory.mktemp("examples")
    for name, code in zip(FILES, re.findall(r"```python\n(.*?)```", DOC, re.S), strict=True):
        (folder / name).write_text(code, "utf-8")

    def run(*arguments, lines=()):
        done = subprocess.run(
            [sys.executable, FILES[-1], *arguments],
            input="\n".join(lines),
            cwd=folder,
            env={**os.environ, "PYTHONPATH": str(ROOT)},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def chat(oddboard, folder, *lines):
    """The last message that answers each line."""
    output = oddboard("chat", "--json", "--db", folder / "chat.db", "--out", folder, lines=lines)
    return list({message["line"]: message for message in map(json.loads, output.splitlines())}.values())


def peer_perft(moves, depth):
    legal = pyffish.legal_moves("losalamos", pyffish.start_fen("losalamos"), moves)
    return len(legal) if depth == 1 else sum(peer_perft([*moves, move], depth - 1) for move in legal)


def test_the_new_game_counts_as_fairy_stockfish_does(oddboard):
    assert int(oddboard("perft", "alamos", "3").split()[-1]) == peer_perft([], 3)


def test_the_new_game_is_taught_refereed_and_drawn(oddboard, tmp_path):
    moves = ("d4", "O-O", "Ned3")
    page, _, long_step, castling, played = chat(
        oddboard,
        tmp_path,
        "ann: /rules alamos knight",
        "ann: /play alamos solo",
        *(f"ann: /move {m}" for m in moves),
    )
    assert "The Knight leaps two squares one way" in page["text"]
    assert not long_step["ok"] and "can advance at most 1 square." in long_step["text"]
    assert not castling["ok"] and "is not a move" in castling["text"]
    assert played["game"]["fen"] == "rnqknr/pppppp/6/3N2/PPPPPP/RNQK1R b - - 1 1"
    with Image.open(played["files"][0]) as picture:
        assert picture.format == "PNG"


def test_the_new_army_is_drafted_taught_and_played(oddboard, tmp_path):
    page, _, offer, _, _, refused, played = chat(
        oddboard,
        tmp_path,
        "ann: /rules armies turret",
        "ann: /play armies solo setup=choose",
        *(f"ann: /setup {answer}" for answer in ("them", "exiles", "nutty")),
        "ann: /move Jb3",
        "ann: /move supercomputer c4",
    )
    assert "The Turret goes two squares at most" in page["text"]
    assert "Europan Exiles" in offer["text"]
    assert not refused["ok"] and "leaps (3,0), (2,2) or (3,1)" in refused["text"]
    assert played["game"]["fen"] == "gihokhig/pppppppp/8/8/2J5/8/PPPPPPPP/T1ZUKZJT b KQkq - 1 1 exiles:nutty"


@pytest.mark.parametrize(
    ("game", "fen", "mate"),
    [("alamos", "k5/6/1K4/6/6/5R w", "f1f6"), ("armies", "7k/6pp/8/8/8/8/2U5/K7 w", "c2b7")],
)
def test_the_computer_plays_them(oddboard, game, fen, mate):
    assert oddboard("best", game, "--fen", fen, "--level", "5").split()[-1] == mate


def test_counting_moves_loads_no_teaching_text():
    code = "import sys, bot.cli; bot.cli.main(['perft', 'chess', '1']); print(*sys.modules)"
    count, *modules = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert (count, [name for name in modules if name.startswith("rules") and "guide" in name]) == ("20", [])
