"""Writes docs/gallery.md and its pictures. Run it as `python -m docs.generate_gallery`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from render import LegendRow, Scene, Style, gif, png
from rules import VARIANTS, Color, Piece, Position, find_variant
from rules.records import read_line

DOCS = Path(__file__).parent
FOLDER = "gallery"
COLUMNS = 2
ANIMATION_BYTES = 500_000

FINALISTS_1988 = ("Henry Schmidt", "Henk Hellmund")
MIDDLE_GAMES = {
    "super": """
        Df4 De7 e4 Nc8 Nc3 b8 Dd3 Bb9 Nh3 Dd7 Af3 Nh8 Df5 Dxf5 Dxf5 Qc7 Bf4 Nd6 Qd3 Ae9 Nd5 Qd8 Cg4(N) f8
        i3 De6 Cg5(NW) Qe8 Nf6 Qd9 Qxd6 Qxd6 Bxd6 Dxf5 exf5 Bxf5 c3 Cg7(S) Ch4(N) Cg6(W) Ne8 Kd9 Ch7(N) Nf7
        Axf7""",
    "scacchocast": "Ne3ø Nf6 c4 Nc6 b3 e5 Nc3 Bc5 d3 O-O Ned5 d6 e4 Nxd5 Nxd5 Bd4 Rb1 b6 Bd2 Rb8 Be2 Na6ø",
    "europan": "f7 Cj11 Ce4 d10 Cf6 f9 Zf4 g9 Jk4 Bl8 Cj3 Bj6 Cfg4 Ck9 Jh3 Zf11 Cf6*g9",
    "combination": """
        Nc3,Nj3,Ni5,d3 Nj12,Ni10,Ne12,Nf10 Nd5,Nh7,Ndf6,b3 Nh8,Ng8,Nxf6,l12 Nxf6,Nh7,m3,m4 Bf7,Ch12
        Aj8,Cf3 Ce9,d12,d11 m5,Cf6,f3 Ah9,Bc12 k3,Axf7,f4""",
    "armies": "Hd3 Mb6 Hfe3 Mg6 Ic3 h5 If3 Mf6 Ie4 Me6 Hd5 Mbc6 Oe3 Mxe4 Oxe4 f5 Of3 e6 Oe3 Sh7 O-O",
    "chess": "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 O-O Bg4 h3 h5 d3 Qf6 Nbd2 Ne7 Re1 Ng6 d4",
}
MIDDLE_GAME_OPTIONS = {"armies": {"armies": "nutty:rookies"}}

INTRODUCTION = """\
# Gallery

Every kind of picture that Oddboard draws of a board. `python -m docs.generate_gallery` makes this page.
"""
ARTWORK = """\
## Changing the artwork

| to change | edit | then run |
|---|---|---|
| a piece | its `art-NAME` group in `render/art/pieces.svg` | `python -m render.art.build` |
| a theme's colours | `render/themes.py` | |
| which marks a move gets | `render/marks.py` | |

A game names each piece's drawing in `PieceKind.art`. The build writes the PNG masters, which ship in the
package; only the build needs resvg. Pictures are composed of ready-made tiles in a palette of at most 255
colours, so a new colour also needs a ramp in `render/palette.py`. All ready-made parts share one 24 MiB
cache. `python -m benchmarks.picture` measures speed and size.

