"""Pictures of boards, and the files in which they are sent."""

from typing import NamedTuple

from msgspec import Struct

import render
from bot.chat.messages import File
from club.game import Game, LastMove, Ply, lost_pieces
from club.people import COMPUTER, Person, Preferences
from render import LegendRow, Scene, Style
from rules import Color, Diagram, Move, Position, find_variant

MAX_ALT = 1000


class BoardPicture(Struct, frozen=True, omit_defaults=True):
    """A description of a game's board in stable text, which can be stored in the outbox."""

    name: str
    alt: str
    variant: str
    fen: str
    names: tuple[str, str]
    theme: str
    flip: bool
    letters: bool
    game: str = ""
    last: LastMove | None = None
    earlier: LastMove | None = None
    """The move before the last, if that has not been shown yet."""
    lost: str | None = None
    """The letters of the removed pieces; None until the set-up is done."""
    banner: str = ""
    legend: tuple[tuple[str, str], ...] = ()
    """Rows of a heading and piece letters, capitals for White."""

    def scene(self) -> Scene:
        variant = find_variant(self.variant)
        move, title = None, [self.game and f"Game {self.game}"]
        earlier = self.earlier.replay(variant) if self.earlier else None
        if earlier:
            title.append(numbered(*earlier))
        if self.last:
            before, move = self.last.replay(variant)
            title.append(numbered(before, move))
        return Scene(
            diagram=move.after.diagram if move else variant.diagram(self.fen),
            style=Style(self.theme, self.flip, self.letters),
            actions=move.actions if move else (),
            earlier=earlier[1].actions if earlier else (),
            lost=None if self.lost is None else lost_pieces(self.lost),
            names=self.names,
            title=" · ".join(filter(None, title)),
            banner=self.banner,
            legend=tuple(LegendRow(heading, lost_pieces(letters)) for heading, letters in self.legend),
            shows_turn=self.lost is not None,
        )


def numbered(position: Position | Diagram, move: Move | Ply) -> str:
    """A move with its number, such as `3… Nf6`."""
    return f"{position.move_number}{'.' if position.turn is Color.WHITE else '…'} {move.san}"


def style_for(preferences: Preferences, side: Color | None = None, flip: bool | None = None) -> Style:
    """The style for a person who plays `side`, or who only watches. `flip` overrides their preference."""
    usual = preferences.own_side_down and side is Color.BLACK
    return Style(preferences.theme, usual if flip is None else flip, preferences.letters)


def style_in(game: Game, viewer: Person, flip: bool | None = None) -> Style:
    """The style for someone who looks at a game. Against the computer its player's side is at the bottom."""
    if flip is None and game.against_computer:
        flip = game.white == COMPUTER
    return style_for(viewer.preferences, game.color_of(viewer.id), flip)


def png_file(name: str, data: bytes, alt: str, *, spoiler: bool = False) -> File:
    size = int.from_bytes(data[16:20]), int.from_bytes(data[20:24])
    return File(f"{name}.png", data, "image/png", alt[:MAX_ALT], size, spoiler)


def gif_file(name: str, data: bytes, alt: str) -> File:
    size = int.from_bytes(data[6:8], "little"), int.from_bytes(data[8:10], "little")
    return File(f"{name}.gif", data, "image/gif", alt[:MAX_ALT], size)


def drawn(scene: Scene, name: str, alt: str, *, spoiler: bool = False) -> File:
    """The scene as a PNG file. Slow: call it off the event loop."""
    return png_file(name, render.png(scene), alt, spoiler=spoiler)


class ReplyPicture(NamedTuple):
    """A picture for a reply, and its position in words and in characters."""

    file: File
    words: str
    characters: str

    @staticmethod
    def of(scene: Scene, name: str, alt: str, spoiler: bool = False) -> "ReplyPicture":
        """Draw a scene. Slow: call it off the event loop."""
        return ReplyPicture(
            drawn(scene, name, alt, spoiler=spoiler), scene.diagram.describe(), scene.diagram.text()
        )
