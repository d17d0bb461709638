"""Turns as they are written, read and refused."""

import random

import pytest
from hypothesis import strategies as st

from benchmarks.matches.games import random_start
from rules import ActionKind, Ambiguous, Diagram, Illegal, Piece, RulesError, Square, Unreadable, find_variant
from tests.support.combination import place
from tests.support.rules import for_examples, random_game, refusal, sizes

GAME = find_variant("combination")
START = GAME.position()
MELEE = place(
    "Kh1 Sa1 Sn1 Nd4 Nh4 Pc13 Pe9 Pb5 Bg7 kh14 pc5 pd10 pf10 pe11 ae6 sd14", castling="KQ", passed="c6"
)


@pytest.mark.parametrize(
    "text",
    [
        "e3,e4,Ne3",
        "e2e3,e3e4,d1e3",
        "e3, e4, Ne3",
        "e3 e4 Ne3",
        "e4;Ne3",
        "e4 / Ne3",
        "e4\nNe3",
        "e4，Ne3",
        "e2e4 then d1e3",
        "e2–e4 and Nd1–e3",
        "e2 e4 knight d1 e3",
        "pawn to e4, knight to e3",
        "e2-e3-e4,N(d1)e3",
        "Pe4,Ndxe3+!?",
        "E4,NE3",
        "1. e4, ♘e3.",
        " “e4,,ne3,” ",
    ],
)
def test_ordinary_ways_of_typing_one_turn(text):
    reading = START.read(text)
    assert (reading.move.coordinates, reading.move.san, reading.question) == (
        "e2e3,e3e4,d1e3",
        "e3,e4,Ne3",
        None,
    )


@pytest.mark.parametrize(
    ("text", "san"),
    [
        ("0-0", "O-O"),
        ("Kd1", "O-O-O"),
        ("h1l1", "O-O"),
        ("castle kingside", "O-O"),
        ("c14D", "c14=D"),
        ("c14 duke, b6", "c14=D,b6"),
        ("c13d14n", "cxd14=N+"),
        ("bxc6 e.p.", "bxc6"),
        ("bc6", "bxc6"),
        ("knight takes e6", "Nxe6"),
        ("d4f5", "Ndf5"),
        ("Ndf5 b6", "Ndf5,b6"),
        ("e9xd10,xe11", "exd10,dxe11"),
        ("Kj3", "Ki2,Kj3"),
    ],
)
def test_every_sort_of_step(text, san):
    assert MELEE.read(text).move.san == san


def test_the_exact_case_wins():
    position = place("Ka1 Pb3 Bd5 kn13 pc4")
    assert [position.read(text).move.coordinates for text in ("bxc4", "Bxc4")] == ["b3c4", "d5c4"]


def test_the_origin_is_written_as_far_as_needed():
    position = place("Ka1 Dc3 Dc5 De3 kn13")
    assert [position.move(step).san for step in ("c3d4", "c5d4", "e3d4")] == ["Dc3d4", "D5d4", "Ded4"]
    assert position.move("c5c6,c3c4").san == "Dc6,Dc4"


def test_two_steps_as_one_only_where_that_leaves_one_result():
    assert START.read("Ng4").move.after == START.read("Nf2,Ng4").move.after
    position = place("Ka1 Nd4 kn13 pe6")
    assert set(refusal(position, "Ng7", Ambiguous).suggestions) == {"Nxe6,Ng7", "Nf5,Ng7"}
    assert position.read("Nd4-e6-g7").move.san == "Nxe6,Ng7"


def test_one_step_wins_over_two_and_a_bare_pawn_step_goes_straight():
    assert place("Ka1 Nd4 Nh5 kn13").read("Nf3").move.coordinates == "d4f3"
    assert place("Ka1 Pe8 kn13 pd9 pe10").read("e10").move.san == "exd9,dxe10"
    assert place("Ka1 Pe8 Pd9 kn13").read("e10").move.san == "e9,e10"


def test_later_steps_and_check_settle_which_piece_is_meant():
    assert set(refusal(MELEE, "Nf5", Ambiguous).suggestions) == {"Ndf5", "Nhf5"}
    assert MELEE.read("Nf5,Nd4xe6").move.san == "Nhf5,Nxe6"
    assert place("Ka1 Sa3 Se3 kn13 sa9").read("Sc3").move.coordinates == "e3c3"


def test_words_and_numbered_actions():
    move = MELEE.read("bxc6,O-O,cxd14=E").move
    assert move.words == (
        "Pawn b5–c6 takes Pawn en passant, King castles h1–l1 with Squire n1–j1, "
        "Pawn c13–d14 takes Squire and promotes to Earl"
    )
    assert [(a.step, a.kind, a.origin.name, a.target.name) for a in move.actions] == [
        (1, ActionKind.MOVE, "b5", "c6"),
        (2, ActionKind.CASTLE, "h1", "l1"),
        (2, ActionKind.CASTLE, "n1", "j1"),
        (3, ActionKind.MOVE, "c13", "d14"),
    ]
    assert [square.name for action in move.actions for square, _ in action.removed] == ["c5", "d14"]
    assert (move.san, move.origin.name, move.target.name) == ("bxc6,O-O,cxd14=E+", "b5", "d14")


