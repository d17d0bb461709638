"""Reading and writing game records: PGN, and bare lists of moves.

`scanner` and `split_games` cut the text into games and words without knowing any rule. `headers` finds where
a game starts, `movetext` joins its words into moves, `replay` plays them and `reader` settles the result.
"""

from rules.records.decoding import decode
from rules.records.limits import MAX_BYTES
from rules.records.reader import GameRecord, numbered_length, read_games, read_line, read_records
from rules.records.writer import write_pgn

__all__ = [
    "MAX_BYTES",
    "GameRecord",
    "decode",
    "numbered_length",
    "read_games",
    "read_line",
    "read_records",
    "write_pgn",
]
