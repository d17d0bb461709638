"""A game as a GIF. Frames are encoded one at a time, each holding only the pixels that changed."""

from collections.abc import Iterator, Sequence

from PIL import GifImagePlugin, Image, ImageChops

from render import palette
from render.layout import Layout
from render.picture import compose
from render.scene import Scene

FRAME_MILLISECONDS = 1000
LAST_FRAME_MILLISECONDS = 4000

_SCALES = (1, 0.75, 0.55)
_LEAVE_IN_PLACE = 1
_TRAILER = b";"
_UNCHANGED = [255] + [0] * 255
_PROBE_FRAMES = 24
_GIVE_UP_RATIO = 1.5
"""An attempt is abandoned as soon as its projected size is this many times the limit."""


def gif(scenes: Sequence[Scene], max_bytes: int) -> bytes:
    """The scenes, of one game and in one style, as a looping animation of at most `max_bytes`.

    A game that does not fit is drawn smaller, and then with fewer frames; its end is always shown.
    Raises ValueError if there is no scene, or if not even one small frame fits.
    """
    if not scenes:
        raise ValueError("An animation needs at least one position.")
    for chosen, scale in _attempts(scenes):
        if data := _encode(chosen, scale, max_bytes):
            return data
    raise ValueError(f"Not even one small picture fits in {max_bytes:,} bytes.")


def _attempts(scenes: Sequence[Scene]) -> Iterator[tuple[Sequence[Scene], float]]:
    for scale in _SCALES:
        yield scenes, scale
    count, last = len(scenes), len(scenes) - 1
    while (count := count * 2 // 3) > 1:
        yield [scenes[round(index * last / (count - 1))] for index in range(count)], _SCALES[-1]
    yield scenes[-1:], _SCALES[-1]


def _encode(scenes: Sequence[Scene], scale: float, max_bytes: int) -> bytes | None:
    """The file, or None as soon as it is clear that it will be too large."""
    data = bytearray()
    opening = 0
    for index, chunk in enumerate(_chunks(scenes, scale)):
        data += chunk
        opening = opening or len(data)
        projected = (len(data) - opening) * len(scenes) / max(index, _PROBE_FRAMES)
        if len(data) + len(_TRAILER) > max_bytes or projected > max_bytes * _GIVE_UP_RATIO:
            return None
    return bytes(data + _TRAILER)


def _chunks(scenes: Sequence[Scene], scale: float) -> Iterator[bytes]:
    """The bytes of each frame. The first includes the file's header."""
    theme = Layout.of(scenes[0]).theme
    ends = [compose(scene, scale) for scene in (scenes[0], scenes[-1])]
    size = (ends[0].width, max(end.height for end in ends))
    previous = None
    for number, scene in enumerate(scenes, 1):
        frame = palette.canvas(theme, size)
        frame.paste(compose(scene, scale))
        duration = LAST_FRAME_MILLISECONDS if number == len(scenes) else FRAME_MILLISECONDS
        yield _first_frame(frame, duration) if previous is None else _next_frame(previous, frame, duration)
        previous = frame


def _first_frame(frame: Image.Image, duration: int) -> bytes:
    header, _ = GifImagePlugin.getheader(frame.copy(), info={"loop": 0})
    return b"".join([*header, *GifImagePlugin.getdata(frame, duration=duration, disposal=_LEAVE_IN_PLACE)])


def _next_frame(previous: Image.Image, frame: Image.Image, duration: int) -> bytes:
    before, after = (Image.frombytes("L", image.size, image.tobytes()) for image in (previous, frame))
    difference = ImageChops.difference(before, after)
    box = difference.getbbox() or (0, 0, 1, 1)
    patch = frame.crop(box)
    patch.paste(palette.TRANSPARENT, mask=difference.crop(box).point(_UNCHANGED))
    parts = GifImagePlugin.getdata(
        patch, box[:2], duration=duration, disposal=_LEAVE_IN_PLACE, transparency=palette.TRANSPARENT
    )
    return b"".join(parts)
