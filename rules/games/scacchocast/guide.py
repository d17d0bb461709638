"""Teaching Scacchocast."""

from rules.games.chess import guide as orthodox
from rules.guide.topics import CASTLING, Course, Ruling, Topic

CONKERS = "Conkers"
_SPENDERS = (CONKERS, "K", "Q", "R", "B", "N")

COURSE = Course(
    summary=(
        "Ordinary chess, except that each player has three conkers to spend on surprise moves. They lie off "
        "the board, behind the Rook, Knight and Bishop on your right. A conker move never captures, and a "
        "spent conker never comes back.\n\n"
        "• The Knight's conker: a Knight jumps two squares in a straight line, diagonals included.\n"
        "• The Bishop's conker: a Bishop slides two squares along a rank or file.\n"
        "• The Rook's conker: a Rook slides two squares diagonally.\n"
        "• Any two conkers: the King leaps like a Knight.\n"
        "• All three: the Queen leaps three squares one way and one to the side.\n\n"
        "After such a move, type ø for each conker that it costs. A plain o will do."
    ),
    credit="Simon Edward Jepps invented Scacchocast.",
    advice=(
        "The Queen's leap needs all three conkers, so the first one that you spend costs you that as well.",
        "Jepps asks for the unspent conkers to appear on every diagram, and here they do: count your "
        "opponent's before you trust a mate.",
    ),
    topics=(
        Topic(
            CONKERS,
            "You have three conkers for the whole game: the Rook's, the Knight's and the Bishop's. Each buys "
            "one special move for that kind of piece. Any two buy a Knight's leap for the King, and all "
            "three a longer leap for the Queen. None of these moves can capture.",
            "White: Nd4, Bf1, Rh1, Qd1, Ke1; Black: Ke8, Pd5, Pf6",
            {"Nd6 ø": "spends the Knight's", "Bf3 o": "spends the Bishop's", "Qc4 øøø": "spends all three"},
            aliases=("conker", "ø", "token", "tokens"),
        ),
        orthodox.KING.plus(
            "For any two conkers it leaps like a Knight, to an empty square. If you hold all three, say "
            "which you keep by the file that it lies behind.",
            {"Kf3 øgø": "leaps and keeps the conker behind g1, the Knight's"},
        ),
        orthodox.QUEEN.plus(
            "For all three conkers it leaps like a Camel, three squares one way and one to the side, to an "
            "empty square.",
            {"Qe7 øøø": "leaps to e7"},
        ),
        orthodox.ROOK.plus(
            "For the Rook's conker it slides two squares diagonally. Both squares must be empty.",
            {"Rb6 ø": "spends the conker"},
            friend="Pe5",
        ),
        orthodox.BISHOP.plus(
            "For the Bishop's conker it slides two squares along a rank or file. Both must be empty.",
            {"Bf4 ø": "spends the conker"},
            friend="Pd5",
        ),
        orthodox.KNIGHT.plus(
            "For the Knight's conker it jumps two squares in a straight line, diagonals included, to an "
            "empty square.",
            {"Nd6 ø": "spends the conker"},
        ),
        orthodox.PAWN,
        orthodox.CASTLE,
        orthodox.PASSING,
        orthodox.PROMOTE,
    ),
    rulings=(
        Ruling("A conker slide cannot stop after one square: it always goes two.", (CONKERS, "R", "B")),
        Ruling(
            "A conker serves any piece of its kind, whichever side it started on, and promoted pieces too.",
            (CONKERS, "Q", "R", "B", "N"),
        ),
        Ruling(
            "A possible conker move threatens nothing, so it is no check. Once the piece has landed, it may "
            "give check in its usual way.",
            _SPENDERS,
        ),
        Ruling(
            "You may spend conkers to get out of check. While a conker move is left to you, you are neither "
            "mated nor stalemated.",
            _SPENDERS,
        ),
        Ruling(
            "A King or Rook that makes a conker move has moved, and can no longer castle.",
            (CONKERS, "K", "R", CASTLING),
        ),
        orthodox.CHECK_RULING,
        orthodox.CASTLING_RULING,
        *orthodox.draw_rulings(same="the conkers, "),
        Ruling("A conker move is a quiet move: the count towards a draw goes on.", (CONKERS,)),
    ),
)
