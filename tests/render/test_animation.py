"""GIF animations."""

import io
import random
from dataclasses import replace

import pytest
from PIL import Image, ImageSequence

from render import gif
from tests.support.scenes import GAMES, game_scenes, picture

PLENTY = 10 * 2**20


def frames(data):
    with Image.open(io.BytesIO(data)) as animation:
        return [(frame.convert("RGB"), frame.info["duration"]) for frame in ImageSequence.Iterator(animation)]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("plies", [3, pytest.param(8, marks=pytest.mark.full)])
def test_each_frame_is_the_picture_of_its_position(game, plies):
    scenes = game_scenes(game)[:plies]
    scenes[-1] = replace(scenes[-1], banner="1–0 · White wins on time")
    shown = frames(gif(scenes, PLENTY))
    for scene, (frame, _) in zip(scenes, shown, strict=True):
        still = picture(scene)
        assert frame.crop((0, 0, *still.size)).tobytes() == still.tobytes()
    assert shown[-1][1] > max(duration for _, duration in shown[:-1])


def test_only_changes_are_encoded():
    scenes = game_scenes("europan")[:11]
    opening = len(gif(scenes[:1], PLENTY))
    assert len(gif(scenes, PLENTY)) - opening < 10 * opening / 4
    assert len(gif([scenes[0]] * 11, PLENTY)) - opening < 10 * 40


def test_a_tight_limit_shrinks_first_and_then_drops_frames_but_never_the_last():
    scenes = game_scenes("chess")[:20]
    whole = gif(scenes, PLENTY)
    smaller, thinner = (frames(gif(scenes, limit)) for limit in (len(whole) - 1, len(whole) // 4))
    assert len(smaller) == len(scenes) > len(thinner) > 1
    assert smaller[0][0].width < frames(whole)[0][0].width
    alone = frames(gif(scenes[-1:], len(gif(scenes[-1:], PLENTY)) * 6 // 10))
    assert thinner[-1][0].tobytes() == alone[0][0].tobytes()


def test_an_animation_is_always_within_its_limit():
    rng = random.Random(3)
    for limit in (rng.randrange(30_000, 120_000) for _ in range(4)):
        assert len(gif(game_scenes("super")[:12], limit)) <= limit


def test_an_impossible_animation_is_refused():
    with pytest.raises(ValueError, match="at least one position"):
        gif([], PLENTY)
    with pytest.raises(ValueError, match="Not even one small picture fits in 100 bytes"):
        gif(game_scenes("chess")[:3], 100)


@pytest.mark.full
def test_600_plies_of_the_largest_board_fit_an_upload():
    data = gif(game_scenes("europan") * 15, PLENTY)
    assert len(data) <= PLENTY
    with Image.open(io.BytesIO(data)) as animation:
        assert animation.n_frames == 600
