"""Teaching orthodox chess. The other games borrow its topics and rulings."""

from rules.guide.topics import CASTLING, EN_PASSANT, PROMOTION, Course, Ruling, Topic

KING = Topic(
    "K",
    "The King steps one square in any direction, but never onto a square where it could be taken.",
    "White: Kd4, Pc3; Black: Pd5",
    {"Ke3": "steps to e3", "Kxd5": "captures on d5"},
)
QUEEN = Topic(
    "Q",
    "The Queen slides any distance along a rank, a file or a diagonal, until a piece is in the way.",
    "White: Qd4, Pd2, Pb2; Black: Pg7, Pb4",
    {"Qg4": "slides to g4", "Qxg7": "captures on g7"},
)
ROOK = Topic(
    "R",
    "The Rook slides any distance along a rank or a file, until a piece is in the way.",
    "White: Rd4, Pd2; Black: Pg4",
    {"Rd7": "slides to d7", "Rxg4": "captures on g4"},
)
BISHOP = Topic(
    "B",
    "The Bishop slides any distance along a diagonal, until a piece is in the way.",
    "White: Bd4, Pb2; Black: Pg7",
    {"Bb6": "slides to b6", "Bxg7": "captures on g7"},
)
KNIGHT = Topic(
    "N",
    "The Knight leaps in an L: two squares one way and one to the side, over anything between.",
    "White: Nd4, Pd5, Pe4, Pc2; Black: Pe5, Pf5",
    {"Nb5": "leaps to b5", "Nxf5": "captures on f5"},
)
PAWN = Topic(
    "P",
    "The Pawn steps one square forward, or two from its starting rank if both are empty. "
    "It captures one square diagonally forward, and promotes on the last rank.",
    "White: Pe2; Black: Pf3",
    {"e4": "advances two squares", "exf3": "captures on f3"},
)
PASSING = Topic(
    EN_PASSANT,
    "A Pawn cannot slip past an enemy Pawn with its double step. On the very next move, the enemy Pawn may "
    "capture it as though it had gone only one square. Here Black has just played d7–d5.",
    "White: Pe5; Black: Pd5",
    {"exd6": "goes to d6 and removes the Pawn on d5"},
    state="- d6",
    aliases=("ep", "passant"),
)


def castling(text: str, pieces: str, short: str, long: str) -> Topic:
    """`short` and `long` say where O-O and O-O-O put the King and its partner."""
    examples = {"O-O": f"puts {short}", "O-O-O": f"puts {long}"}
    return Topic(CASTLING, text, pieces, examples, state="KQ -", aliases=("castle", "O-O"))


def promotion(text: str, pieces: str, examples: dict[str, str]) -> Topic:
    return Topic(PROMOTION, text, pieces, examples, aliases=("promote",))


CASTLE = castling(
    "The King moves two squares towards a Rook, and the Rook hops to its other side, all in one move.",
    "White: Ke1, Ra1, Rh1; Black: Ke8",
    "the King on g1 and the Rook on f1",
    "the King on c1 and the Rook on d1",
)
PROMOTE = promotion(
    "A Pawn that reaches the last rank becomes a Queen, Rook, Bishop or Knight, as you choose.",
    "White: Pe7; Black: Rd8",
    {"e8=Q": "makes a Queen", "exd8=N": "captures and makes a Knight"},
)

CHECK_RULING = Ruling(
    "Check means that the other side could remove your King if it were their move, even with a pinned "
    "piece. You may not leave your King in check.",
    ("K",),
)
CASTLING_RULING = Ruling(
    "To castle, neither the King nor the corner piece may have moved, and every square between them must be "
    "empty. The King may not be in check at the start, at the end, or on any square that it crosses; those "
    "are judged with the corner piece still at home. If the corner piece is taken, that castling is gone.",
    ("K", CASTLING),
)
ENDINGS_RULING = Ruling(
    "Stalemate is a draw. You may claim one when a position stands for the third time, or after 50 quiet "
    "moves each. The fifth time, or 75 moves, draws by itself, unless that last move mates."
)


def draw_rulings(*, resets: str = "a Pawn move", same: str = "", lone: str = "Knight") -> tuple[Ruling, ...]:
    """The draw rules. `resets` restarts the move count, `same` must repeat too, and `lone` cannot mate."""
    dead = f"or the Kings and one {lone}, " if lone else ""
    return (
        ENDINGS_RULING,
        Ruling(f"The count of quiet moves starts again after {resets} or the removal of any piece."),
        Ruling(
            f"A position repeats only if the pieces, {same}the side to move, the castling rights and the "
            "possible en passant captures are all the same."
        ),
        Ruling(
            f"The game is drawn at once with only the Kings left, {dead}or the Kings and Bishops that all "
            "stand on one colour. Running out of time against a bare King is a draw too."
        ),
    )


TIME_RULING = Ruling(
    "Running out of time is a draw in two more cases, in which your opponent could never mate. They have "
    "just one Knight, and you have nothing but your King and any Queens. Or they have only Bishops, every "
    "Bishop on the board stands on one colour, and you have no Pawn or Knight."
)

COURSE = Course(
    summary=(
        "This is ordinary chess, on which the other five games are built.\n\n"
        "White moves first, and then the players take turns. You capture by landing on an enemy piece. "
        "A King that is attacked is in check, and must be made safe at once. If it cannot be, that is "
        "checkmate, and its owner loses. A player who is not in check but has no move is stalemated, "
        "and the game is drawn.\n\n"
        "Three moves are special: castling, en passant and promotion."
    ),
    credit="Orthodox chess is played by the Laws of FIDE, the international chess federation.",
    advice=(
        "Bring out your Knights and Bishops early, fight for the centre, and castle.",
        "Before each move, look at what your opponent's last one threatens.",
    ),
    topics=(KING, QUEEN, ROOK, BISHOP, KNIGHT, PAWN, CASTLE, PASSING, PROMOTE),
    rulings=(CHECK_RULING, CASTLING_RULING, *draw_rulings(), TIME_RULING),
)