HarfBuzz shapes all text, with the [fonts in the package](../render/fonts/README.md), so Arabic and Indic
letters join on any host. Chinese, Japanese, Korean, rarer scripts and most emoji come from a pixel font in
one colour.
"""


class Exhibit(NamedTuple):
    name: str
    caption: str
    scene: Scene


def played(start: Position, moves: str) -> list[Scene]:
    """The picture after each move."""
    scenes: list[Scene] = []
    lost: tuple[Piece, ...] = ()
    for move in read_line(start, moves):
        lost += move.removed
        scenes.append(Scene(move.after.diagram, actions=move.actions, lost=lost))
    return scenes


def after(game: str, moves: str, fen: str | None = None) -> Scene:
    return played(find_variant(game).position(fen), moves)[-1]


def middle_game(game: str, more: str = "") -> list[Scene]:
    variant = find_variant(game)
    start = variant.setup(MIDDLE_GAME_OPTIONS.get(game, {})).position or variant.position()
    scenes = played(start, f"{MIDDLE_GAMES[game]} {more}")
    return [replace(scene, names=FINALISTS_1988) for scene in scenes] if game == "super" else scenes


def reach_of(game: str, fen: str, name: str) -> Scene:
    variant = find_variant(game)
    diagram, square = variant.diagram(fen), variant.square(name)
    return Scene(diagram, focus=square, reach=diagram.reach(square))


def games() -> list[Exhibit]:
    exhibits = []
    for variant in VARIANTS:
        start = Scene(variant.position().diagram)
        exhibits.append(Exhibit(f"{variant.id}-start", f"{variant.name}: the start", start))
        exhibits.append(Exhibit(f"{variant.id}-middle", "A middle game", middle_game(variant.id)[-1]))
    return exhibits


def last_moves() -> list[Exhibit]:
    retreat = "4k5/pp1p2pp2/10/10/5c(N)4/5p4/5N4/10/PP1D2PP2/4K5 b"
    draft = find_variant("combination").position().draft().add("h3,h4,Nj3")
    drafted = Scene(draft.diagram, actions=draft.actions, halves=(draft.halves_left, draft.halves_total))
    corner = "r6k5r/ppp2pp1pp1ppp/14/14/14/14/14/7G6/14/14/14/14/PPP2PPPPP2PP/R6K5R w"
    return [
        Exhibit(
            "sweep",
            "A Cyclops's sweep: a cross on each square where a piece was removed",
            middle_game("super", "Kxe8 Cxh9xh10(E)")[-1],
        ),
        Exhibit("retreat", "A blind retreat: chevrons", after("super", "f6f3(W)", retreat)),
        Exhibit("turn", "A Cyclops turns on the spot", after("super", "Cd1(N)")),
        Exhibit("en-passant", "En passant", after("chess", "e4 Nf6 e5 d5 exd6")),
        Exhibit("shot", "A shot: dashes, and the victim in the sights", after("super", "Af3 f7 Axf7")),
        Exhibit("conker", "A conker move: beads from a conker", after("scacchocast", "e4 e5 Ke2 d6 e2g3(B)")),
        Exhibit("draft", "A Combination turn being built: numbered steps, and the halves left", drafted),
        Exhibit("check", "A check, traced from the piece that gives it", after("europan", "Gi8", corner)),
    ]


def reaches() -> list[Exhibit]:
    crowd = "4k5/3p3p2/10/6n3/10/4C(NE)5/3P2A3/10/6p3/4K5"
    return [
        Exhibit("reach-cyclops", "Moves, captures and blind retreats", reach_of("super", crowd, "e5")),
        Exhibit(
            "reach-archer",
            "Moves, a capture and shots",
            reach_of("super", "5k4/4r5/10/5p4/10/n3A5/10/10/10/5K4", "e5"),
        ),
        Exhibit("reach-conker", "Conker moves", reach_of("scacchocast", "4k3/8/2p5/8/3N4/8/8/4K3", "d4")),
        Exhibit(
            "reach-steps",
            "First and second steps",
            reach_of("combination", "7k6/14/14/14/14/7p6/14/6N7/14/14/14/14/14/7K6", "g7"),
        ),
    ]


def extras() -> list[Exhibit]:
    chess, armies = find_variant("chess"), find_variant("armies")
    f3, g5, c4, f7 = map(chess.square, ("f3", "g5", "c4", "f7"))
    opening = after("chess", "e4 e5 Nf3 Nc6 Bc4 Nf6").diagram
    marked = Scene(opening, arrows=((f3, g5), (c4, f7)), marked=(f7,), title="Two pieces against f7")
    mate = replace(after("super", "Cg4(NW) a8 Ce6(N) a7 Ce7(N)"), banner="1–0 · White wins by checkmate")
    attacked = read_line(chess.position(), "e4 e5 Qh5 Nc6 Bc4")[-1].after
    good, bad = ((attacked.read(move).move.actions,) for move in ("g6", "Nf6"))
    advice = Scene(attacked.diagram, advised=good, opposed=bad, title="3… Nf6?? Better: g6")
    answered = replace(after("chess", "e4 Nf6"), earlier=after("chess", "e4").actions)
    choice = armies.setup()
    while choice.question and not any(option.preview for option in choice.question.choices):
        choice = choice.answer(choice.question.choices[0].answer)
    offered = choice.question.choices if choice.question else ()
    rows = tuple(LegendRow(option.label, option.preview) for option in offered if option.preview)
    letters = find_variant("europan").kinds
    legend = (LegendRow("The pieces", tuple(Piece(letter, Color.BLACK) for letter in letters)),)
    return [
        Exhibit("marked", "A title, arrows and a marked square", marked),
        Exhibit(
            "advice", "Advice: a solid arrow for a good move, a dotted one for a bad move or a threat", advice
        ),
        Exhibit("answer", "A move against the computer, fainter, and its answer", answered),
        Exhibit("result", "The result", mate),
        Exhibit("army-draft", "The army draft", Scene(choice.diagram, legend=rows, shows_turn=False)),
        Exhibit("legend", "A legend", Scene(find_variant("europan").position().diagram, legend=legend)),
    ]


def styles() -> list[Exhibit]:
    middle, armies = middle_game("super")[-1], middle_game("armies")[-1]
    plain = replace(armies, style=Style(letters=False), names=("Белые · 白 · श्वेत", "أسود · שחור"))
    contrast = Style("contrast")
    return [
        Exhibit(
            "flipped", "Flipped: the compass and the arrows turn too", replace(middle, style=Style(flip=True))
        ),
        Exhibit("plain", "Without letters; names in any script", plain),
        Exhibit("contrast", "The contrast theme", replace(middle, style=contrast)),
        Exhibit("contrast-reach", "Reach in the contrast theme", replace(reaches()[0].scene, style=contrast)),
    ]


def sections() -> dict[str, list[Exhibit]]:
    return {
        "The games": games(),
        "The last move, and check": last_moves(),
        "Where a piece can go": reaches(),
        "Around the board": extras(),
        "Personal settings": styles(),
    }


def _table(exhibits: Sequence[Exhibit]) -> str:
    cells = [f"![{shown.caption}]({FOLDER}/{shown.name}.png)<br>{shown.caption}" for shown in exhibits]
    rows = [
        [""] * COLUMNS,
        ["---"] * COLUMNS,
        *(cells[i : i + COLUMNS] for i in range(0, len(cells), COLUMNS)),
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def page() -> str:
    tables = [f"## {heading}\n\n{_table(exhibits)}" for heading, exhibits in sections().items()]
    animation = f"## Animation\n\n![The opening of the 1988 Super Chess final]({FOLDER}/super.gif)\n"
    return "\n".join([INTRODUCTION, *tables, animation, ARTWORK])


def main() -> None:
    folder = DOCS / FOLDER
    folder.mkdir(exist_ok=True)
    for stale in folder.iterdir():
        stale.unlink()
    for exhibits in sections().values():
        for exhibit in exhibits:
            (folder / f"{exhibit.name}.png").write_bytes(png(exhibit.scene))
    (folder / "super.gif").write_bytes(gif(middle_game("super"), ANIMATION_BYTES))
    (DOCS / "gallery.md").write_text(page(), encoding="utf-8")


if __name__ == "__main__":
    main()
