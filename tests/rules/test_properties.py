"""What holds in every game, over seeded random play from random set-ups."""

import contextlib
import random
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import strategies as st

from benchmarks.matches.games import random_start
from rules import VARIANTS, ActionKind, Color, Piece, RulesError, Square, find_variant
from tests.support.rules import for_examples, random_game, sizes

every_game = pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)
ONE_MOVE_GAMES = [variant for variant in VARIANTS if not variant.stepped]
one_move_games = pytest.mark.parametrize("variant", ONE_MOVE_GAMES, ids=lambda variant: variant.id)
UPSIDE_DOWN = str.maketrans("NS", "SN")
FRAGMENTS = [
    *"KQRBNPCADGOabcdehjnxo0123456789-*=+#(),.:/ ø♘–",
    "10",
    "(NE)",
    "O-O",
    "e2",
    "e4",
    "d1",
    "archer",
]


def play_games(variant, seeds, plies):
    """Each position of these seeded games, with its move. A stepped game is slow, so it stops at 60 turns."""
    starts = {seed: random_start(variant, random.Random(seed)) for seed in seeds}
    plies = min(plies, 60) if variant.stepped else plies
    return [pair for seed, start in starts.items() for pair in random_game(start, seed, plies)]


played_games = cache(play_games)


@pytest.fixture(params=sizes((range(1), 50), (range(2), 160)))
def history(request, variant):
    return played_games(variant, *request.param)


def choices(here):
    """The legal moves or, where a turn is made of steps, its first steps."""
    return here.draft().steps() if here.variant.stepped else here.legal_moves()


def flip(variant, square):
    return Square(square.file, variant.ranks - 1 - square.rank)


def mirrored(here):
    diagram, variant = here.diagram, here.variant
    pieces = {
        flip(variant, square): Piece(letter, color.other, facing and facing.translate(UPSIDE_DOWN))
        for square, (letter, color, facing) in diagram.pieces.items()
    }
    extra = ":".join(diagram.extra.split(":")[::-1]) if ":" in diagram.extra else diagram.extra.swapcase()
    passed = tuple(flip(variant, square) for square in diagram.en_passant)
    state = {"turn": diagram.turn.other, "castling": diagram.castling.swapcase(), "extra": extra}
    return variant.position(replace(diagram, pieces=pieces, en_passant=passed, **state).fen)


def mirrored_coordinates(variant, text):
    text = re.sub(r"\d+", lambda rank: str(variant.ranks + 1 - int(rank[0])), text)
    return text.translate(UPSIDE_DOWN) if variant.shows_north else text


def check_round_trips(here, move):
    again = here.variant.position(here.fen)
    assert (again.fen, again.key, again.diagram, again.in_check) == (
        here.fen,
        here.key,
        here.diagram,
        here.in_check,
    )
    assert here.diagram.fen == here.fen
    assert again.move(move.coordinates).after == move.after
    for text in (move.san, move.pgn, move.coordinates):
        assert here.read(text) == (move, None), (here.fen, text)
        assert here.read_recorded(text) == ([move], None)


@every_game
def test_fen_coordinates_and_algebraic_round_trip(variant, history):
    for here, move in history:
        check_round_trips(here, move)


@pytest.mark.full
@every_game
def test_round_trips_over_many_games(variant):
    for here, move in play_games(variant, range(2, 22), 160):
        check_round_trips(here, move)


@every_game
def test_no_two_moves_share_a_spelling(variant, history):
    for here, _ in history[::2]:
        moves = choices(here)
        assert len({move.san.rstrip("+#") for move in moves}) == len(moves), here.fen
        assert len({move.coordinates for move in moves}) == len(moves)
        assert len({(move.origin, move.target, move.detail) for move in moves}) == len(moves)


@every_game
def test_mirroring_a_position_mirrors_its_moves(variant, history):
    for here, _ in history[::2]:
        expected = {mirrored_coordinates(variant, move.coordinates) for move in choices(here)}
        assert {move.coordinates for move in choices(mirrored(here))} == expected, here.fen


@every_game
def test_no_king_is_ever_captured(variant, history):
    for here, move in history:
        assert [len(move.after.diagram.kings(color)) for color in Color] == [1, 1]
        if not variant.stepped:
            assert all(piece.letter != "K" for other in here.legal_moves() for piece in other.removed)


@every_game
def test_a_move_accounts_for_what_it_removes(variant, history):
    for here, move in history:
        assert len(here.diagram.pieces) - len(move.after.diagram.pieces) == len(move.removed)
        assert move.after.in_check == move.san.endswith(("+", "#")) == bool(move.after.diagram.checks)


