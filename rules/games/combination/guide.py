"""Teaching Combination Chess."""

from dataclasses import replace

from rules.games.chess import guide as orthodox
from rules.guide.topics import CASTLING, CHECK, EN_PASSANT, PROMOTION, Course, Ruling, Topic

TURN = "The turn"


def _long_mover(letter: str, text: str, examples: dict[str, str]) -> Topic:
    cost = "Its move costs two halves, and it moves only once in a turn."
    return Topic(letter, f"{text} {cost}", f"White: {letter}g7, Pg4, Pe5; Black: Pk11, Pc7, Pi8", examples)


COURSE = Course(
    summary=(
        "Chess on a 14×14 board, where one turn can move several pieces. Checkmate wins.\n\n"
        "A turn is two moves, counted as four halves of a move. You must spend at least one half.\n"
        "• One half buys a step for a Pawn, Knight or King. Each may take two steps in a turn, and any step "
        "may capture.\n"
        "• Two halves buy a move for any other piece, once a turn each.\n\n"
        "The Assassin (A) moves as a Bishop, the Squire (S) as a Rook and the Duke (D) as a Queen. Add a "
        "Knight's leap to those and you have the Baron (B), the Earl (E) and the Champion (C).\n\n"
        "Your King need only be safe when your turn ends. It is in check if one enemy piece could take it "
        "unaided, so Knights, Pawns and Kings check from two steps away.\n\n"
        "In the set-up White and then Black arrange the back rank, the same on both wings. You may also "
        "agree on the one-move game, with two halves a turn."
    ),
    credit="“Vernon” devised Combination Chess in 1977, and posted it on Halfbakery in 2001.",
    advice=(
        "Vernon suggests the arrangement EBANSD, read from the corner inwards, and that is the default here.",
        "By the author's values the two-step Knight outranks the Duke, so do not give one up cheaply.",
        "Keep a Squire, Earl or Duke in the corners if you want to castle.",
    ),
    topics=(
        Topic(
            TURN,
            "A turn is up to four halves, or two in the one-move game. A step by a Pawn, Knight or King "
            "costs one, and each of them may take two. A move by any other piece costs two, and ends that "
            "piece's turn. Mix them in any order, even between one piece's two steps. You must spend one "
            "half, and may leave the rest. Put commas between the parts.",
            "White: Pe2, Nd1, Kh1, Se1, Pc2-i2; Black: Kh14",
            {
                "e3,e4,Ne3": "spends three halves",
                "e3,f3,g3,h3": "steps four Pawns",
                "e3,e4,Se3": "opens a file and uses it, for all four",
            },
            aliases=("turn", "turns", "half", "halves", "step", "steps", "combination"),
        ),
        _long_mover("A", "The Assassin slides along diagonals, like a Bishop.", {"Axk11": "captures on k11"}),
        _long_mover("S", "The Squire slides along ranks and files, like a Rook.", {"Sxc7": "captures on c7"}),
        _long_mover(
            "D",
            "The Duke slides along ranks, files and diagonals, like a Queen.",
            {"Dg12": "slides to g12", "Dxk11": "captures on k11"},
        ),
        _long_mover(
            "B",
            "The Baron slides like a Bishop or leaps like a Knight.",
            {"Bd10": "slides to d10", "Bxi8": "leaps and captures"},
        ),
        _long_mover(
            "E",
            "The Earl slides like a Rook or leaps like a Knight.",
            {"Eg12": "slides to g12", "Exi8": "leaps and captures"},
        ),
        _long_mover(
            "C",
            "The Champion slides like a Queen or leaps like a Knight.",
            {"Cd10": "slides to d10", "Cxi8": "leaps and captures"},
        ),
        Topic(
            "N",
            "The Knight makes one or two of its usual leaps in a turn, at one half each, and both may "
            "capture. The first may even land on one of your own pieces, King included, and does it no harm. "
            "It may leap out and back again, which still counts as moving. Nothing can block its check.",
            "White: Ng7, Ph9; Black: Pi8, Pk9",
            {"Ne8": "leaps once", "Nxi8,Nxk9": "captures twice", "Nh9,Ni11": "hops by way of your Pawn"},
        ),
        Topic(
            "K",
            "The King takes one or two steps in a turn, at one half each, and both may capture. It may pass "
            "through check, so long as it is safe when the turn ends. It may step out and back again, which "
            "still counts as moving.",
            "White: Kg7, Pf6; Black: Sh8",
            {"Kf7": "steps once", "Kg8,Kf9": "passes through check", "Kxh8,Ki9": "captures and steps on"},
        ),
        Topic(
            "P",
            "The Pawn steps one square forward, or captures one square diagonally forward, for one half. On "
            "your own half of the board it may, in one turn, step once, step twice or capture once. On the "
            "far half it may do any two of these things, even capture twice.",
            "White: Pg9; Black: Ph10, Pi11",
            {"g10,g11": "steps twice", "gxh10,hxi11": "captures twice"},
        ),
        Topic(
            CHECK,
            "A King also checks the other King from two squares away, unless its own pieces fill every "
            "square that touches both. That can work one way only: here White mates, as Black's Squire is in "
            "its own King's way. A threat that needs two pieces, one to clear the line and one to strike, is "
            "no check.",
            "White: Ke5; Black: Ka1, Sb2",
            {"Kd4,Kc3#": "mates"},
            aliases=("checkmate", "mate", "stalemate"),
        ),
        orthodox.castling(
            "Castling costs two halves. It needs a Squire, Earl or Duke that was set up in the corner. "
            "Neither that piece nor the King may have moved, and the squares between them must be empty.",
            "White: Kh1, Ea1, En1; Black: Kh14",
            "the King on l1 and the corner piece on j1",
            "the King on d1 and the corner piece on f1",
        ),
        replace(
            orthodox.PASSING,
            text="En passant can happen anywhere on the board. Here Black's Pawn has just stepped f9–f8–f7.",
            pieces="White: Pg7; Black: Pf7",
            examples={"gxf8": "goes to f8 and removes the Pawn on f7"},
            state="- f8",
        ),
        orthodox.promotion(
            "On the last rank a Pawn becomes an Assassin, Squire, Baron, Earl, Duke or Knight. It may become "
            "a Champion only while you have none.",
            "White: Pg12",
            {"g13,g14=D": "steps twice and makes a Duke"},
        ),
    ),
    rulings=(
        Ruling(
            "No King is ever captured. Yours is in check if a single enemy piece, with no help from another, "
            "could take it next turn in its one move or two steps. The first of those may capture, even en "
            "passant, and pins do not matter. You must end your turn out of check. If no turn does that, it "
            "is mate, or stalemate if you were not in check.",
            ("K", CHECK),
        ),
        Ruling(
            "A Knight that lands on a friend must make its second leap straight away, and not onto another.",
            ("N", TURN),
        ),
        Ruling(
            "Whether a Pawn is on its own half or the far half is settled by where it stood as the turn "
            "began.",
            ("P",),
        ),
        Ruling(
            "A Pawn that steps forward twice in a turn, without promoting, can be taken en passant on the "
            "middle square at any point of the next turn, while that square is empty and the Pawn is still "
            "just past it. One turn can expose two Pawns.",
            ("P", EN_PASSANT),
        ),
        Ruling("A newly promoted piece must wait for the next turn to move.", ("P", PROMOTION, TURN)),
        Ruling(
            "You cannot castle while in check, but the King may cross attacked squares, and you may clear "
            "the way earlier in the same turn. The two pieces then rest for that turn; others may still "
            "move.",
            ("K", CASTLING),
        ),
        orthodox.ENDINGS_RULING,
        Ruling("Quiet moves are counted in whole turns, and start again after a Pawn step or a capture."),
        Ruling(
            "A position repeats only if the pieces, the side to move, the castling rights and the en passant "
            "squares, usable or not, are all the same."
        ),
        Ruling(
            "Only two bare Kings are an instant draw. A lone King can mate here, so running out of time "
            "against one loses."
        ),
    ),
)
