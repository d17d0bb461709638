"""The colours of each theme. No two marks differ by colour alone."""

from dataclasses import dataclass

from render.art import ACCENT, Colour

INKS = ("green", "red", "blue", "purple", "yellow")


@dataclass(frozen=True, slots=True, eq=False)
class Theme:
    """Each pair is for a light and a dark square."""

    plain: tuple[Colour, Colour]
    moved: tuple[Colour, Colour]
    focused: tuple[Colour, Colour]
    frame: Colour
    panel: Colour
    muted: Colour
    """The colour of coordinates and labels on the frame."""
    move: Colour
    hint: Colour
    """The colour of the marks for where a piece can go, and of a user's own arrows and rings."""
    danger: Colour
    retreat: Colour

    def ink(self, name: str) -> Colour:
        """One of `INKS`, for a user's own arrows and rings."""
        return dict(zip(INKS, (self.hint, self.danger, self.move, self.retreat, ACCENT), strict=True))[name]


_THEMES = {
    "classic": Theme(
        plain=((240, 220, 184), (184, 140, 100)),
        moved=((228, 224, 128), (184, 172, 72)),
        focused=((164, 196, 136), (128, 160, 96)),
        frame=(40, 36, 32),
        panel=(68, 64, 56),
        muted=(200, 192, 176),
        move=(32, 96, 168),
        hint=(28, 116, 60),
        danger=(212, 32, 32),
        retreat=(124, 52, 164),
    ),
    # Blue against yellow and vermilion, at different lightnesses, survives each kind of colour blindness.
    "contrast": Theme(
        plain=((228, 236, 244), (116, 152, 196)),
        moved=((252, 240, 120), (224, 200, 48)),
        focused=((168, 236, 220), (104, 204, 184)),
        frame=(0, 0, 0),
        panel=(52, 56, 64),
        muted=(236, 236, 236),
        move=(0, 48, 128),
        hint=(0, 72, 60),
        danger=(204, 60, 0),
        retreat=(112, 24, 104),
    ),
}
THEMES = tuple(_THEMES)


def find_theme(name: str) -> Theme:
    if name not in _THEMES:
        raise ValueError(f"There is no theme called {name!r}. Choose {' or '.join(THEMES)}.")
    return _THEMES[name]
