"""Records as other programs and other languages write them."""

import random

import pytest

from rules import VARIANTS, Color
from rules.records import write_pgn
from tests.support.records import game, games, random_game, refusal, sans

ITALIAN = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5"
every_game = pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)


def test_a_french_score_is_refused_and_not_played_with_pawns():
    error = refusal("1. e4 e5 2. Cc3 Cc6")
    assert "move 2 for White, Cc3: Chess has no piece “C”" in error.reason
    assert set(error.suggestions) == {"Nc3", "c3"}


def test_a_capital_that_could_be_a_piece_is_the_pawn_with_a_note():
    record = game("1. d4 e5 2. Nf3 a6 3. Dxe5")
    assert record.moves[-1].san == "dxe5"
    assert record.notes == ("Move 3 for White: “Dxe5” was read as dxe5, but it could mean Nxe5.",)
    assert game("1. E4 D5 2. Exd5").notes == game("1. d4 e5 2. Dxe5").notes == ()


@pytest.mark.parametrize(
    ("moves", "plies"),
    [
        ("0-0", 0),
        ("0–0 {nobody came}", 0),
        (f"{ITALIAN} 0-0", 6),
        (f"{ITALIAN} 4. 0-0", 7),
        (f"{ITALIAN} 4. 0-0 0-0", 7),
        (f"{ITALIAN} 0-0 *", 7),
    ],
)
def test_a_double_forfeit_is_no_castling(moves, plies):
    first, second = games(f'[Result "0-0"]\n\n{moves}\n\n[Event "b"]\n1. d4')
    assert (len(first.moves), first.result, sans(second)) == (plies, "*", "d4")
    assert first.notes == ("The result 0-0, a loss for both players, was read as no result.",)


@pytest.mark.parametrize(("sign", "result"), [("+/-", "1-0"), ("-/+", "0-1"), ("+:-", "1-0"), ("–:+", "0-1")])
@pytest.mark.parametrize(
    "form", ['[Result "{0}"]\n\n{0}', '[Result "{0}"]\n\n*', '[Result "{0}"]\n1. e4 {0}', '[Site "s"]\n\n{0}']
)
def test_a_forfeit_is_a_win(sign, result, form):
    assert [record.result for record in games(f'{form.format(sign)}\n\n[Event "b"]\n*')] == [result, "*"]


def test_without_the_tag_those_signs_keep_their_meaning_among_moves():
    assert game("1. e4 f6 +/-").result == "*"
    assert game(f"{ITALIAN} 0-0").moves[-1].san == "O-O"


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("1. e4 e5 2. Nf3 Z0", "move 2 for Black, Z0"),
        ("1. e4 e5 2. -- Nc6", "move 2 for White, --"),
        ("1. e4 -- 2. d4", "move 1 for Black, --"),
        ("e4 0000 d4", "move 1 for Black, 0000"),
        ('[Variant "combination"]\n1. e3,e4 Z0', "move 1 for Black, Z0"),
    ],
)
def test_a_null_move_is_named(text, place):
    assert f"{place}: That is a null move" in refusal(text).reason


def test_dashes_in_place_of_a_move_already_given_or_in_a_variation_are_no_null_move():
    assert sans(game("1. -- e5", fen=game("1. e4").end.fen)) == "e5"
    assert sans(game("1. e4 (1. Z0 e5 2. --) 1. -- e5")) == "e4 e5"


def test_a_castling_right_without_its_piece_is_dropped_from_a_records_fen_only():
    fen = "4k3/8/8/8/8/8/8/4K2R w KQ - 0 1"
    record = game(f'[FEN "{fen}"]\n1. O-O')
    assert record.start.fen == fen.replace("KQ", "K")
    assert record.notes == ("The FEN's castling right Q was dropped, as it needs a White Rook on a1.",)
    assert "right Q needs" in refusal("1. O-O", fen=fen).reason


@pytest.mark.parametrize(
    "text",
    [
        "1. e4 d5 2. ed Qxd5 3. Nf3N e5 4. Be2 a6 5. e1h1",
        "1. е4 d5 2. ехd Qхd5 3. Nf3!N е5 4. Bе2 а6 5. О-О",
        "е4 d5 еxd5\nQxd5 Nf3\nе5 Bе2 а6 О–О",
    ],
)
def test_short_captures_novelties_and_cyrillic_letters(text):
    record = game(text)
    assert (sans(record), record.notes) == ("e4 d5 exd5 Qxd5 Nf3 e5 Be2 a6 O-O", ())


@every_game
def test_game_couriers_letters_are_small_for_black(variant):
    start, moves = random_game(variant, random.Random(2), 30)
    lines, here = [write_pgn(start, [], None, {}).rstrip("*\n")], start
    for move in moves:
        white = here.turn is Color.WHITE
        steps = []
        for action, step in zip(move.actions, move.coordinates.split(","), strict=False):
            letter, origin = action.piece.letter, action.origin.name
            steps.append(f"{letter if white else letter.lower()} {origin}-{step.removeprefix(origin)}")
        lines.append(f"{here.move_number}{'.' if white else '...'} {', '.join(steps)}")
        here = move.after
    assert list(game("\n".join(lines)).moves) == moves


@pytest.mark.parametrize(("moves", "length"), [("*", 0), ("e5", 1), ("e5 Nf3", 2), ("e5 Nf3 Nc6", 2)])
def test_the_length_of_a_game_that_black_begins(moves, length):
    assert game(moves, fen=game("1. e4").end.fen).length == length
