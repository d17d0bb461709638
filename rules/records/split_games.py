"""Cuts a file into games, and each game into its headers, words and result. No move is checked here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rules.errors import Unreadable, excerpt
from rules.records import endings, line_types
from rules.records.limits import MAX_BYTES, TOO_LARGE
from rules.records.scanner import PgnScanner, ScanError
from rules.text import DASHES, plain
from rules.values import FACINGS, Result

# A second one of these tags can only belong to the next game.
_ONCE = ("Event", "Site", "Date", "Round", "White", "Black", "Result", "Variant", "FEN")
_TAG_NAMES = {name.lower(): name for name in (*_ONCE, "SetUp", "Termination", "Ending", "Moves")}

_NUMBER = re.compile(rf"([1-9]\d{{0,5}})(?:[^\S\n]*+((?:[.…][^\S\n]*+)++|\))|(?![\w/{DASHES}]))")
_SEPARATOR = re.compile(r"""[;.…"“”„'‘’«»`]++|\$\d++""")
_COMMA = re.compile(",")
_ORIGIN = r"[A-Za-z♔-♟]\([a-nA-N]?\d{0,2}\)"  # R(j10)xh10
_FACING = r"(?<=\S)\((?:[NSEWnsew]{2}|[A-Za-z])\)"  # or the conker kept
_RESULT_AFTER_MARK = r"(?<=[+#!?])(?:1\W0|0\W1|1/2)"
_WORD = re.compile(rf"(?:{_ORIGIN}|{_FACING}|(?!{_RESULT_AFTER_MARK})[^\s{{}}()\[\];,$])++")
_USUAL_MOVE = re.compile(r"[A-Z]?[a-n]?x?[a-n](?:1[0-4]|[1-9])[+#]?(?!\S)")
"""An ordinary move. Most words match, and so skip the tests for prose, numbers and results."""
_ANYTHING = re.compile(r".")


@dataclass(slots=True)
class Word:
    """A move, or a part of one, as it was written."""

    text: str
    line: int
    number: int | None = None
    """The move number that stands just before it."""
    after_comma: bool = False


@dataclass(slots=True)
class RawGame:
    """One game as it was written, before any move is checked."""

    tags: dict[str, str] = field(default_factory=dict)
    labels: list[tuple[str, str]] = field(default_factory=list)
    """What lines such as `White: A. Name` say, in order."""
    title: str = ""
    words: list[Word] = field(default_factory=list)
    result: Result | None = None
    closing: endings.EndPhrase | None = None
    notes: list[str] = field(default_factory=list)
    fault: str = ""
    """The first thing that could not be read, as a clause that names its line."""

    @property
    def is_game(self) -> bool:
        return bool(self.tags or self.labels or self.words or self.result or self.closing or self.fault)


def split_games(text: str) -> Iterator[RawGame]:
    if len(text) > MAX_BYTES:
        raise Unreadable(TOO_LARGE)
    scanner = PgnScanner(text)
    first = True
    while scanner.more():
        raw = _read_game(scanner)
        # Labels alone make no further game: a closing note may say `White: kept the Rook's conker`.
        if (raw if first else replace(raw, labels=[])).is_game:
            yield raw
        first = False


def _read_game(scanner: PgnScanner) -> RawGame:
    """Read one game. After an error, skip to its end as well as possible, so that the next can be read."""
    scanner.begin_game()
    raw = RawGame()
    while scanner.more():
        try:
            if not _take_header(scanner, raw):
                break
        except ScanError as fault:
            if raw.fault and not scanner.tag_name():
                # Looking for the end of one open bracket after another would take very long.
                scanner.skip_game(tagged=bool(raw.tags))
                return raw
            raw.fault = raw.fault or str(fault)
            scanner.skip_line()
    try:
        _Movetext(scanner, raw).read()
    except ScanError as fault:
        raw.fault = raw.fault or str(fault)
        scanner.skip_game(tagged=bool(raw.tags))
    _take_forfeit(raw)
    return raw


def _take_header(scanner: PgnScanner, raw: RawGame) -> bool:
    """Read one tag, remark or header line. Return False if the headers are over."""
    if name := scanner.tag_name():
        name = _TAG_NAMES.get(name.lower(), name)
        if name in _ONCE and name in raw.tags:
            return False
        tag = scanner.peek_tag()
        raw.tags[name] = tag[1] if tag else ""
        if tag:
            scanner.advance(tag[2])
            return True
    return scanner.take_remark() is not None or _take_header_line(scanner, raw)


def _take_forfeit(raw: RawGame) -> None:
    """Read a final `0-0` or `+/-` as a forfeit if the Result tag agrees, or if `+/-` is the only word."""
    tagged = endings.forfeit_sign(raw.tags.get("Result") or dict(raw.labels).get("Result", ""))
    last = raw.words[-1] if raw.words and raw.result is None else None
    if last and last.number is None and last.text in endings.FORFEITS:
        result = endings.FORFEITS[last.text]
        if last.text == tagged or (len(raw.words) == 1 and result.winner):
            raw.words.pop()
            raw.result = result
    if tagged and not endings.FORFEITS[tagged].winner:
        raw.notes.append(f"The result {tagged}, a loss for both players, was read as no result.")


