"""Teaching Chess with Different Armies."""

from rules.games.armies.roster import ARMIES
from rules.games.chess import guide as orthodox
from rules.guide.topics import Course, Ruling, Topic

_CLOBBERERS, _NUTTY, _ROOKIES = "Colorbound Clobberers", "Nutty Knights", "Remarkable Rookies"
_FORWARD = "Forward means towards your opponent."
_MOVES = {
    "D": "The Bede, or BD, slides like a Bishop, or leaps two squares along a rank or file. "
    "It stays on squares of one colour.",
    "W": "The Waffle steps one square along a rank or file, or leaps two squares diagonally.",
    "A": "The FAD steps one square diagonally, or leaps two squares in any straight line, diagonals "
    "included. It stays on squares of one colour.",
    "C": "The Cardinal slides like a Bishop or leaps like a Knight.",
    "G": "The Charging Rook, or Furlrurlbakking, slides like a Rook forwards and sideways. Backwards it only "
    f"steps one square, straight or diagonally. {_FORWARD}",
    "I": "The Fibnif steps one square diagonally, or makes a narrow Knight's leap: two ranks up or down, and "
    "one file across.",
    "H": "The Charging Knight, or Forfnibakking, leaps like a Knight, but only forwards. It also steps one "
    f"square sideways or backwards, diagonals included. {_FORWARD}",
    "O": "The Colonel, or Forfnifurlrurking, slides like a Rook forwards and sideways, leaps like a Knight "
    f"forwards, and steps one square in any direction. {_FORWARD}",
    "M": "The Woody Rook goes one or two squares along a rank or file, and can jump to the second.",
    "F": "The Half-Duck steps one square diagonally, or leaps two or three squares along a rank or file.",
    "E": "The Chancellor slides like a Rook or leaps like a Knight.",
}


def _army_piece(letter: str, others: str, quiet: str, capture: str) -> Topic:
    """A topic with the piece on d4 among `others`. It moves to `quiet`, and captures on `capture`."""
    army = next(army.name for army in ARMIES if letter in army.letters)
    examples = {f"{letter}{quiet}": f"moves to {quiet}", f"{letter}x{capture}": f"captures on {capture}"}
    text = f"{_MOVES[letter]} It belongs to the {army}."
    return Topic(letter, text, f"White: {letter}d4, {others}", examples)


ARMY_PIECES = (
    _army_piece("D", "Pd5, Pb2; Black: Pg7", quiet="d6", capture="g7"),
    _army_piece("W", "Pc5; Black: Pe5, Pf6", quiet="b6", capture="f6"),
    _army_piece("A", "Pd5, Pe5; Black: Pf6", quiet="d6", capture="f6"),
    _army_piece("C", "Pb2, Pd5; Black: Pg7", quiet="c6", capture="g7"),
    _army_piece("G", "Pb4; Black: Pd7", quiet="e3", capture="d7"),
    _army_piece("I", "Pd5; Black: Pe6", quiet="c3", capture="e6"),
    _army_piece("H", "Pd5; Black: Pf5", quiet="c3", capture="f5"),
    _army_piece("O", "Pb4; Black: Pd7, Pf5", quiet="c6", capture="d7"),
    _army_piece("M", "Pd5; Black: Pe4, Pf4", quiet="d6", capture="f4"),
    _army_piece("F", "Pd5, Pd6; Black: Pg4", quiet="d7", capture="g4"),
    _army_piece("E", "Pd2; Black: Pg4", quiet="c6", capture="g4"),
    Topic(
        "S",
        f"The Short Rook slides like a Rook, but no more than four squares. It belongs to the {_ROOKIES}.",
        "White: Sb3, Pb2; Black: Pb6, Pg3",
        {"Sf3": "goes as far as it can", "Sxb6": "captures on b6"},
    ),
)

COURSE = Course(
    summary=(
        "Ordinary chess, but each player leads a different army. Only the King and the Pawns are the same "
        "for all. From the corner inwards, the four armies are:\n\n"
        "• Fabulous FIDEs: Rook, Knight, Bishop and Queen.\n"
        f"• {_CLOBBERERS}: Bede (D), Waffle (W), FAD (A) and Cardinal (C).\n"
        f"• {_NUTTY}, quick to attack and slow to retreat: Charging Rook (G), Fibnif (I), "
        "Charging Knight (H) and Colonel (O).\n"
        f"• {_ROOKIES}: Short Rook (S), Woody Rook (M), Half-Duck (F) and Chancellor (E).\n\n"
        "Black decides who picks an army first, and the other player then picks a different one. White moves "
        "first.\n\n"
        "You castle with whatever starts in the corner, and a Pawn may promote to a piece from either "
        "player's army."
    ),
    credit=(
        "Ralph Betza invented Chess with Different Armies. The rules here are those that Hans Bodlaender "
        "wrote for the 2001 championship, and the letters are those of pychess.org."
    ),
    advice=(
        "Betza meant the four armies to be equally strong, so pick the one that you enjoy.",
        "Their single pieces are not equal: check the values before you exchange. Those values are "
        "Oddboard's rough estimates, not Betza's.",
    ),
    topics=(
        *ARMY_PIECES,
        orthodox.KING,
        orthodox.QUEEN,
        orthodox.ROOK,
        orthodox.BISHOP,
        orthodox.KNIGHT,
        orthodox.PAWN,
        orthodox.castling(
            "You castle as in chess, with whichever piece starts in the corner. The Clobberers, shown here, "
            "go one square further with O-O-O, so that the Bede stays on its colour.",
            "White: Ke1, Da1, Dh1; Black: Ke8",
            "the King on g1 and the Bede on f1",
            "the King on b1 and the Bede on c1",
        ),
        orthodox.PASSING,
        orthodox.promotion(
            "On the last rank a Pawn becomes any piece that either army began the game with, other than a "
            "King or a Pawn. Here the FIDEs face the Clobberers.",
            "White: Pe7; Black: Dd8",
            {"e8=Q": "makes a Queen", "exd8=C": "captures and makes a Cardinal"},
        ),
    ),
    rulings=(
        Ruling("In a casual game the players may agree on any two armies, even the same one twice."),
        orthodox.CHECK_RULING,
        orthodox.CASTLING_RULING,
        *orthodox.draw_rulings(lone="orthodox Knight"),
    ),
)
