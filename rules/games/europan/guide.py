"""Teaching Europan Chess."""

from dataclasses import replace

from rules.games.chess import guide as orthodox
from rules.guide.topics import EN_PASSANT, Course, Ruling, Topic

COURSE = Course(
    summary=(
        "Chess on a 14×14 board, with no Knights and five new pieces. Checkmate wins.\n\n"
        "• The Griffin (G) takes one diagonal step, then may slide outwards like a Rook.\n"
        "• The Supercomputer (J) leaps three squares straight, two diagonally, or three and one to the "
        "side.\n"
        "• The Archer (C) leaps to an empty square, then may shoot an enemy one more leap away.\n"
        "• The Crooked Bishop (Z) zigzags in diagonal steps.\n"
        "• The Hippogriff (H) is a Rook and a Griffin in one. You get it only by promoting.\n\n"
        "A Pawn's first move may be up to five squares long, and it can be taken en passant on any square "
        "that it crosses. Castling takes the King almost to the corner."
    ),
    credit="Mark Hedden invented Europan Chess in 1999.",
    advice=(
        "Hedden prizes the Griffin for its forks, and late in the game rates it close to a pair of Rooks.",
        "He would post the Supercomputer on a protected square in the centre, and exchange it before the "
        "board empties.",
        "A Hippogriff needs no help to give mate.",
        "Do not trade an Archer cheaply. In our computer's games it proves the strongest piece at the start.",
    ),
    topics=(
        Topic(
            "G",
            "The Griffin steps one square diagonally, where it may stop or capture. If that square is empty, "
            "it may carry on like a Rook, along the rank or the file, heading away from where it started. "
            "A piece on the diagonal square closes both of those lines.",
            "White: Gg7, Pf6; Black: Ph11, Pk8",
            {"Gh6": "stops on the diagonal", "Gf10": "goes by way of f8", "Gxk8": "captures by way of h8"},
        ),
        Topic(
            "J",
            "The Supercomputer has three leaps: three squares along a rank or file, two squares diagonally, "
            "or three squares one way and one to the side. Nothing blocks it, and it captures where it "
            "lands.",
            "White: Jg7, Pg8, Ph8, Pg4; Black: Pj8",
            {"Jg10": "leaps to g10", "Jxj8": "captures on j8"},
        ),
        Topic(
            "C",
            "The Archer leaps two or three squares one way and one to the side, and only to an empty square. "
            "Having landed, it may shoot one enemy piece that is another such leap away. The victim is "
            "removed and the Archer stays. That is its only way to capture, and it must move before it "
            "shoots.",
            "White: Cg7, Pf9; Black: Rj10",
            {"Ch9": "leaps to h9", "Ch9*j10": "leaps there and shoots the Rook"},
        ),
        Topic(
            "Z",
            "The Crooked Bishop zigzags north, south, east or west in diagonal steps: left, right, left, or "
            "right, left, right. That makes eight paths. It may stop anywhere along one, and captures the "
            "first enemy that it meets. Any piece, or the edge of the board, ends a path.",
            "White: Zg7, Pf6; Black: Ph10, Pk7",
            {"Zg11": "goes by way of f8, g9 and f10", "Zxh10": "captures on h10"},
        ),
        Topic(
            "H",
            "The Hippogriff moves as a Rook, or as a Griffin: one diagonal step and then, if that square is "
            "empty, outwards along a rank or file. Only a promoted Pawn can become one.",
            "White: Hg7, Pg4, Pf6; Black: Pk8, Pd7",
            {"Hg12": "slides like a Rook", "Hxk8": "captures like a Griffin"},
        ),
        *(topic.shifted(3) for topic in (orthodox.KING, orthodox.QUEEN, orthodox.ROOK, orthodox.BISHOP)),
        Topic(
            "P",
            "From its starting rank the Pawn may run forward as many as five empty squares. After that it "
            "goes one at a time. It captures one square diagonally forward, and promotes on the last rank.",
            "White: Pg2; Black: Ph3",
            {"g7": "runs five squares", "gxh3": "captures on h3"},
        ),
        orthodox.castling(
            "The King crosses to the square beside the corner, and the Rook hops to its inner side.",
            "White: Kh1, Ra1, Rn1; Black: Kh14",
            "the King on m1 and the Rook on l1",
            "the King on b1 and the Rook on c1",
        ),
        replace(
            orthodox.PASSING,
            text="A Pawn's long first move cannot carry it safely past an enemy Pawn. "
            "Here Black has just played f13–f8.",
            pieces="White: Pg10; Black: Pf8",
            examples={"gxf11": "goes to f11 and removes the Pawn on f8"},
            state="- f9,f10,f11,f12",
        ),
        orthodox.promotion(
            "On the last rank a Pawn becomes any piece of this game but a King or a Pawn. The Hippogriff is "
            "the strongest.",
            "White: Pg13; Black: Rf14",
            {"g14=H": "makes a Hippogriff", "gxf14=G": "captures and makes a Griffin"},
        ),
    ),
    rulings=(
        Ruling(
            "An Archer gives check if it could leap to some empty square and shoot the King from there. You "
            "can block that by filling all such squares. Beware: the square that your King steps off may "
            "become one.",
            ("C", "K"),
        ),
        Ruling(
            "A Pawn that runs two or more squares can be taken en passant, on the next move only, by an "
            "enemy Pawn that attacks any one of the squares it crossed. A one-square step crosses none.",
            ("P", EN_PASSANT),
        ),
        orthodox.CHECK_RULING,
        orthodox.CASTLING_RULING,
        *orthodox.draw_rulings(lone=""),
    ),
)
