"""Palettes, the cache, threads and animations."""

import io
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from PIL import Image, ImageChops, ImageSequence, ImageStat

from render import THEMES, Scene, Style, cache, gif, palette, png
from render.sprites import Figure, sprite
from render.themes import find_theme
from rules import Color, Piece
from tests.support.scenes import GAMES, diagram, game_scenes, picture, tiles

PLENTY = 10 * 2**20


def frames(data):
    with Image.open(io.BytesIO(data)) as animation:
        return [(frame.convert("RGB"), frame.info["duration"]) for frame in ImageSequence.Iterator(animation)]


@pytest.mark.parametrize("name", THEMES)
def test_each_palette_colour_finds_itself_and_one_index_is_spare(name):
    theme = find_theme(name)
    colours = palette.colours(theme)
    assert len(colours) <= palette.TRANSPARENT
    strip = Image.frombytes(
        "RGB", (len(colours), 1), bytes(channel for colour in colours for channel in colour)
    )
    assert list(palette.indexed(theme, strip).tobytes()) == list(range(len(colours)))


@pytest.mark.parametrize("name", THEMES)
def test_the_palette_keeps_edges_close_to_full_colour(name):
    tile = tiles(Scene(diagram("chess", a1=Piece("Q", Color.WHITE)), Style(name)))["a1"]
    queen = sprite(Figure(Color.WHITE, "queen"), tile.width)
    exact = Image.new("RGB", tile.size, find_theme(name).plain[1])
    exact.paste(queen, mask=queen)
    assert max(ImageStat.Stat(ImageChops.difference(tile, exact)).rms) < 4


def test_the_store_forgets_what_was_used_longest_ago():
    store = cache.Store(limit=35_000)
    for key in "abcad":
        if store.get(key) is None:
            store.put(key, Image.new("P", (90, 100)))
    assert [key for key in "abcd" if store.get(key) is not None] == ["a", "c", "d"]
    assert store.size <= store.limit


def test_threads_sharing_a_tiny_cache_draw_the_same_pictures(monkeypatch):
    scenes = [scene for game in ("super", "scacchocast") for scene in game_scenes(game)[::4]]
    expected = [png(scene) for scene in scenes]
    monkeypatch.setattr(cache, "STORE", cache.Store(limit=2**20))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(png, scenes)) == expected
    assert 0 < cache.STORE.size <= 2**20


@pytest.mark.parametrize("game", GAMES)
def test_each_frame_is_the_picture_of_its_position(game):
    scenes = game_scenes(game)[:8]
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
