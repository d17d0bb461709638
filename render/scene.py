"""What a picture shows: a diagram and the marks on and around it."""

from dataclasses import dataclass

from rules import Action, Diagram, Piece, Reach, Square


@dataclass(frozen=True, slots=True)
class Style:
    """One viewer's preferences."""

    theme: str = "classic"
    flip: bool = False
    """Black at the bottom."""
    letters: bool = True
    """Whether unfamiliar pieces carry their letter."""


@dataclass(frozen=True, slots=True)
class LegendRow:
    """Pieces to be drawn with their names under the board."""

    heading: str
    pieces: tuple[Piece, ...]


@dataclass(frozen=True, slots=True)
class Scene:
    """Everything in one picture. Checks come from the diagram."""

    diagram: Diagram
    style: Style = Style()
    actions: tuple[Action, ...] = ()
    """The last move, or the steps of a draft."""
    lost: tuple[Piece, ...] | None = None
    """The pieces removed so far. Unless it is None, losses and the balance are drawn."""
    names: tuple[str, str] | None = None
    """White's name and Black's."""
    focus: Square | None = None
    """The square of the piece whose `reach` is shown."""
    reach: tuple[Reach, ...] = ()
    arrows: tuple[tuple[Square, Square], ...] = ()
    marked: tuple[Square, ...] = ()
    title: str = ""
    banner: str = ""
    """The game's result. With a banner, neither side is shown as to move."""
    halves: tuple[int, int] | None = None
    """How many halves a draft has left, and how many it began with."""
    legend: tuple[LegendRow, ...] = ()
    shows_turn: bool = True
    """False when the diagram's side to move is not the player who must act, as during a set-up."""
    earlier: tuple[Action, ...] = ()
    """The move before those actions, which is drawn more faintly."""
    advised: tuple[tuple[Action, ...], ...] = ()
    """Good moves that have not been played."""
    opposed: tuple[tuple[Action, ...], ...] = ()
    """Bad moves, threats or defences that have not been played."""
    numbered: tuple[Square, ...] = ()
    """Squares that get the numbers 1, 2 and so on."""
    arrow_inks: tuple[str, ...] = ()
    mark_inks: tuple[str, ...] = ()
    """The colours of `arrows` and `marked`, in their order. Those left over are green."""
    crop: tuple[Square, Square] | None = None
    """The corners of the part that is drawn: that nearest to a1, and the opposite one."""
