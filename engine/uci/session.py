"""A conversation with a program that drives the engine. The search has a thread, so that `stop` is heard."""

import threading
import time
from collections.abc import Callable, Iterable, Sequence

from engine.cache import compiling_notice
from engine.loading import load_engine
from engine.scores import Thought, moves_to_mate
from engine.uci.limits import GoLimits, read_limits
from rules import VARIANTS, Position, RulesError, Unreadable, excerpt, find_variant

DEFAULT_VARIANT = "chess"
MOST_LINES = 256
NO_MOVE = "(none)"


def serve(lines: Iterable[str], write: Callable[[str], None], version: str) -> None:
    """Answer until `quit` or the end of the input. At the end, a search with limits is first let finish."""
    session = UciSession(write, version)
    try:
        for line in lines:
            command, *words = line.split() or [""]
            if command.lower() == "quit":
                return
            session.obey(command.lower(), words)
        session.finish()
    finally:
        session.stop()


class UciSession:
    def __init__(self, write: Callable[[str], None], version: str) -> None:
        self._write = write
        self._version = version
        self._variant = find_variant(DEFAULT_VARIANT)
        self._positions: list[Position] = [self._variant.position()]
        """Of the game, the present one last. Empty after one was refused, so that no other is searched."""
        self._searched: Position | None = None
        """What the last search began from."""
        self._lines = 1
        self._loaded = False
        self._search: threading.Thread | None = None
        self._may_answer = threading.Event()

    def obey(self, command: str, words: Sequence[str]) -> None:
        actions: dict[str, Callable[[], None]] = {
            "uci": self._introduce,
            "isready": self._get_ready,
            "setoption": lambda: self._set_option(words),
            "position": lambda: self._set_position(words),
            "go": lambda: self._go(words),
            "stop": self.stop,
            "ucinewgame": self._begin_game,
        }
        try:
            if command in actions:
                actions[command]()
            elif command not in ("", "debug"):
                raise Unreadable(
                    f"There is no command “{excerpt(command)}”. Use {', '.join(actions)} or quit."
                )
        except RulesError as refusal:
            self._inform(str(refusal))
            if command == "go":
                self._write(f"bestmove {NO_MOVE}")

    def stop(self) -> None:
        if self._search:
            from engine.player import halt, resume

            halt()
            self._may_answer.set()
            self._search.join()
            self._search = None
            resume()

    def finish(self) -> None:
        """Wait for a search with limits, and stop one without."""
        if self._search and self._may_answer.is_set():
            self._search.join()
        self.stop()

    def _inform(self, text: str) -> None:
        self._write(f"info string {' '.join(text.split())}")

    def _introduce(self) -> None:
        games = " ".join(f"var {variant.id}" for variant in VARIANTS)
        self._write(f"id name Oddboard {self._version}")
        self._write("id author the Oddboard project")
        self._write(f"option name UCI_Variant type combo default {DEFAULT_VARIANT} {games}")
        self._write(f"option name MultiPV type spin default 1 min 1 max {MOST_LINES}")
        self._write("uciok")

    def _load(self) -> None:
        if not self._loaded:
            load_engine(lambda: self._inform(compiling_notice()))
            self._loaded = True

    def _get_ready(self) -> None:
        self._load()
        if self._positions and not self._search:
            from engine.player import open_tree

            open_tree(self._positions[-1])  # Or the first search would spend its time on the tables.
        self._write("readyok")

    def _begin_game(self) -> None:
        self._searched = None

    def _set_option(self, words: Sequence[str]) -> None:
        name, _, value = " ".join(words[1:]).partition(" value ")
        if name.lower() == "uci_variant":
            self._positions = []
            self._variant = find_variant(value)
            self._positions = [self._variant.position()]
        elif name.lower() != "multipv":
            raise Unreadable(f"There is no option “{excerpt(name)}”. Set UCI_Variant or MultiPV.")
        elif value in map(str, range(1, MOST_LINES + 1)):
            self._lines = int(value)
        else:
            raise Unreadable(f"MultiPV is a number from 1 to {MOST_LINES}, not “{excerpt(value)}”.")

    def _set_position(self, words: Sequence[str]) -> None:
        self._positions = []
        split = words.index("moves") if "moves" in words else len(words)
        kind, *fen = words[:split] or [""]
        if kind not in ("startpos", "fen"):
            raise Unreadable("Write position startpos or position fen FEN, and then moves and any moves.")
        positions = [self._variant.position(" ".join(fen) if kind == "fen" else None)]
        for move in words[split + 1 :]:
            positions.append(positions[-1].move(move).after)
        self._positions = positions

    def _go(self, words: Sequence[str]) -> None:
        self.finish()
        if not self._positions:
            raise Unreadable("The last position or game was refused. Send another.")
        limits = read_limits(words, self._positions[-1].turn)
        self._load()
        self._may_answer = threading.Event()
        if not limits.infinite:
            self._may_answer.set()
        earlier = [(each.variant, each.fen) for each in self._positions[:-1]]
        last, self._searched = self._searched, self._positions[-1]
        continuing = bool(limits.seconds is not None and last and (last.variant, last.fen) in earlier)
        self._search = threading.Thread(
            target=self._think, args=(self._positions, limits, self._lines, continuing), daemon=True
        )
        self._search.start()

    def _think(self, positions: Sequence[Position], limits: GoLimits, lines: int, continuing: bool) -> None:
        from engine.levels import best_play
        from engine.player import think
        from engine.root import MOST_EFFORT
        from engine.tree import NO_LIMIT

        *seen, position = positions
        began, move = time.monotonic(), NO_MOVE
        if position.can_move():
            thought = think(
                position,
                best_play(NO_LIMIT if limits.nodes is None else limits.nodes),
                seen=seen,
                lines=lines,
                depth=MOST_EFFORT if limits.depth is None else limits.depth,
                seconds=limits.seconds,
                report=lambda thought: self._report(thought, began),
                continuing=continuing,
            )
            self._report(thought, began)
            move = thought.move
        else:
            self._write(f"info depth 0 score {'mate' if position.in_check else 'cp'} 0")
        self._may_answer.wait()
        self._write(f"bestmove {move}")

    def _report(self, thought: Thought, began: float) -> None:
        seconds = max(time.monotonic() - began, 0.001)
        effort = f"nodes {thought.nodes} nps {thought.nodes / seconds:.0f} time {1000 * seconds:.0f}"
        for number, (moves, score) in enumerate(thought.lines, 1):
            judged = f"cp {score}" if (mate := moves_to_mate(score)) is None else f"mate {mate}"
            self._write(
                f"info depth {thought.depth} multipv {number} score {judged} {effort} pv {' '.join(moves)}"
            )
