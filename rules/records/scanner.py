"""A cursor over a record's text that knows PGN's punctuation: tags, comments and brackets."""

import re

from rules.errors import excerpt
from rules.records.limits import MAX_GAME_CHARACTERS, MAX_GAME_TOKENS, MAX_NESTING, MAX_PROSE_LINE

_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_BLANK = re.compile(r"(?:[\s\x1a\ufeff\u200b-\u200f\u2060]++|(?<![^\n\ufeff])%.*+|```\w*+)*+")
_GAP = re.compile(r"\n[^\S\n]*\n")

_OPEN_TAG = r"\[\s*+([A-Za-z0-9][\w+#=:-]*+)\s*+"
_TAGS = (
    re.compile(_OPEN_TAG + r'"((?:[^"\\\n]|\\.)*+)"\s*+\]'),
    # Quotes that a word processor has curled, or that nobody escaped.
    re.compile(_OPEN_TAG + r"""["“”„«'‘](.{0,1000}?)["“”»'’][^\S\n]*+\]"""),
    re.compile(r"(?i)\[(Event|Site|Date|Round|Result|Variant|FEN)[^\S\n]++([^\]\n\"]{1,1000}+)\]"),
)
_BROKEN_TAG = re.compile(_OPEN_TAG + r'["“”„]')
_TAG_LINE = r'\[\w++\s++["“]'
_FIRST_LINE = r"(?:1 ?\.(?! ?\.)|(?:White|Event|Variant|FEN):)"
_NEXT_GAME = re.compile(rf"\n[^\S\n]*+(?={_TAG_LINE})|\n[^\S\n]*+\n[^\S\n]*+(?={_FIRST_LINE})")
_NEXT_BARE_GAME = re.compile(rf"\n[^\S\n]*+(?={_TAG_LINE}|{_FIRST_LINE})")
_LINE_END = re.compile(r"\n")
_ESCAPE = re.compile(r'\\(["\\])')

# A semicolon that follows a word is prose; after a space it opens a comment.
_INSIDE_BRACKETS = re.compile(r"[()\[\]{]|(?<=\s);.*|(?<=\n)%.*")
_INSIDE_COMMENT = re.compile(rf"[{{}}]|{_NEXT_GAME.pattern}")
_SEMICOLON_COMMENT = re.compile(r"(?!(?<=\S);[^\S\n]*+\d++\.);(.*)")


class ScanError(Exception):
    """Punctuation that cannot be read, or a game past a limit. The text is a clause that names the line."""


