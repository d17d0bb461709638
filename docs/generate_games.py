"""Writes docs/games/: a page for each game, from the texts and diagrams that the `rules` command shows.

Run it from the project's root: python -m docs.generate_games
"""

import json
from collections.abc import Iterator
from pathlib import Path

from render import LegendRow, Scene, png
from rules import VARIANTS, Variant
from rules.guide import PieceGuide, guide

FOLDER = Path(__file__).parent / "games"
MEASURED = FOLDER / "measured"
"""`python -m benchmarks.tuning --measure` writes a file there for each game."""
PICTURE_WIDTH = 420
USUAL_VALUES = "The given values are the usual ones."
GIVEN_BY = {
    "super": "The given values are the author's for the new pieces, and about the usual ones for the others.",
    "europan": "The given values are the author's for the new pieces, and the usual ones for the others.",
    "scacchocast": f"{USUAL_VALUES} We know of none by the author for a conker.",
    "combination": "The given values are the author's.",
    "armies": "The given values are the usual ones for the orthodox pieces, and our rough ones for the rest.",
}


def pages() -> dict[str, str]:
    """The text of each page, by file name."""
    return {"README.md": _index()} | {f"{game.id}.md": "\n\n".join(_blocks(game)) + "\n" for game in VARIANTS}


def scenes() -> dict[str, Scene]:
    """Each picture, by its path from the pages."""
    found = {}
    for game in VARIANTS:
        topics = guide(game)
        legend = tuple(LegendRow(*row) for row in topics.legend.items())
        found[_path(game, "start")] = Scene(game.position().diagram, legend=legend, shows_turn=False)
        for page in (*topics.pieces, *topics.topics):
            reach = page.diagram.reach(page.square)
            scene = Scene(page.diagram, focus=page.square, reach=reach, shows_turn=False)
            found[_path(game, page.title)] = scene
    return found


def main() -> None:
    for stale in FOLDER.glob("*/*.png"):
        stale.unlink()
    for name, scene in scenes().items():
        (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / name).write_bytes(png(scene))
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8")


def _index() -> str:
    rows = (
        f"| [{game.name}]({game.id}.md) | `{game.id}` | {game.files}×{game.ranks} | {game.summary} |"
        for game in VARIANTS
    )
    return "\n".join(
        [
            "# The games",
            "",
            "| Game | Id | Board | In a line |",
            "|---|---|---|---|",
            *rows,
            "",
            "`python -m docs.generate_games` writes these pages. Edit the text in `rules/games/*/guide.py`.",
            "",
        ]
    )


def _blocks(game: Variant) -> Iterator[str]:
    topics = guide(game)
    yield f"# {game.name}"
    yield f"{topics.credit} To play it, send `/play {game.id}`."
    yield _picture(_path(game, "start"), f"The start of {game.name}, and its pieces")
    yield _markdown(topics.summary)
    yield "## Advice"
    yield "\n".join(f"- {point}" for point in topics.advice)
    for heading, section in (("Pieces", topics.pieces), ("Special rules", topics.topics)):
        yield f"## {heading}"
        for page in section:
            yield from _topic(game, page)
    yield from _measured(game)
    yield "## Rulings"
    yield "Where the game's own rules leave a case open, Oddboard decides it like this."
    yield "\n".join(f"- {ruling}" for ruling in topics.rulings)


def _measured(game: Variant) -> Iterator[str]:
    file = MEASURED / f"{game.id}.json"
    if not file.exists():
        return
    figures = json.loads(file.read_bytes())
    yield "## Measured values"
    yield (
        f"From {figures['games']:,} quick games of the computer against itself, some of them begun with "
        "uneven material. Results were regressed on the material, and scaled so that the pieces at the start "
        "add up to their given values. The brackets hold 95% intervals. "
        "See [the method and its limits](../engine.md#measuring-pieces-and-armies)."
    )
    yield GIVEN_BY.get(game.id, USUAL_VALUES)
    rows = ["| Piece | Given | Measured |", "|---|---|---|"]
    for letter, (value, low, high) in figures["values"].items():
        kind = game.kinds.get(letter)
        named = f"{kind.name} ({letter}) | {kind.value:g}" if kind else f"a {letter} | none"
        rows.append(f"| {named} | {value:.1f} ({low:.1f} to {high:.1f}) |")
    yield "\n".join(rows)
    if figures["armies"]:
        yield "Each army's share of the points against each other, with both colours, from the even games:"
        rows = ["| Army | Against | Games | Score |", "|---|---|---|---|"]
        for pair, (games, score, low, high) in figures["armies"].items():
            armies = " | ".join(f"`{army}`" for army in pair.split(":"))
            rows.append(f"| {armies} | {games} | {score:.0%} ({low:.0%} to {high:.0%}) |")
        yield "\n".join(rows)


def _topic(game: Variant, page: PieceGuide) -> Iterator[str]:
    yield f"### {page.heading}"
    yield _markdown(page.moves)
    yield _picture(_path(game, page.title), f"Where the {page.diagram.name_on(page.square)} can go")
    rows = (f"| `{move}` | {effect} |" for move, effect in page.examples.items())
    yield "\n".join(["| Type | Here it |", "|---|---|", *rows])
    if page.rulings:
        yield "\n>\n".join(f"> **Ruling.** {ruling}" for ruling in page.rulings)


def _markdown(text: str) -> str:
    """Chat's bullets as a Markdown list, which needs a blank line on either side."""
    lines: list[str] = []
    listed = False
    for line in text.split("\n"):
        bullet = line.startswith("• ")
        if line and lines and lines[-1] and bullet != listed:
            lines.append("")
        lines.append(f"- {line[2:]}" if bullet else line)
        listed = bullet
    return "\n".join(lines)


def _path(game: Variant, title: str) -> str:
    return f"{game.id}/{title.lower().replace(' ', '-')}.png"


def _picture(path: str, alt: str) -> str:
    return f'<img src="{path}" alt="{alt}" width="{PICTURE_WIDTH}">'


if __name__ == "__main__":
    main()
