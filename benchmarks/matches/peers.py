"""Other programs as players: Stockfish, Fairy-Max, and the interpreted search of an earlier release."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from subprocess import PIPE, Popen

import chess
import chess.engine

from benchmarks.matches.games import Misunderstood, Situation
from engine.scores import MATE
from rules import Position, RulesError

RELEASE = "caa298c"
"""The last release whose search was interpreted."""
ROOT = Path(__file__).resolve().parents[2]
ARMY_NAMES = {"fide": "FIDE", "clobberers": "Clobberers", "nutty": "Nutters", "rookies": "Rookies"}
"""Fairy-Max plays every pair of different armies."""


def program(name: str) -> str:
    path = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
    if path is None:
        raise SystemExit(f"{name} is not on the PATH. On Debian: apt-get install {name}")
    return path


class Conversation:
    """Lines to and from another process."""

    def __init__(self, process: Popen[str]) -> None:
        assert process.stdin and process.stdout
        self._to, self._from = process.stdin, process.stdout

    def say(self, *lines: str) -> None:
        print(*lines, sep="\n", file=self._to, flush=True)

    def hear(self) -> str:
        if not (line := self._from.readline()):
            raise SystemExit("The other program has ended.")
        return line


@contextmanager
def _talking_to(command: Sequence[str], folder: str | None = None) -> Iterator[Conversation]:
    with Popen(command, stdin=PIPE, stdout=PIPE, text=True, cwd=folder) as process:
        try:
            yield Conversation(process)
        finally:
            process.kill()


@dataclass(frozen=True)
class Stockfish:
    process: chess.engine.SimpleEngine
    elo: int
    seconds: float

    @property
    def name(self) -> str:
        return f"{self.process.id['name']} at `UCI_Elo` {self.elo}"

    def play(self, now: Situation) -> tuple[str, int]:
        assert now.start
        board = chess.Board(now.start.fen)
        for move in now.moves:
            board.push_uci(move)
        limit, options = (
            chess.engine.Limit(time=self.seconds),
            {"UCI_LimitStrength": True, "UCI_Elo": self.elo},
        )
        played = self.process.play(board, limit, game=now.seed, info=chess.engine.INFO_SCORE, options=options)
        assert played.move
        return played.move.uci(), played.info["score"].relative.score(mate_score=MATE)


@contextmanager
def stockfish(elo: int, seconds: float) -> Iterator[Stockfish]:
    with chess.engine.SimpleEngine.popen_uci(program("stockfish")) as process:
        yield Stockfish(process, elo, seconds)


class FairyMax:
    """It speaks XBoard's protocol, has letters of its own for the pieces, and divides up a clock itself."""

    name = "Fairy-Max"

    def __init__(self, talk: Conversation, seconds: float) -> None:
        self._talk = talk
        self._clock = round(100 * 40 * seconds)
        """In hundredths of a second, for 40 moves."""
        self._known: list[str] | None = None
        self._moves: Sequence[str] | None = None
        self._letters: dict[str, str] = {}
        talk.say("xboard", "protover 2", "memory 32", "post", "easy")

    def play(self, now: Situation) -> tuple[str, int]:
        assert now.start
        if now.moves is not self._moves or self._known is None:
            self._begin(now.start)
            self._moves, self._known = now.moves, []
        news = [move[:4] + self._letters.get(move[4:], "") for move in now.moves[len(self._known) :]]
        self._talk.say("force", *news, "level 0 1 0", f"time {self._clock}", "go")
        score = 0
        while (words := self._talk.hear().split() or [""])[0] != "move":
            if words[0] in ("Illegal", "1-0", "0-1", "1/2-1/2", "resign"):
                raise Misunderstood
            score = int(words[1]) if words[0].isdigit() else score
        move = words[1][:4]
        if words[1][4:]:  # It always promotes to the piece that starts beside its King.
            move += now.start.diagram.pieces[
                now.start.variant.square("d" + "81"[move[3] == "8"])
            ].letter.lower()
        try:
            now.position.move(move)
        except RulesError:
            raise Misunderstood from None
        self._known = [*now.moves, move]
        return move, score

    def _begin(self, start: Position) -> None:
        pair = "-".join(ARMY_NAMES[army] for army in start.diagram.extra.split(":"))
        self._talk.say("new", f"option Variant fairy selects={pair}", "variant fairy")
        while not (line := self._talk.hear()).startswith("setup"):
            pass
        self._letters = dict(zip(start.fen.split()[0].lower(), line.split()[2].lower(), strict=True))


@contextmanager
def fairy_max(seconds: float) -> Iterator[FairyMax]:
    with _talking_to([program("fairymax")]) as talk:
        yield FairyMax(talk, seconds)


@dataclass
class Release:
    """A level of the release's computer player. Without `seconds` it has all its nodes."""

    talk: Conversation
    level: int
    seconds: float | None
    nodes: float = 0
    """Of its last search in a one-move game."""

    @property
    def name(self) -> str:
        return f"level {self.level} of {RELEASE}"

    def play(self, now: Situation) -> tuple[str, int]:
        seen = [position.fen for position in now.seen]
        self.talk.say(
            json.dumps([now.position.variant.id, now.position.fen, self.level, now.seed, seen, self.seconds])
        )
        move, score, self.nodes = json.loads(self.talk.hear())
        return move, score


@contextmanager
def release(level: int, seconds: float | None = None) -> Iterator[Release]:
    """Its source comes from this repository's history."""
    archive = subprocess.run(
        ["git", "archive", RELEASE, "engine", "rules"], cwd=ROOT, stdout=PIPE, check=False
    )
    if archive.returncode:
        raise SystemExit(f"This needs a clone whose history holds the commit {RELEASE}.")
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
        driver = Path(__file__).with_name("release_driver.txt").read_text(encoding="utf-8")
        with _talking_to([sys.executable, "-S", "-c", driver], folder) as talk:
            yield Release(talk, level, seconds)