@pytest.mark.parametrize(
    ("position", "text", "reason", "suggestion"),
    [
        (START, "e5", "Pawn on e2 cannot reach e5", "e3"),
        (START, "Se5", "Squire on e1 is blocked by your Pawn on e2", "e3"),
        (START, "Ba4", "a Baron moves as a Bishop or as a Knight", "Ba3"),
        (START, "Qd3", "no piece “Q”. The letters are K King, C Champion, D Duke", "d3"),
        (START, "e13e12", "the Pawn on e13 is Black's", "e3"),
        (START, "e15", "off the board", "e3"),
        (START, "e3,e5", "Step 2, e5: your Pawn on e3 needs two steps", "e3,e4"),
        (START, "e3=D", "only a Pawn that reaches the last rank", "e3"),
        (START, "e4,d4,c3", "all 4 halves of this turn are already spent", "e3,e4,d3,d4"),
        (START, "e4,e5", "finished moving for this turn: a Pawn takes two steps at most", "e3,e4,d3"),
        (START, "*f4", "no piece shoots", "f3"),
        (START, "Kh1", "already on h1", "h3"),
        (MELEE, "c14", "say what the Pawn becomes", "c14=C"),
        (MELEE, "c14=Q", "say what the Pawn becomes", "c14=D"),
        (MELEE, "Ec3", "you have no Earl", "Nb3"),
        (place("Ka1 Pe2 kn13 sa9"), "e4", "King on a1 in check from the Squire on a9", "e3,e4,Kb1"),
    ],
)
def test_refusals_explain_and_suggest(position, text, reason, suggestion):
    error = refusal(position, text)
    assert reason.lower() in error.reason.lower()
    assert suggestion in error.suggestions
    assert len(error.suggestions) <= 4


@pytest.mark.parametrize("text", ["", " , ", "hello", "e3,banana", "e3," * 200])
def test_what_is_not_a_turn_is_unreadable(text):
    assert refusal(START, text, Unreadable).reason


def test_an_orthodox_name_is_answered_with_the_games_own():
    reason = refusal(START, "e3, queen to e2", Unreadable).reason
    assert reason == "In this game the Queen is called the Duke, and its letter is D."


def test_coordinates_are_exact():
    with pytest.raises(Illegal, match="each step by itself"):
        START.move("e2e4")
    for text in ("", "e3", "E2E3", "e2e3 ", "e2e3,", "e2e30"):
        with pytest.raises(Unreadable):
            START.move(text)


def mirrored(position):
    def flip(square):
        return Square(square.file, GAME.ranks - 1 - square.rank)

    old = position.diagram
    pieces = {flip(square): Piece(piece.letter, piece.color.other) for square, piece in old.pieces.items()}
    passed = tuple(map(flip, old.en_passant))
    diagram = Diagram(GAME, pieces, old.turn.other, old.castling.swapcase(), passed, extra=old.extra)
    return GAME.position(diagram.fen), flip


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("turns", sizes(5, 25))
def test_random_games_round_trip_and_mirror(seed, turns):
    start = MELEE if seed % 2 else random_start(GAME, random.Random(seed))
    for position, move in random_game(start, seed, turns):
        assert GAME.position(position.fen).fen == position.diagram.fen == position.fen
        for text in (move.san, move.coordinates, move.san.replace(",", " ")):
            assert position.read(text).move == move
        steps = position.draft().steps()
        assert len({step.san for step in steps}) == len(steps)
        mirror, flip = mirrored(position)
        assert sorted((flip(step.origin), flip(step.target)) for step in steps) == sorted(
            (step.origin, step.target) for step in mirror.draft().steps()
        )
        assert all(piece.letter != "K" for piece in move.removed)


def test_whole_turns_have_spellings_of_their_own_and_mirror():
    position = place(
        "Kh1 Sn1 Nd4 Nh4 Pc13 Pb5 Pe9 kh14 pc5 pd10 ae6 sd14", castling="K", passed="c6", moves=1
    )
    turns = position.legal_moves()
    assert len({turn.san for turn in turns}) == len({turn.coordinates for turn in turns}) == len(turns) > 300
    assert all(position.read(turn.san).move == turn for turn in turns)
    expected = {mirrored(turn.after)[0].key for turn in turns}
    assert {turn.after.key for turn in mirrored(position)[0].legal_moves()} == expected


FRAGMENTS = [
    *"KNSBPQabcdehnxz0134569,,  -=+*()",
    "14",
    "O-O",
    "knight",
    "Nf5",
    "e6",
    "c14",
    "h1",
    "d4",
    "Nf3",
]


@pytest.mark.parametrize("examples", sizes(80, 600))
def test_any_text_is_played_or_refused_with_suggestions_that_work(examples):
    @for_examples(
        examples,
        st.one_of(st.text(max_size=30), st.lists(st.sampled_from(FRAGMENTS), max_size=7).map("".join)),
    )
    def check(text):
        hopping = START.draft("d1f2")
        for accept in (MELEE.read, START.read, MELEE.draft().add, hopping.add, GAME.setup().answer):
            try:
                accept(text)
            except RulesError as error:
                assert error.reason
                for suggestion in error.suggestions:
                    accept(suggestion)
        for exact in (MELEE.move, MELEE.draft):
            try:
                assert exact(text).coordinates == text
            except RulesError as error:
                assert error.reason
