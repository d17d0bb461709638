"""Turns a game's course into the pages that a player asks for."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from rules import Color, Diagram, Piece, PieceKind, Square, Variant
from rules.board.movers import PieceSpec
from rules.diagram_input import read_diagram
from rules.diagram_input.piece_list import find_items
from rules.games.chess import guide as orthodox
from rules.guide.topics import Course, Topic
from rules.one_move.variant import BoardVariant
from rules.text import counted, look_up, squeeze


@dataclass(frozen=True, slots=True)
class PieceGuide:
    """The page of one piece, or of a rule such as castling, which `kind` then demonstrates."""

    kind: PieceKind
    title: str
    heading: str
    """The title, and for a piece its letter and value: "Archer (A), worth about 4 points"."""
    moves: str
    examples: Mapping[str, str]
    """Moves that White could type in the diagram, and what each does."""
    rulings: tuple[str, ...]
    diagram: Diagram
    square: Square
    """The marks to draw are `diagram.reach(square)`."""
    names: tuple[str, ...]
    """The names by which `find_piece` finds this page."""


@dataclass(frozen=True, slots=True)
class Guide:
    summary: str
    """The game in one screen."""
    credit: str
    advice: tuple[str, ...]
    rulings: tuple[str, ...]
    pieces: tuple[PieceGuide, ...]
    """The pieces' pages, the unfamiliar pieces first."""
    topics: tuple[PieceGuide, ...]
    """Castling, en passant, promotion and the game's own rules."""
    legend: Mapping[str, tuple[Piece, ...]]
    """The pieces to draw under the start position, by heading."""


@cache
def guide(variant: Variant) -> Guide:
    course = import_module(variant.guide_module).COURSE if variant.guide_module else _default_course(variant)
    taught = {topic.subject for topic in course.topics}
    piece_specs = variant.piece_specs if isinstance(variant, BoardVariant) else ()
    added = [_default_topic(variant, spec) for spec in piece_specs if spec.kind.letter not in taught]
    pages = {topic.subject: _page(variant, course, topic) for topic in (*added, *course.topics)}
    pieces = {subject: page for subject, page in pages.items() if subject in variant.kinds}
    groups = variant.piece_groups or {"Pieces": "".join(pieces)}
    return Guide(
        course.summary,
        course.credit,
        course.advice,
        tuple(ruling.text for ruling in course.rulings),
        tuple(pieces.values()),
        tuple(page for subject, page in pages.items() if subject not in pieces),
        {heading: tuple(Piece(letter, Color.WHITE) for letter in group) for heading, group in groups.items()},
    )


def find_piece(variant: Variant, text: str) -> PieceGuide:
    """The page of the piece or rule that `text` names; the refusal suggests the nearest."""
    pages = {page.title: page for page in (*guide(variant).pieces, *guide(variant).topics)}
    titles = {name: title for title, page in pages.items() for name in page.names}
    return pages[look_up(text, titles, f"{variant.name} piece or rule", {title: title for title in pages})]


def find_group(variant: Variant, text: str) -> str | None:
    """The legend heading, such as an army's name, that `text` names in full or by one of its words."""
    page, wanted = guide(variant), squeeze(text)
    if any(wanted == squeeze(name) for piece in page.pieces for name in piece.names):
        return None
    names = {name: heading for heading in page.legend for name in map(squeeze, (heading, *heading.split()))}
    return names.get(wanted) or names.get(f"{wanted}s")


def _default_course(variant: Variant) -> Course:
    """The course of a game for which none has been written."""
    return Course(
        summary=f"{variant.summary}\n\n{variant.how_to_move}",
        credit=f"{variant.name} is by {variant.author}.",
        advice=("Before each move, look at what your opponent's last one threatens.",),
        topics=(),
        rulings=(orthodox.CHECK_RULING, orthodox.ENDINGS_RULING),
    )


def _default_topic(variant: Variant, spec: PieceSpec) -> Topic:
    """The topic of a piece for which none has been written: it stands alone in the middle of the board."""
    kind, middle = spec.kind, Square((variant.files - 1) // 2, (variant.ranks - 1) // 2)
    reach = Diagram(variant, {middle: Piece(kind.letter, Color.WHITE)}).reach(middle)
    examples = {f"{kind.letter}{square.name}": f"moves to {square.name}" for square, _ in reach[:1]}
    text = f"The {kind.name} {spec.movement}."
    return Topic(kind.letter, text, f"White: {kind.letter}{middle.name}", examples)


def _page(variant: Variant, course: Course, topic: Topic) -> PieceGuide:
    board = read_diagram(topic.pieces, variant).fen.split()[0]
    diagram = variant.diagram(f"{board} w {topic.state}")
    square = variant.square(find_items(topic.pieces)[0].first)
    kind = variant.kinds[diagram.pieces[square].letter]
    if topic.subject == kind.letter:
        worth = f", worth about {counted(kind.value, 'point')}" if kind.value else ""
        title, heading = kind.name, f"{kind.name} ({kind.letter}){worth}"
        names = (kind.letter, kind.plural, *kind.aliases)
    else:
        title, heading, names = topic.subject, topic.subject, topic.aliases
    rulings = tuple(ruling.text for ruling in course.rulings if topic.subject in ruling.touches)
    return PieceGuide(
        kind, title, heading, topic.text, topic.examples, rulings, diagram, square, (title, *names)
    )
