"""Teaching Super Chess."""

from dataclasses import replace

from rules.games.chess import guide as orthodox
from rules.guide.topics import Course, Ruling, Topic

CYCLOPS = Topic(
    "C",
    "The Cyclops looks in one of eight directions, shown by its arrow. North is Black's side of the board. "
    "It has three kinds of move.\n"
    "• Advance: up to three squares the way it looks, capturing every enemy on the way. It passes safely "
    "over friends, but cannot stop on one.\n"
    "• Blind retreat: up to three squares straight backwards, removing every piece on the way, yours too.\n"
    "• Turn: it stays put and looks a new way, which uses up your move.\n"
    "After advancing or retreating it may look wherever you like. Leave the direction out to keep it. "
    "It never captures en passant.",
    "White: Ce5(NE), Pd4; Black: Pg7, Rh8, Nb2",
    {
        "Cf6(N)": "advances and then looks north",
        "Cxg7xh8(W)": "captures twice and looks west",
        "Cxd4(E)": "retreats, removing your own Pawn",
        "Ce5(S)": "turns on the spot",
    },
)
ARCHER = Topic(
    "A",
    "The Archer moves and captures like a Knight. Instead of moving it may shoot: an enemy piece exactly "
    "four squares away, along its rank or file, is removed while the Archer stays where it is. Nothing "
    "blocks the arrow, so a King at that distance is in check.",
    "White: Ae5, Pd5; Black: Re9, Pe8, Pg6, Ba5",
    {"Ac4": "leaps to c4", "Axg6": "captures like a Knight", "Axe9": "shoots the Rook over its Pawn"},
)
DEACON = Topic(
    "D",
    "The Deacon, or Super Pawn, is a Pawn that can jump. Its opening double step may pass over any piece, "
    "without harming it, to an empty square. It captures diagonally forward at a distance of one square or "
    "two, and the longer capture jumps too. It promotes like a Pawn.",
    "White: De2, Ne3, Pf3; Black: Pd3, Ng4",
    {"De4": "jumps the Knight", "Dxd3": "captures like a Pawn", "Dxg4": "captures from two squares away"},
)
PASSING = replace(
    orthodox.PASSING,
    text="Straight after a Pawn's or Deacon's double step, an enemy Pawn or Deacon may take it by capturing "
    "on the square that it crossed. A Deacon can do so from two squares away. A Deacon that jumped over a "
    "piece is safe from this. Here Black has just played d9–d7.",
    pieces="White: Df6, Pc7; Black: Pd7",
    examples={"Dxd8": "removes the Pawn on d7", "cxd8": "does the same with the Pawn"},
    state="- d8",
)

COURSE = Course(
    summary=(
        "Chess on a 10×10 board with three new pieces. Checkmate wins.\n\n"
        "• The Cyclops (C) charges up to three squares the way its arrow points, capturing every enemy in "
        "its path. It can also back up, removing friend and foe alike, or turn on the spot.\n"
        "• The Archer (A) moves like a Knight, or stands still and shoots an enemy exactly four squares away "
        "along a rank or file, over anything.\n"
        "• The Deacon (D) is a Pawn whose double step can jump, and which captures one or two squares "
        "diagonally forward.\n\n"
        "In the set-up White and then Black point their Cyclops, and then each in turn chooses two files for "
        "the Deacons. The default is the set-up of the 1988 championship final.\n\n"
        "The King is nearer the a-file, so O-O castles on that side. Pawns and Deacons may also promote to "
        "an Archer or a Cyclops."
    ),
    credit=(
        "Ed Ginsberg invented Super Chess in 1976. This is its second edition, as Kerry Handscomb described "
        "it in Abstract Games."
    ),
    advice=(
        "Ginsberg warns against trusting a row of Pawns: arrows fly over it and a Cyclops ploughs through, "
        "so keep an escape square for your King.",
        "He would centralise the Archer, send the Cyclops where pieces are thickest, and prefer a Bishop to "
        "a Knight.",
        "Watch for early mates: left alone, White needs only Af3, Ag5 and Ae6.",
        "A King and Cyclops can mate a lone King only with its help.",
    ),
    topics=(
        CYCLOPS,
        ARCHER,
        DEACON,
        *(
            topic.shifted(1)
            for topic in (orthodox.KING, orthodox.QUEEN, orthodox.ROOK, orthodox.BISHOP, orthodox.KNIGHT)
        ),
        orthodox.PAWN,
        orthodox.castling(
            "The King moves towards a Rook, and the Rook hops to its other side. The short side is the "
            "a-side, the other way round from chess.",
            "White: Ke1, Ra1, Rj1; Black: Ke10",
            "the King on c1 and the Rook on d1",
            "the King on h1 and the Rook on g1",
        ),
        PASSING,
        orthodox.promotion(
            "On the last rank a Pawn or Deacon becomes a Queen, Rook, Bishop, Knight, Archer or Cyclops. "
            "Say which way a new Cyclops looks.",
            "White: Pe9; Black: Rd10",
            {"e10=Q": "makes a Queen", "exd10=C(S)": "captures and makes a Cyclops that looks south"},
        ),
    ),
    rulings=(
        Ruling(
            "A retreating Cyclops can neither cross its own King nor stop on it, so whatever stands beyond "
            "that King is out of its reach.",
            ("C",),
        ),
        orthodox.CHECK_RULING,
        orthodox.CASTLING_RULING,
        *orthodox.draw_rulings(
            resets="a Pawn or Deacon move", same="the way each Cyclops looks, ", lone="Knight or Archer"
        ),
        Ruling("Turning a Cyclops is a quiet move: the count towards a draw goes on.", ("C",)),
    ),
)
