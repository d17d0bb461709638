"""Crosstables and brackets as text. Names come last in a row, so that no script can break the columns."""

from collections.abc import Sequence

from render.tables.bracket import BracketSide, Rounds
from render.tables.crosstable import Cell, Crosstable, Tone


def crosstable_text(tables: Sequence[Crosstable], key: str) -> str:
    return "\n\n".join([*map(_table, tables), key])


def bracket_text(rounds: Rounds) -> str:
    blocks = ("\n".join([name, *(" – ".join(map(_side, match)) for match in ties)]) for name, ties in rounds)
    return "\n\n".join([*blocks, "(1): seed | [½ 1]: results | *: goes through"])


def _table(table: Crosstable) -> str:
    grid = [["#", *table.columns, *table.totals]]
    grid += [[row.label, *map(_cell, row.cells), *row.totals] for row in table.rows]
    names = [table.heading, *(row.name + " (withdrawn)" * row.withdrawn for row in table.rows)]
    gap = "  " if any(cell.note for row in table.rows for cell in row.cells) else " "
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return "\n".join(
        gap.join(map(str.rjust, cells, widths)) + f"  {name}" for cells, name in zip(grid, names, strict=True)
    )


def _cell(cell: Cell) -> str:
    if cell.tone is Tone.SELF:
        return "x"
    return f"{cell.note} {cell.result.replace(' ', '')}".strip() or "."


def _side(side: BracketSide) -> str:
    if not side.seed:
        return side.name or "?"
    return f"({side.seed}) {side.name}" + f" [{side.score}]" * bool(side.score) + " *" * side.won