class PgnScanner:
    """Reads `text` from left to right, one game at a time."""

    def __init__(self, text: str) -> None:
        self.text = _LINE_BREAK.sub("\n", text)
        self.at = 0
        self._game_start = 0
        self._tokens = 0
        self._token_end = 0
        self._counted = (0, 1)
        self._last_brace = self.text.rfind("}")

    def begin_game(self) -> None:
        self._game_start, self._tokens = self.at, 0

    @property
    def line(self) -> int:
        offset, line = self._counted
        line += self.text.count("\n", offset, self.at)
        self._counted = (self.at, line)
        return line

    @property
    def starts_line(self) -> bool:
        return self._token_end == 0 or self.text.find("\n", self._token_end, self.at) >= 0

    @property
    def starts_paragraph(self) -> bool:
        return _GAP.search(self.text, self._token_end, self.at) is not None

    def refusal(self, reason: str) -> ScanError:
        return ScanError(f"line {self.line}: {reason}")

    def skip_line(self) -> None:
        self._skip_past(_LINE_END)

    def skip_game(self, *, tagged: bool) -> None:
        """Go to the next line that clearly begins a game. In a game with tags `1.` is not enough: it may
        begin a variation."""
        self._skip_past(_NEXT_GAME if tagged else _NEXT_BARE_GAME)

    def more(self) -> bool:
        """Skip blank space, and return whether any text is left."""
        if blank := _BLANK.match(self.text, self.at):
            self.at = blank.end()
        return self.at < len(self.text)

    def advance(self, end: int) -> None:
        self._count(end)
        self.at = self._token_end = end

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := self.peek(pattern):
            self.advance(match.end())
        return match

    def rest_of_line(self) -> str:
        """The text from here to the line's end, cut off after `MAX_PROSE_LINE` + 1 characters."""
        return self._line_from(self.at)

    def next_line(self) -> str:
        """The first line after this one that is not blank."""
        blank = _BLANK.match(self.text, self.at + len(self.rest_of_line()))
        return self._line_from(blank.end()) if blank else ""

    def peek_tag(self) -> tuple[str, str, int] | None:
        """The name, value and end of the tag that stands here."""
        if not self.text.startswith("[", self.at):
            return None
        for pattern in _TAGS:
            if tag := self.peek(pattern):
                return tag[1], _ESCAPE.sub(r"\1", tag[2]), tag.end()
        return None

    def tag_name(self) -> str | None:
        """The name of the tag that stands here, whole or broken."""
        tag = self.peek_tag()
        return tag[0] if tag else self._broken_tag()

    def take_remark(self) -> str | None:
        """Skip a comment, variation or bracketed remark, if one starts here, and return its text."""
        start, opening = self.at, self.text[self.at]
        if opening == "{":
            self.advance(self._end_of_comment(start))
        elif opening in "([" and not self.peek_tag():
            self.advance(self._end_of_brackets())
        else:
            comment = self.take(_SEMICOLON_COMMENT)
            return comment[1] if comment else None
        return self.text[start + 1 : self.at - 1]

    def _broken_tag(self) -> str | None:
        tag = self.peek(_BROKEN_TAG)
        return tag[1] if tag and self.starts_line else None

    def _skip_past(self, pattern: re.Pattern[str]) -> None:
        found = pattern.search(self.text, self.at)
        self._token_end, self.at = self.at, found.end() if found else len(self.text)

    def _line_from(self, start: int) -> str:
        return self.text[start : start + MAX_PROSE_LINE + 1].partition("\n")[0]

    def _count(self, end: int) -> None:
        """Count one more token, which ends at `end`, against the game's limits."""
        self._tokens += 1
        if end - self._game_start > MAX_GAME_CHARACTERS or self._tokens > MAX_GAME_TOKENS:
            raise self.refusal(
                f"the game is longer than {MAX_GAME_CHARACTERS:,} characters or {MAX_GAME_TOKENS:,} words. "
                "Remove some of its notes."
            )

    def _end_of_comment(self, start: int) -> int:
        if start < self._last_brace:
            at, past_game = start + 1, False
            # Stop at a { in a later game, or a missing } would swallow every game up to the next comment.
            while (mark := _INSIDE_COMMENT.search(self.text, at)) and not (past_game and mark[0] == "{"):
                if mark[0] == "}":
                    return mark.end()
                at, past_game = mark.end(), past_game or mark[0] != "{"
        raise self.refusal("a comment opens with { and is never closed. Add the }.")

    def _end_of_brackets(self) -> int:
        if self._broken_tag():
            raise self.refusal(f'the tag {excerpt(self.rest_of_line())} is broken. Write [Name "value"].')
        depth, at = 0, self.at
        while mark := _INSIDE_BRACKETS.search(self.text, at):
            at = self._end_of_comment(mark.start()) if mark[0] == "{" else mark.end()
            self._count(at)
            if mark[0] == "[" and _TAGS[0].match(self.text, mark.start()):
                break
            depth += (mark[0] in "([") - (mark[0] in ")]")
            if depth == 0:
                return at
            if depth > MAX_NESTING:
                raise self.refusal(f"variations are nested more than {MAX_NESTING} deep. Remove some.")
        raise self.refusal(f"the bracket at “{excerpt(self.rest_of_line(), 20)}” is never closed. Close it.")
