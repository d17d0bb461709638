"""A fault in one game spoils no other game, and is found without playing the games after it."""

import random

import pytest

from rules import VARIANTS, RulesError, find_variant
from rules.records import read_games, read_line, reader, write_pgn
from rules.records.untagged_games import SAMPLED_GAMES
from tests.support.records import random_game, sans

FIRST, LAST = '[Event "a"]\n\n1. e4 e5 *', '[Event "c"]\n\n1. d4 {fine} d5 (1... Nf6) *'
FAULTY = {
    '[Event "b"]\n[Variant "Crazyhouse"]\n\n1. e4 d5 2. exd5 Qxd5 3. P@e4 *': "no game called",
    '[Event "b"]\n\n1. e4 e5 2. Ke3 Nc6 1-0': "Ke3",
    '[Event "b"]\n\n1. e4 Z0 2. d4': "null move",
    '[Event "b"]\n[FEN "8/8/8 w"]\n\n1. e4 *': "3 ranks",
    '[Event "b\n[Site "s"]\n\n1. e4 *': "is broken",
    '[Event "b"]\n[Site "s\n[Date "?\n[Round "1"]\n\n1. e4 *': "is broken",
    '[Event "b"]\n{lost\n[Site "s"]\n\n1. e4 *': "never closed",
    '[Event "b"]\n\n{lost\n1. e4 *': "never closed",
    '[Event "b"]\n\n1. e4 {lost e5 *': "never closed",
    '[Event "b"]\n\n1. e4 (or\n1. d4 e5 *': "never closed",
    '[Event "b"]\n\n1. e4 ' + "(" * 300: "nested",
}


def moves_or_reasons(text):
    return [game.reason if isinstance(game, RulesError) else sans(game) for game in read_games(text)]


@pytest.mark.parametrize(("faulty", "cause"), FAULTY.items(), ids=range(len(FAULTY)))
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_the_games_after_a_fault_are_read_with_their_own_numbers(faulty, cause, gap):
    first, second, third, fourth, fifth = moves_or_reasons(gap.join([FIRST, faulty, LAST, faulty, LAST]))
    assert (first, third, fifth) == ("e4 e5", "d4 d5", "d4 d5")
    assert (second[:6], fourth[:6]) == ("Game 2", "Game 4")
    assert cause in second and cause in fourth


@pytest.mark.parametrize(
    "text",
    [
        "1. e4 e5 Nf3\n1. e4 Ke7 2. d4\n1. d4 d5 c4",
        "1. e4 e5 Nf3\n\n1. e4 {lost\n\n1. d4 {kept} d5 c4",
        "1. e4 e5 Nf3\n1. e4 (lost\n1. d4 d5 c4",
        "e4 e5 Nf3\n\ne4 Ke7 d4\n\nd4 d5 c4",
        "e4 e5 Nf3\ne4 Ke7 d4\nd4 d5 c4",
    ],
)
def test_untagged_games_after_a_fault_are_read_too(text):
    first, second, third = moves_or_reasons(text)
    assert (first, second[:7], third) == ("e4 e5 Nf3", "Game 2,", "d4 d5 c4")


def test_a_closing_note_takes_no_games_number():
    assert moves_or_reasons('1. e4 *\nWhite: played well\n\n1. d4 *\n[Event "c\n1. c4')[2].startswith(
        "Game 3, line 5"
    )


def test_a_line_of_play_is_refused_for_an_open_bracket():
    with pytest.raises(RulesError, match="never closed"):
        read_line(find_variant("chess").position(), "e4 (e5")


def test_faults_anywhere_in_a_collection_spare_the_other_games():
    rng = random.Random(4)
    played = [random_game(variant, rng, 6) for variant in VARIANTS]
    for _ in range(15):
        parts, expected = [], []
        for start, moves in rng.choices(played, k=6):
            sound = rng.random() < 0.6
            parts.append(write_pgn(start, moves, None, {}) if sound else f"{rng.choice(list(FAULTY))}\n")
            expected.append(" ".join(move.san for move in moves) if sound else f"Game {len(parts)}")
        assert [
            each[:6] if each.startswith("Game") else each for each in moves_or_reasons("".join(parts))
        ] == expected


@pytest.mark.parametrize(
    ("text", "place", "most"),
    [
        ("e4\n" * 25_000, "line 2", 1),
        ("e4\n\n" * 2000, "line 3", 1),
        ("e4 e4 e4\n" * 2000, "line 1", 1 + SAMPLED_GAMES),
        ("e5 e5 Nf3\n" + "e4 e5 Nf3\n" * 2000, "line 1", 1 + SAMPLED_GAMES),
        ("1. e5 *\n" + "1. e4 *\n" * 2000, "line 1", 1),
    ],
    ids=range(5),
)
def test_an_early_fault_is_named_before_the_rest_is_played(monkeypatch, text, place, most):
    plays, play = [], reader.play
    monkeypatch.setattr(reader, "play", lambda *given, **named: plays.append(1) or play(*given, **named))
    assert next(read_games(text)).reason.startswith(f"Game 1, {place}, move 1")
    assert len(plays) <= most
