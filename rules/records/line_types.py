"""Tells a line of prose, such as a title or a closing note, from a line of moves.

The two mistakes are not equally bad. Prose taken for moves is refused with its line number, whereas
moves taken for prose would vanish. So a doubtful line counts as moves.
"""

import re

from rules.fen_formats import plain_fens
from rules.records.endings import PHRASE
from rules.records.limits import MAX_PROSE_LINE
from rules.registry import VARIANTS
from rules.text import plain, squeeze

LABEL = re.compile(r"\b((?ai:White|Black|Event|Site|Date|Round|Result|Variant|FEN|Moves))\s*:")
FEN_LINE = re.compile(r"(?i)(?:[a-z\d()]++/){7,}[a-z\d()]++(?: [\w,:-]+){0,6}")

_MOVE = (
    r"(?![A-E]\d\d\b)(?i:[a-z♔-♟]?(?:\(?[a-n]?\d{0,2}\)?[-x:*]?)[a-n](?:1[0-4]|[1-9])(?!\d)"
    r"|[o0]-[o0]|c\([nsew]+\))"
)
_MOVE_WORD = re.compile(rf"(?:\d+\.+)?{_MOVE}")
_NUMBER_WORD = re.compile(r"\d+\.*|\.+")
_FIRST_MOVE = re.compile(r"1 ?\.(?!\d{1,2}\.\d)")
_NUMBERED_MOVE = re.compile(rf"\d{{1,4}}[ .)]+{_MOVE}")
_MOVES_AFTER_TITLE = re.compile(rf"(?<=[\s:])1 ?[.…]+\s*{_MOVE}")
_SECOND_MOVE = re.compile(r"[\s,;]2 ?\.")
_ASIDE = re.compile(r"(?<!\S)\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}?")
_REAL_WORD = re.compile(r"\W*[^\W\d_]{4,}[\W\d]*")
_DIVIDER = re.compile(r"(?:[-=_*#~.·•] ?){3,}")
_MOST_MOVES_IN_TITLE = 2
_WORDS_OF_MOVES = {
    *(word for game in VARIANTS for kind in game.kinds.values() for word in kind.name.lower().split()),
    *("takes", "captures", "shoots", "castles", "check", "mate", "checkmate"),
}


def _words(line: str) -> list[str]:
    return [word for word in _ASIDE.sub(" ", line).split() if not _NUMBER_WORD.fullmatch(word)]


def _holds_moves(line: str) -> bool:
    if len(line) > MAX_PROSE_LINE or _FIRST_MOVE.match(line) or _NUMBERED_MOVE.match(line):
        return True
    words = _words(line)
    is_move = [bool(_MOVE_WORD.match(word)) for word in words]
    return bool(words) and (is_move[0] or 2 * sum(is_move) >= len(words))


def opens_game(line: str) -> bool:
    """Whether a game clearly begins with this line, so that nothing above it is one of its moves."""
    line = plain(line)
    return bool(_FIRST_MOVE.match(line) or LABEL.match(line) or re.match(r'1 |\[\w+ +["“]', line))


def header_length(line: str) -> int:
    """How many characters of a line are header: all, unless the moves or a comment begin on it."""
    moves = _MOVES_AFTER_TITLE.search(line)
    if moves and (LABEL.search(line, 0, moves.start()) or _SECOND_MOVE.search(line, moves.end())):
        line = line[: moves.start()]
    if label := re.search(r"(?i)\bMoves\s*:", line):
        line = line[: label.end()]
    return len(line.partition("{")[0])


def is_labelled(line: str) -> bool:
    """Whether the line gives facts about a game, as `White: A. Name` and a bare FEN do."""
    line = plain(line)
    label = LABEL.search(line)
    return bool(FEN_LINE.fullmatch(plain_fens(line)) or (label and not _holds_moves(line[: label.start()])))


def is_title(line: str, following: str) -> bool:
    """Whether a line that stands where a game could begin is prose."""
    line = plain(line)
    words = _words(line)
    has_word = any(map(_REAL_WORD.fullmatch, words))
    if _FIRST_MOVE.match(line) and _FIRST_MOVE.match(plain(following)):
        # `1. Smith v Jones`, with the real first move below it.
        return has_word and not any(re.search(r"\d", word) for word in words) and not PHRASE.search(line)
    if _holds_moves(line):
        return False
    return has_word or len(words) > 2 or opens_game(following) or is_divider(line)


def is_title_with_moves(line: str, following: str) -> bool:
    """Whether a line such as `e4 openings` is a title: it could not be played, and a game begins below it."""
    line = plain(line)
    if _NUMBERED_MOVE.match(line) or _FIRST_MOVE.match(line) or "(" in _ASIDE.sub("", line):
        return False
    words = _words(line)
    prose = [word for word in words if _REAL_WORD.fullmatch(word) and squeeze(word) not in _WORDS_OF_MOVES]
    moves = sum(1 for word in words if _MOVE_WORD.match(word))
    return bool(prose) and moves <= _MOST_MOVES_IN_TITLE and not PHRASE.search(line) and opens_game(following)


def is_divider(line: str) -> bool:
    """Whether the line is only a divider, such as a row of dashes."""
    return _DIVIDER.fullmatch(plain(line)) is not None and line.strip() != "..."


def is_commentary(line: str, *, new_paragraph: bool) -> bool:
    """Whether a line among a game's moves is a sentence. Only a new paragraph may quote a move."""
    line = plain(line)
    words = _words(line)
    if _holds_moves(line) or sum(1 for word in words if _REAL_WORD.fullmatch(word)) < 2:
        return False
    return new_paragraph or not any(map(_MOVE_WORD.match, words))
