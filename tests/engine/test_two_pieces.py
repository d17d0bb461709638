"""Bishop and Knight, and other pairs of light pieces, against a bare King."""

import random
from contextlib import suppress

import pytest

from engine.scores import MATE, moves_to_mate
from engine.two_pieces import perfect_move
from rules import Color, Ending, Illegal, find_variant
from tests.support.engine import is_mate, play_out, think
from tests.support.rules import placed, sizes

pytestmark = pytest.mark.slow

ENDINGS = {
    "chess": ("chess", "KBNk", "w - - 0 1"),
    "chess, for Black": ("chess", "kbnK", "b - - 0 1"),
    "scacchocast, against a King that may leap": ("scacchocast", "KBNk", "w - - 0 1 rnb"),
    "armies": ("armies", "kihK", "b - - 0 1 fide:nutty"),
}


def won_positions(name, count):
    game, letters, state = ENDINGS[name]
    rng, found = random.Random(1), []
    while len(found) < count:
        squares = rng.sample(find_variant(game).grid.names, 4)
        with suppress(Illegal):
            here = placed(game, " ".join(map("".join, zip(letters, squares, strict=True))), state)
            found += [here] if perfect_move(here) else []
    return found


def best_defence(here):
    """The reply that holds out longest, and for how many more moves."""
    lengths = {reply.after: moves_to_mate(perfect_move(reply.after).score) for reply in here.legal_moves()}
    return max(lengths.items(), key=lambda item: (item[1], item[0].fen))


@pytest.mark.parametrize("name", ENDINGS)
@pytest.mark.parametrize("count", sizes(1, 25))
def test_level_5_mates_as_soon_as_it_says_against_the_best_defence_and_inside_50_moves(name, count):
    for here in won_positions(name, count):
        promised = moves_to_mate(think(here, 5)[1])
        assert promised < 50
        while not is_mate(after := think(here, 5)[0].after):
            here, left = best_defence(after)
            assert left == promised - 1, here.fen
            promised = left
        assert promised == 1


def test_the_longest_mate_with_bishop_and_knight_is_the_known_33_moves():
    assert think(placed("chess", "Ka8 Be8 Nh2 kc8"), 5)[1] == MATE - (2 * 33 - 1)


@pytest.mark.parametrize(
    "pieces", ["Ka1 Nb1 Nc1 ke5", "Ka1 Bc1 Be1 ke5", "Ka1 Bh7 Nh8 kg7", "Ka1 Rb1 Nc1 ke5"]
)
def test_there_is_no_perfect_move_where_mate_cannot_be_forced_or_needs_no_table(pieces):
    assert perfect_move(placed("chess", pieces)) is None


def test_a_whole_game_ends_in_mate_before_the_draw_can_be_claimed():
    outcome = play_out(placed("chess", "Ka1 Bc1 Nb1 ka8"), white=5, black=8).outcome
    assert (outcome.ending, outcome.result.winner) == (Ending.CHECKMATE, Color.WHITE)
