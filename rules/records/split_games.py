"""Cuts a file into games, and each game into its heading, its words and its close. No move is judged here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rules.errors import Unreadable, excerpt
from rules.records import endings, prose
from rules.records.limits import MAX_BYTES, TOO_LARGE
from rules.records.scanner import Fault, Scanner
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
"""Most words are such, and need none of the tests for prose, numbers and results."""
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
class Score:
    """One game as text."""

    tags: dict[str, str] = field(default_factory=dict)
    labels: list[tuple[str, str]] = field(default_factory=list)
    """What lines such as `White: A. Name` say, in order."""
    title: str = ""
    words: list[Word] = field(default_factory=list)
    result: Result | None = None
    closing: endings.Closing | None = None
    notes: list[str] = field(default_factory=list)
    fault: str = ""
    """The first thing that could not be read, as a clause that names its line."""

    @property
    def is_game(self) -> bool:
        return bool(self.tags or self.labels or self.words or self.result or self.closing or self.fault)


def read_scores(text: str) -> Iterator[Score]:
    if len(text) > MAX_BYTES:
        raise Unreadable(TOO_LARGE)
    scanner = Scanner(text)
    first = True
    while scanner.more():
        score = _read_score(scanner)
        # A closing note may well say `White: kept the Rook's conker`.
        if (score if first else replace(score, labels=[])).is_game:
            yield score
        first = False


def _read_score(scanner: Scanner) -> Score:
    """After a fault it finds the game's end as best it can, so that the next game is read as itself."""
    scanner.begin_game()
    score = Score()
    while scanner.more():
        try:
            if not _take_heading(scanner, score):
                break
        except Fault as fault:
            if score.fault and not scanner.tag_name():
                # Looking for the end of one open bracket after another would take very long.
                scanner.skip_game(tagged=bool(score.tags))
                return score
            score.fault = score.fault or str(fault)
            scanner.skip_line()
    try:
        _Movetext(scanner, score).read()
    except Fault as fault:
        score.fault = score.fault or str(fault)
        scanner.skip_game(tagged=bool(score.tags))
    _take_forfeit(score)
    return score


def _take_heading(scanner: Scanner, score: Score) -> bool:
    """Reads one tag, remark or line, or says that the heading is over."""
    if name := scanner.tag_name():
        name = _TAG_NAMES.get(name.lower(), name)
        if name in _ONCE and name in score.tags:
            return False
        tag = scanner.peek_tag()
        score.tags[name] = tag[1] if tag else ""
        if tag:
            scanner.advance(tag[2])
            return True
    return scanner.take_remark() is not None or _take_heading_line(scanner, score)


def _take_forfeit(score: Score) -> None:
    """`0-0` and `+/-` close the moves where the Result tag says the same, and `+/-` where there are none."""
    tagged = endings.forfeit_sign(score.tags.get("Result") or dict(score.labels).get("Result", ""))
    last = score.words[-1] if score.words and score.result is None else None
    if last and last.number is None and last.text in endings.FORFEITS:
        result = endings.FORFEITS[last.text]
        if last.text == tagged or (len(score.words) == 1 and result.winner):
            score.words.pop()
            score.result = result
    if tagged and not endings.FORFEITS[tagged].winner:
        score.notes.append(f"The result {tagged}, a loss for both players, was read as no result.")


def _take_heading_line(scanner: Scanner, score: Score) -> bool:
    whole = scanner.rest_of_line()
    line = whole[: prose.heading_length(whole)]
    following = whole[len(line) :] or scanner.next_line()
    if prose.is_labelled(line):
        score.labels += _labels(line)
    elif prose.is_rule(line):
        pass
    elif _is_title(line, following, tagged=bool(score.tags)):
        score.title = line.strip()
    elif not score.is_game and prose.is_title_with_moves(line, following):
        score.title = line.strip()
        score.notes.append(f"Line {scanner.line} was taken for a title: “{excerpt(line)}”")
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
    return prose.is_title(line, following) and (not tagged or prose.opens_game(following))


def _labels(line: str) -> list[tuple[str, str]]:
    _, *parts = prose.LABEL.split(line)
    if not parts:
        return [("FEN", line)]
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return [(_TAG_NAMES[name.lower()], " ".join(value.split()).strip(" ;,")) for name, value in pairs]