def _take_header_line(scanner: PgnScanner, raw: RawGame) -> bool:
    whole = scanner.rest_of_line()
    line = whole[: line_types.header_length(whole)]
    following = whole[len(line) :] or scanner.next_line()
    if line_types.is_labelled(line):
        raw.labels += _labels(line)
    elif line_types.is_divider(line):
        pass
    elif _is_title(line, following, tagged=bool(raw.tags)):
        raw.title = line.strip()
    elif not raw.is_game and line_types.is_title_with_moves(line, following):
        raw.title = line.strip()
        raw.notes.append(f"Line {scanner.line} was taken for a title: “{excerpt(line)}”")
    else:
        return False
    scanner.advance(scanner.at + len(line))
    return True


def _is_title(line: str, following: str, *, tagged: bool) -> bool:
    if result := endings.RESULT.match(line):
        line, following = line[result.end() :], ""
    if endings.read_phrase(line) or endings.forfeit_sign(line):
        return False
    # After tags come the moves, so there only a line above a numbered first move is a title.
    return line_types.is_title(line, following) and (not tagged or line_types.opens_game(following))


def _labels(line: str) -> list[tuple[str, str]]:
    _, *parts = line_types.LABEL.split(line)
    if not parts:
        return [("FEN", line)]
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return [(_TAG_NAMES[name.lower()], " ".join(value.split()).strip(" ;,")) for name, value in pairs]


class _Movetext:
    """Reads one game's moves and result, and stops where the next game begins."""

    def __init__(self, scanner: PgnScanner, raw: RawGame) -> None:
        self.scanner = scanner
        self.raw = raw
        self.number: int | None = None
        """The move number just read, until its move is read too."""
        self.latest = 0
        self.after_comma = False

    def read(self) -> None:
        while self.scanner.more() and not self.scanner.tag_name() and self._step():
            pass

    def _step(self) -> bool:
        """Read one token. Return False if the game is over."""
        scanner, raw = self.scanner, self.raw
        if raw.result is None and (move := scanner.take(_USUAL_MOVE)):
            self._add_word(move[0])
        elif (remark := scanner.take_remark()) is not None:
            self._remark(remark)
        elif raw.result is not None:
            return self._after_result()
        elif scanner.starts_line and line_types.is_divider(line := scanner.rest_of_line()):
            scanner.advance(scanner.at + len(line))
        elif result := scanner.take(endings.RESULT):
            raw.result = endings.result_of(result)
        elif number := scanner.peek(_NUMBER):
            return self._number(number)
        elif self._phrase():
            raw.result = Result.NONE
        elif scanner.take(_COMMA):
            self.after_comma = True
        elif not scanner.take(_SEPARATOR):
            return self._word_or_prose()
        return True

    def _remark(self, remark: str) -> None:
        words, scanner = self.raw.words, self.scanner
        if words and remark.strip().upper() in FACINGS and scanner.text[scanner.at - 1] == ")":
            words.append(Word(f"({remark.strip()})", scanner.line))
        elif closing := endings.read_phrase(remark):
            self.raw.closing = closing

    def _phrase(self) -> bool:
        phrase = self.scanner.peek(endings.PHRASE)
        if phrase is None:
            return False
        # "Black resigned too early, …" at the head of a line is commentary.
        rest = self.scanner.rest_of_line()[len(phrase[0]) :]
        if self.scanner.starts_line and rest.strip()[:1].isalpha():
            return False
        self.scanner.advance(phrase.end())
        self.raw.closing = endings.read_phrase(phrase[0])
        return True

    def _after_result(self) -> bool:
        """Read the rest of `Resigns 1-0` or `1-0, Black resigns`. Anything else belongs to the next game."""
        scanner, raw = self.scanner, self.raw
        if not scanner.starts_line and (scanner.take(_COMMA) or scanner.take(_SEPARATOR)):
            return True
        if result := scanner.peek(endings.RESULT):
            stated = endings.result_of(result)
            completes = raw.closing is not None and raw.result is Result.NONE
            if not completes and (scanner.starts_line or stated is not raw.result):
                return False
            raw.result = stated
            scanner.advance(result.end())
            return True
        return self._phrase()

    def _number(self, match: re.Match[str]) -> bool:
        number, words = int(match[1]), self.raw.words
        for_black = plain(match[2] or "").count(".") > 1
        goes_back = number < self.latest
        restarts = bool(words) and number in (1, words[0].number) and (goes_back or not for_black)
        if restarts and (len(words) > 1 or self.scanner.starts_line):
            return False
        self.scanner.advance(match.end())
        self.number = self.latest = number
        return True

    def _word_or_prose(self) -> bool:
        scanner, raw = self.scanner, self.raw
        if scanner.starts_line and raw.words and self.number is None:
            line, paragraph = scanner.rest_of_line(), scanner.starts_paragraph
            if self._heads_next_game(line, paragraph):
                return False
            if line_types.is_commentary(line, new_paragraph=paragraph):
                raw.notes.append(f"Line {scanner.line} was passed over as prose: “{excerpt(line)}”")
                scanner.advance(scanner.at + len(line.partition("{")[0]))
                return True
        word = scanner.take(_WORD) or scanner.take(_ANYTHING)
        if word and (text := plain(word[0])):
            self._add_word(text)
        return True

    def _add_word(self, text: str) -> None:
        self.raw.words.append(Word(text, self.scanner.line, self.number, self.after_comma))
        self.number, self.after_comma, self.raw.closing = None, False, None

    def _heads_next_game(self, line: str, paragraph: bool) -> bool:
        if line_types.is_labelled(line):
            return True
        following = self.scanner.next_line()
        return line_types.opens_game(following) and line_types.is_title(line, following if paragraph else "")
