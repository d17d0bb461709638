"""The cache of picture parts."""

from concurrent.futures import ThreadPoolExecutor

from PIL import Image

from render import cache, png
from tests.support.scenes import game_scenes


def test_the_cache_forgets_what_was_used_longest_ago():
    drawn = []

    @cache.cached
    def draw(key):
        drawn.append(key)
        return Image.new("P", (1000, cache.MAX_BYTES // 3500))

    for key in "abcad" + "acd" + "b":
        draw(key)
    assert drawn == list("abcdb")
    assert cache.CACHE.currsize <= cache.MAX_BYTES


def test_threads_sharing_an_overfull_cache_draw_the_same_pictures():
    scenes = [scene for game in ("super", "scacchocast") for scene in game_scenes(game)[::4]]
    expected = [png(scene) for scene in scenes]
    huge = Image.new("P", (1024, (cache.MAX_BYTES - 2**20) // 1024))
    evict_all_but_a_megabyte = cache.cached(lambda number: huge)

    def draw(number):
        evict_all_but_a_megabyte(number)
        return png(scenes[number])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw, range(len(scenes)))) == expected
    assert 0 < cache.CACHE.currsize <= cache.MAX_BYTES
