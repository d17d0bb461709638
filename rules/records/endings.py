"""Results and endings as records spell them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from rules.text import DASHES, plain
from rules.values import Color, Ending, Result

ENDINGS = {ending: ending.value for ending in Ending} | {
    Ending.INSUFFICIENT: "insufficient material",
    Ending.MOVES: "move rule",
    Ending.TIME: "time forfeit",
}
"""The value of the Ending tag for each ending."""

_TERMINATIONS = {
    Ending.TIME: "time forfeit",
    Ending.ABORTED: "abandoned",
    Ending.ADJUDICATION: "adjudication",
}
"""The PGN standard's values for the Termination tag, where that is not `normal`."""

# Some sites put a sentence in the tag ("timekeeper won by resignation"), so only its end is read.
_TERMINATION_ENDS = {
    Ending.REPETITION: r"repetition|threefold|fivefold",
    Ending.MOVES: r"moves?(?:[ -]rule)?",
    Ending.RESIGNATION: r"resign(?:s|ed|ation)?",
    Ending.AGREEMENT: r"agree(?:d|ment)",
    Ending.TIME: r"time(?: forfeit|out(?: vs insufficient material)?)?",
    Ending.ABORTED: r"aborted",
    Ending.ADJUDICATION: r"adjudicat(?:ion|ed)",
}

_GAP = r"[^\S\n]"
_TO = rf"{_GAP}*+[{DASHES}:]{_GAP}*+"
_HALF = r"(?:1[/⁄]2|½)"
RESULT = re.compile(
    rf"(?:(?P<white>1{_TO}0(?![{DASHES}]0))|(?P<black>0{_TO}1)|(?P<draw>{_HALF}(?:{_TO}{_HALF})?|0[.,]5{_TO}0[.,]5)"
    rf"|\*(?!\*|{_GAP}*+[a-n]\d))(?![\w/])\.?"
)
PHRASE = re.compile(
    rf"(?i)(?:and{_GAP}+)?(?:(?P<side>white|black){_GAP}+)?"
    rf"(?:(?P<resigns>resign(?:s|ed)?)|(?(side)(?:(?P<wins>wins|won)|loses|lost|forfeits)"
    rf"(?:{_GAP}+(?:on|by){_GAP}+\w+)?|(?P<draw>draw{_GAP}+agreed|agreed{_GAP}+drawn?|drawn?"
    rf"(?:{_GAP}+by{_GAP}+\w+)?)))\b[.!]?"
)
_RESULTS = {"white": Result.WHITE_WINS, "black": Result.BLACK_WINS, "draw": Result.DRAW}
FORFEITS = {
    **dict.fromkeys(("+/-", "+:-", "+-", "+--"), Result.WHITE_WINS),
    **dict.fromkeys(("-/+", "-:+", "-+", "--+"), Result.BLACK_WINS),
    **dict.fromkeys(("0-0", "0:0", "-/-", "-:-"), Result.NONE),
}
"""The results of games that one or both players forfeited. Among moves, most are annotations or castling."""


class EndPhrase(NamedTuple):
    """What a phrase such as `Black resigns` says. A bare `Resigns` leaves the result to the board."""

    result: Result
    ending: Ending | None


def result_of(match: re.Match[str]) -> Result:
    return _RESULTS.get(match.lastgroup or "", Result.NONE)


def read_result(text: str) -> Result:
    """What a Result tag says."""
    match = RESULT.fullmatch(plain(text).strip())
    return result_of(match) if match else FORFEITS.get(forfeit_sign(text), Result.NONE)


def forfeit_sign(text: str) -> str:
    """The text as a key of `FORFEITS`, or "" if it is not one."""
    sign = plain(text).replace(" ", "")
    return sign if sign in FORFEITS else ""


def ending_tags(ending: Ending | None) -> dict[str, str]:
    if ending is None:
        return {"Termination": "unterminated"}
    return {"Termination": _TERMINATIONS.get(ending, "normal"), "Ending": ENDINGS[ending]}


def read_ending(tags: Mapping[str, str]) -> Ending | None:
    """The ending in the tags. Other programs use Ending for the kind of endgame, so only our values count."""
    exact = " ".join(plain(tags.get("Ending", "")).lower().split())
    return read_termination(exact if exact in ENDINGS.values() else tags.get("Termination", ""))


def read_termination(text: str) -> Ending | None:
    """The ending that a Termination tag names, unless it is one that only the board can show."""
    text = " ".join(plain(text[-200:]).lower().split()).rstrip(".!")
    return next((e for e, end in _TERMINATION_ENDS.items() if re.search(rf"\b(?:{end})$", text)), None)


def read_phrase(text: str) -> EndPhrase | None:
    """What the text says of the game's end, if it is nothing but such a phrase."""
    phrase = PHRASE.fullmatch(text.strip())
    if not phrase:
        return None
    if phrase["draw"]:
        return EndPhrase(Result.DRAW, Ending.AGREEMENT if "agree" in text.lower() else read_termination(text))
    if not phrase["side"]:
        return EndPhrase(Result.NONE, Ending.RESIGNATION)
    side = Color.WHITE if phrase["side"][0] in "Ww" else Color.BLACK
    return EndPhrase(Result.win_for(side if phrase["wins"] else side.other), read_termination(text))