@one_move_games
def test_reach_shows_the_legal_moves_of_each_piece(variant, history):
    for here, _ in history[::16]:
        expected = {
            square: set() for square, piece in here.diagram.pieces.items() if piece.color is here.turn
        }
        for move in here.legal_moves():
            for action in move.actions[:1] if move.actions[0].kind is ActionKind.CASTLE else move.actions:
                swept = [
                    square for square, _ in action.removed if action.piece.facing and action.kind == "move"
                ]
                expected[move.origin] |= {action.target, *swept} - {move.origin}
        assert {
            square: {reach.square for reach in here.diagram.reach(square)} for square in expected
        } == expected


@one_move_games
def test_any_letter_case_gives_the_move_unless_that_has_two_meanings(variant, history):
    for here, move in history:
        for text in (move.san.lower(), move.san.upper(), move.coordinates.upper()):
            try:
                read = here.read(text).move
            except RulesError as refusal:
                assert move.san in refusal.suggestions and len(refusal.suggestions) > 1, (here.fen, text)
            else:
                assert read == move or (read.origin != move.origin and text[0].lower() == read.origin.name[0])


@one_move_games
def test_the_board_agrees_with_the_positions(variant, history):
    def state(board):
        men = {side: set(men) for side, men in board.men.items()}
        return list(board.cells), board.turn, board.rights, board.clock, dict(board.kings), men

    for here, _ in history[::8]:
        board, legal = here.board(), set()
        before = state(board)
        for move in board.moves():
            board.make(move)
            if not board.exposed():
                legal.add(move)
                assert state(board) == state(variant.position(here.wrap(move).after.fen).board())
            board.unmake()
        assert sorted(legal) == sorted(board.legal_moves())
        assert state(board) == before


@every_game
def test_every_suggestion_is_accepted(variant, history):
    rng, refusals = random.Random(1), 0
    for here, _ in history[::3]:
        square = Square(rng.randrange(variant.files), rng.randrange(variant.ranks))
        try:
            here.read(rng.choice(list(variant.kinds)) + rng.choice(["", "x"]) + square.name)
        except RulesError as refusal:
            refusals += 1
            assert refusal.suggestions or variant.stepped
            for suggestion in refusal.suggestions:
                assert (here.draft().add if variant.stepped else here.read)(suggestion)
    assert refusals > 10


@every_game
@pytest.mark.parametrize("examples", sizes(25, 150))
def test_arbitrary_text_raises_only_refusals(variant, examples):
    history, setup = played_games(variant, range(1), 50), variant.setup()

    def with_options(text):
        return variant.setup({each.name: text for each in variant.options})

    @for_examples(
        examples, st.text(max_size=12) | st.lists(st.sampled_from(FRAGMENTS), max_size=7).map("".join)
    )
    def check(text):
        here = history[len(text) * 3 % 50][0]
        readers = (here.read, here.read_recorded, here.move, variant.position, variant.square, find_variant)
        for read in (*readers, setup.answer, with_options):
            with contextlib.suppress(RulesError):
                read(text)


def shaped_like_a_move(here, rng):
    """Any letter, origin, marks, squares and tail. Half the squares hold a piece."""

    def square():
        return rng.choice(rng.choice([list(here.diagram.pieces), here.variant.grid.squares])).name

    origin = rng.choice(["", "", square(), square()[0], square()[1:]])
    stops = [rng.choice(["", "x", "*", "-", ","]) + square() for _ in range(rng.choice([0, 1, 1, 1, 2]))]
    tail = rng.choice(["", "", "", "=Q", "(N)", "ø", "øø"])
    return rng.choice(["", "", *here.variant.kinds]) + origin + "".join(stops) + tail


@every_game
def test_text_shaped_like_a_move_is_played_or_refused_with_a_sentence(variant, history):
    rng = random.Random(3)
    for here, _ in history:
        try:
            assert here.read(shaped_like_a_move(here, rng)).move.after.turn is here.turn.other
        except RulesError as refusal:
            assert refusal.reason.endswith(".") and not refusal.reason[0].islower()


def damaged(text, rng):
    start = rng.randrange(len(text) + 1)
    return text[:start] + rng.choice(["", *FRAGMENTS]) + text[start + rng.randrange(3) :]


@every_game
def test_damaged_moves_and_fens_raise_only_refusals(variant, history):
    rng = random.Random(2)
    for here, move in history:
        for text in [move.san, move.coordinates] * 2:
            with contextlib.suppress(RulesError):
                assert here.read(damaged(text, rng)).move.after.turn is here.turn.other
        with contextlib.suppress(RulesError):
            diagram = variant.diagram(damaged(here.fen, rng))
            assert diagram.describe() and diagram.text()
            diagram.reach(rng.choice(list(diagram.pieces)))
            variant.position(diagram.fen).outcome()


@every_game
def test_one_position_serves_several_threads(variant, history):
    fen = history[20][0].fen
    expected = [move.san for move in choices(variant.position(fen))]
    shared = variant.position(fen)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: [move.san for move in choices(shared)], range(16)))
    assert results == [expected] * 16
