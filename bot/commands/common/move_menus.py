"""The lists of piece, destination and detail from which a move is picked."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.chat.messages import MENU_LENGTH, Choice
from rules import Diagram, Move, Square, Step

Options = Sequence[Move | Step]


class MenuPage(NamedTuple):
    prompt: str
    items: tuple[Choice, ...]
    """Empty if no move fits."""
    buttons: tuple[Choice, ...]
    """To the list's other pages, and back."""


def _grouped(options: Options, key: Callable[[Move | Step], Square]) -> dict[Square, list[Move | Step]]:
    groups = defaultdict(list)
    for option in options:
        groups[key(option)].append(option)
    return dict(sorted(groups.items()))


@dataclass(frozen=True, slots=True)
class MoveMenus:
    diagram: Diagram
    options: Options
    menu_line: str
    """The command that shows a list. `piece=`, `to=` and `page=` are added to it."""
    line_for: Callable[[Move | Step], str]
    stage: int
    typed: str | None = None
    """As `Choice.typed`, for every choice."""

    def page(self, piece: str | None, to: str | None, number: int | None) -> MenuPage:
        """The next question, given the piece and the square picked so far, and the choices that answer it."""
        prompt, items = self._level(piece, to)
        pages = range(1, max(len(items) - 1, 0) // MENU_LENGTH + 2)
        page = min(max(number or 1, 1), pages[-1])
        buttons = [
            self._choice(f"List {each}", f"{self._line(piece, to)} page={each}")
            for each in pages
            if each != page
        ]
        if piece:
            buttons.append(self._choice("Back", self._line(piece if to else None, None)))
        part = f" (list {page} of {len(pages)})" if len(pages) > 1 else ""
        return MenuPage(
            prompt + part, tuple(items[(page - 1) * MENU_LENGTH : page * MENU_LENGTH]), tuple(buttons)
        )

    def _level(self, piece: str | None, to: str | None) -> tuple[str, list[Choice]]:
        by_piece, variant = _grouped(self.options, lambda option: option.origin), self.diagram.variant
        if piece is None:
            return "Which piece?", [
                self._piece(square, by_piece[square]) for square in sorted(by_piece, key=self._name)
            ]
        origin = variant.square(piece)
        if origin not in by_piece:
            return "", []
        by_target = _grouped(by_piece[origin], lambda option: option.target)
        if to is None:
            return f"{self._name(origin)} on {origin.name}: where to?", list(
                map(self._target, by_target.values())
            )
        ways = by_target.get(variant.square(to), [])
        return f"{self._name(origin)} {origin.name}–{to}: which way?", [
            self._final(each.detail or each.san, each) for each in ways
        ]

    def _line(self, piece: str | None, to: str | None) -> str:
        return self.menu_line + (f" piece={piece}" if piece else "") + (f" to={to}" if to else "")

    def _name(self, square: Square) -> str:
        return self.diagram.variant.kinds[self.diagram.pieces[square].letter].name

    def _piece(self, square: Square, options: Options) -> Choice:
        targets = " ".join(dict.fromkeys(option.target.name for option in options))
        return self._choice(
            f"{self._name(square)} on {square.name}", self._line(square.name, None), f"to {targets}"
        )

    def _target(self, ways: Options) -> Choice:
        first = ways[0]
        label = "Stay and turn" if first.target == first.origin else first.target.name
        if len(ways) == 1:
            return self._final(f"{label} · {first.san}", first)
        details = ", ".join(way.detail or way.san for way in ways)
        return self._choice(f"{label} …", self._line(first.origin.name, first.target.name), details)

    def _final(self, label: str, option: Move | Step) -> Choice:
        return self._choice(label, self.line_for(option), option.words)

    def _choice(self, label: str, line: str, detail: str = "") -> Choice:
        return Choice(label, line, self.stage, typed=self.typed, detail=detail)