class _Movetext:
    """Reads one game's moves and its close, and stops where the next game begins."""

    def __init__(self, scanner: Scanner, score: Score) -> None:
        self.scanner = scanner
        self.score = score
        self.number: int | None = None
        """The move number that awaits its move."""
        self.latest = 0
        self.after_comma = False

    def read(self) -> None:
        while self.scanner.more() and not self.scanner.tag_name() and self._step():
            pass

    def _step(self) -> bool:
        """Reads one thing, or says that the game is over."""
        scanner, score = self.scanner, self.score
        if score.result is None and (move := scanner.take(_USUAL_MOVE)):
            self._add_word(move[0])
        elif (remark := scanner.take_remark()) is not None:
            self._remark(remark)
        elif score.result is not None:
            return self._after_result()
        elif scanner.starts_line and prose.is_rule(line := scanner.rest_of_line()):
            scanner.advance(scanner.at + len(line))
        elif result := scanner.take(endings.RESULT):
            score.result = endings.result_of(result)
        elif number := scanner.peek(_NUMBER):
            return self._number(number)
        elif self._phrase():
            score.result = Result.NONE
        elif scanner.take(_COMMA):
            self.after_comma = True
        elif not scanner.take(_SEPARATOR):
            return self._word_or_prose()
        return True

    def _remark(self, remark: str) -> None:
        words, scanner = self.score.words, self.scanner
        if words and remark.strip().upper() in FACINGS and scanner.text[scanner.at - 1] == ")":
            words.append(Word(f"({remark.strip()})", scanner.line))
        elif closing := endings.read_phrase(remark):
            self.score.closing = closing

    def _phrase(self) -> bool:
        phrase = self.scanner.peek(endings.PHRASE)
        if phrase is None:
            return False
        # "Black resigned too early, …" at the head of a line is commentary.
        rest = self.scanner.rest_of_line()[len(phrase[0]) :]
        if self.scanner.starts_line and rest.strip()[:1].isalpha():
            return False
        self.scanner.advance(phrase.end())
        self.score.closing = endings.read_phrase(phrase[0])
        return True

    def _after_result(self) -> bool:
        """Takes in `Resigns 1-0` and `1-0, Black resigns`. Anything else belongs to the next game."""
        scanner, score = self.scanner, self.score
        if not scanner.starts_line and (scanner.take(_COMMA) or scanner.take(_SEPARATOR)):
            return True
        if result := scanner.peek(endings.RESULT):
            stated = endings.result_of(result)
            completes = score.closing is not None and score.result is Result.NONE
            if not completes and (scanner.starts_line or stated is not score.result):
                return False
            score.result = stated
            scanner.advance(result.end())
            return True
        return self._phrase()

    def _number(self, match: re.Match[str]) -> bool:
        number, words = int(match[1]), self.score.words
        for_black = plain(match[2] or "").count(".") > 1
        goes_back = number < self.latest
        restarts = bool(words) and number in (1, words[0].number) and (goes_back or not for_black)
        if restarts and (len(words) > 1 or self.scanner.starts_line):
            return False
        self.scanner.advance(match.end())
        self.number = self.latest = number
        return True

    def _word_or_prose(self) -> bool:
        scanner, score = self.scanner, self.score
        if scanner.starts_line and score.words and self.number is None:
            line, paragraph = scanner.rest_of_line(), scanner.starts_paragraph
            if self._heads_next_game(line, paragraph):
                return False
            if prose.is_commentary(line, new_paragraph=paragraph):
                score.notes.append(f"Line {scanner.line} was passed over as prose: “{excerpt(line)}”")
                scanner.advance(scanner.at + len(line.partition("{")[0]))
                return True
        word = scanner.take(_WORD) or scanner.take(_ANYTHING)
        if word and (text := plain(word[0])):
            self._add_word(text)
        return True

    def _add_word(self, text: str) -> None:
        self.score.words.append(Word(text, self.scanner.line, self.number, self.after_comma))
        self.number, self.after_comma, self.score.closing = None, False, None

    def _heads_next_game(self, line: str, paragraph: bool) -> bool:
        if prose.is_labelled(line):
            return True
        following = self.scanner.next_line()
        return prose.opens_game(following) and prose.is_title(line, following if paragraph else "")
