"""`gif` for a game that was played elsewhere."""

import pytest
from PIL import Image

from benchmarks.rig import script
from bot.commands.pgn_gif import MAX_ANIMATED_PLIES
from rules import find_variant


@pytest.mark.parametrize(
    ("options", "said", "frames"),
    [
        ("moves=1. f3 e5 2. g4 Qh4#", "Chess: 2 moves. 0–1 · Black wins by checkmate.", 5),
        ("variant=Super Chess moves=e4", "Super Chess: 1 move. Black to move.", 2),
        ('fen="7k/8/6K1/8/8/8/8/1Q6 w - - 0 1" moves=Qb8#', "Chess: 1 move. 1–0", 2),
        (
            'moves=[White "Ann"] [Black "Ben"] 1. e4 1-0 [White "Ben"] 1. d4 *',
            "Chess: Ann (White) against Ben (Black), 1 move. White won.",
            2,
        ),
    ],
)
async def test_moves_become_an_animation(chat, options, said, frames):
    answer = await chat.ok(f"alice: /gif {options}")
    assert answer.text.startswith(said)
    assert ("2 games; this is the first" in answer.text) == ("Ann" in options)
    with Image.open(answer.files[0]) as animation:
        assert animation.n_frames == frames


async def test_what_cannot_be_animated_is_refused_with_the_reason(chat):
    too_long = " ".join(script(find_variant("chess"), 0, MAX_ANIMATED_PLIES + 1))
    for options, reason in (
        ("moves=e4 e5 Ke3", "Ke3"),
        ("moves=e4 game=k3f9", "not both"),
        ("variant=super", "variant= goes with moves="),
        ("variant=draughts moves=e4", "draughts"),
        (f"moves={too_long}", "has 301 moves, and I animate at most 300"),
    ):
        assert reason in await chat.refused(f"alice: /gif {options}")
