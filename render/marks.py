"""Decides which marks a scene puts on which squares. Nothing is drawn here."""

from collections.abc import Sequence
from itertools import chain, groupby, repeat
from typing import NamedTuple

from render.arrows import ArrowKind
from render.scene import Scene
from render.sprites import Figure, figure
from render.themes import INKS
from render.tiles import Tile
from rules import Action, ActionKind, Piece, Square

_ARROW_KINDS = {
    ActionKind.SHOT: ArrowKind.SHOT,
    ActionKind.RETREAT: ArrowKind.RETREAT,
    ActionKind.TOKEN: ArrowKind.TOKEN,
    ActionKind.CASTLE: ArrowKind.CASTLE,
}


class Arrow(NamedTuple):
    kind: ArrowKind
    path: tuple[Square, ...]
    ink: str = INKS[0]


class BoardMarks:
    """A scene's marks: the tiles that are not bare squares, the arrows in drawing order, and step numbers."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.tiles = {
            square: Tile(square.is_dark, self._figure(piece))
            for square, piece in scene.diagram.pieces.items()
        }
        self.arrows: list[Arrow] = []
        self.steps: dict[int, Square] = {}
        self._mark_path(ArrowKind.EARLIER, scene.earlier)
        for action in scene.earlier:
            self._tile(action.target).background = "moved"
        for action in scene.actions:
            self._mark_action(action)
        for arrow, moves in ((ArrowKind.OPPOSED, scene.opposed), (ArrowKind.ADVISED, scene.advised)):
            for actions in moves:
                self._mark_path(arrow, actions)
                for action in actions:
                    self._tile(action.origin).marked |= action.kind is ActionKind.TURN
        for number, square in enumerate(scene.numbered, 1):
            self.steps[number] = square
            self._tile(square)
        for check in scene.diagram.checks:
            self._tile(check.king).in_check = True
            self._tile(check.origin).gives_check = True
            self._add_arrow(ArrowKind.CHECK, (check.origin, *check.via, check.king))
        if scene.focus is not None:
            self._tile(scene.focus).background = "focused"
        for square, kind in scene.reach:
            self._tile(square).reach |= {kind}
        for square, ink in zip(scene.marked, chain(scene.mark_inks, repeat(INKS[0])), strict=False):
            self._tile(square).marked, self._tile(square).ink = True, ink
        for (origin, target), ink in zip(
            scene.arrows, chain(scene.arrow_inks, repeat(INKS[0])), strict=False
        ):
            self._tile(origin).marked |= origin == target
            self._add_arrow(ArrowKind.USER, (origin, target), ink)

    def _mark_action(self, action: Action) -> None:
        self._tile(action.origin).background = self._tile(action.target).background = "moved"
        self._tile(action.target).shot |= action.kind is ActionKind.SHOT
        self._tile(action.target).turned |= action.kind is ActionKind.TURN
        for square, piece in action.removed:
            self._tile(square).removed = self._figure(piece)
        self._mark_path(_ARROW_KINDS.get(action.kind, ArrowKind.MOVE), (action,))
        if action.step:
            self.steps.setdefault(action.step, action.target)

    def _mark_path(self, kind: ArrowKind, actions: Sequence[Action]) -> None:
        for action in actions:
            # Castling's two arrows would lie on one another, so only the King has one.
            if action.kind is not ActionKind.CASTLE or action.piece.letter == "K":
                self._add_arrow(kind, (action.origin, *action.via, action.target))

    def _add_arrow(self, kind: ArrowKind, squares: Sequence[Square], ink: str = INKS[0]) -> None:
        path = tuple(square for square, _ in groupby(squares))
        if len(path) > 1:
            self.arrows.append(Arrow(kind, path, ink))

    def _tile(self, square: Square) -> Tile:
        return self.tiles.setdefault(square, Tile(square.is_dark))

    def _figure(self, piece: Piece) -> Figure:
        return figure(piece, self._scene.diagram.variant.kinds[piece.letter], self._scene.style)
