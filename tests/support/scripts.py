"""Whole games to play through a chat platform. The first player to be named takes White."""

import re
from dataclasses import dataclass

import rules
from tests.support.paths import DATA


@dataclass(frozen=True)
class Script:
    name: str
    variant: str
    setup: tuple[tuple[str, str], ...]
    """Who answers, `white` or `black`, and what. Start the game with `setup=choose` if there is any."""
    moves: tuple[str, ...]
    """As typed, White first. None needs `confirm`, and each Combination turn spends all its halves."""
    result: str
    ending: str = "checkmate"
    """With `resignation`, the loser resigns after the last move."""

    def positions(self):
        """The start, and the position after each move."""
        setup = rules.find_variant(self.variant).setup({}, [answer for _, answer in self.setup])
        positions = [setup.position or rules.find_variant(self.variant).position()]
        for move in self.moves:
            positions.append(positions[-1].read(move).move.after)
        return positions


def pairs_in(pairings):
    """From a tournament's message of pairings: each game's id, and the names of White and Black."""
    return re.findall(r"^(\w+) (\w+) – (\w+)$", pairings.text, re.MULTILINE)


def _typed_moves(file_name):
    record = (DATA / "games" / file_name).read_text(encoding="utf-8")
    words = record.split("\n\n", 1)[1].split()
    return tuple(word for word in words[:-1] if not re.fullmatch(r"\d+\.", word))


def _in_turn(*answers):
    return tuple((("white", "black")[number % 2], answer) for number, answer in enumerate(answers))


FINAL_1988 = Script(
    "the 1988 final",
    "super",
    _in_turn("NE", "SE", "d f", "d e"),
    _typed_moves("super-final-1988.pgn"),
    "1-0",
    "resignation",
)
SUPER = Script("super", "super", _in_turn("NE", "S", "d f", "a j"), ("Af3", "b8", "Ag5", "b7", "Ae6#"), "1-0")
CONKER_MATE = Script(
    "conkers of Queen, Rook, Knight and Bishop",
    "scacchocast",
    (),
    ("b4", "Qe5 øøø", "Rc3 ø", "a6", "Nb3 ø", "a5", "Ba1 ø", "Qh5", "f3", "e6", "g4", "Qh4#"),
    "0-1",
)
CONKER_KINGS = Script(
    "conkers of the Kings", "scacchocast", (), ("Kf3 øgø", "Kd6 øaø", "Nb3 ø", "e5"), "0-1", "resignation"
)
EUROPAN = Script("europan", "europan", (), ("Cj4", "m8", "Ck7*m8", "a8", "Cj9#"), "1-0")
COMBINATION = Script(
    "combination",
    "combination",
    _in_turn("SBANED", "default"),
    ("g3,g4,h3,h4", "g12,g11,h12,h11", "Ci3,Ne3,Nf5", "Ci12,a12,a11", "Cxi12,a3,a4"),
    "1-0",
    "resignation",
)
ARMIES = Script(
    "armies",
    "armies",
    (("black", "me"), ("black", "clobberers"), ("white", "rookies")),
    ("Ff4", "a6", "Fe5#"),
    "1-0",
)
CHESS = Script("chess", "chess", (), ("f3", "e5", "g4", "Qh4#"), "0-1")

CONKER_GAMES = (CONKER_MATE, CONKER_KINGS)
"""Between them they spend conkers in all five ways."""
SHORT_GAMES = (SUPER, *CONKER_GAMES, EUROPAN, COMBINATION, ARMIES, CHESS)
