"""Rewrites links, URL-encoded FENs and EPD lines as plain FENs. No link is ever opened."""

import re
from urllib.parse import parse_qs, unquote, unquote_plus, urlsplit

from rules.errors import Unreadable, excerpt

_SIGNS = re.compile(r"[;_%.\[]|N:| (?:bm|am|id|hmvc|fmvn) ")
"""Text with none of these needs no rewriting."""
_LABELLED = re.compile(r"""\[FEN ["“](.*)["”]\]|FEN: ?(.*)""")
_LINK = re.compile(r"(?i)<?(?:https?://[^\s/?]*|(?<![\w.-])[\w.-]+\.(?:org|com)(?=[/?]))([^\s>]*)>?")
# lichess.org may name one of its games between the page and the eight ranks.
_FEN_IN_PATH = re.compile(r"/(?:editor|analysis)/(?:\w+/(?=(?:[^/]+/){7}[^/]+$))?(.+/.+)")
_ENCODED = re.compile(r"(?i)(?<!\S)(?=\S*[_%])(?:\S+?(?:/|%2F)){2}\S+")

_OPCODE = r"(?![rnb]+ )[a-z]\w+ (?=.*;)|(?:bm|am|id|hmvc|fmvn) "
_EPD = re.compile(
    r"(?P<four>/[^\s/]+ [wb] [^\s;]+ [^\s;]+)(?P<more>(?: [^\s;]+){0,3}?)"
    rf"(?P<operations>(?: ?;| (?:{_OPCODE})).*)"
)
_QUOTED = re.compile(r'["“„][^"“”]*["“”]?')
_COUNTER = re.compile(r"(?:^|;) ?(hmvc|fmvn) ([^;]*)")
_BOARD = re.compile(r"(?:/[\w()]+){5}")


def plain_fens(text: str) -> str:
    """The text with each link, encoded FEN and EPD line as a plain FEN. Links that hold none are removed."""
    if not _SIGNS.search(text):
        return text
    if labelled := _LABELLED.fullmatch(text):
        text = labelled[1] or labelled[2] or ""
    text = _LINK.sub(_fen_in_link, text)
    text = _ENCODED.sub(lambda word: unquote_plus(word[0]).replace("_", " "), text)
    return _EPD.sub(_fen_of_epd, text).strip().rstrip("; ")


def require_plain_fens(text: str) -> str:
    """Like `plain_fens`, but refuses a text that is only links with no position in them."""
    plain = plain_fens(text)
    if not plain and _LINK.search(text):
        raise Unreadable(
            f"The link “{excerpt(text)}” does not spell out a position, and Oddboard opens no links. "
            "Copy the FEN from that page, and give that."
        )
    return plain


def _fen_in_link(link: re.Match[str]) -> str:
    parts = urlsplit(f"//site{link[1].rstrip('.,!')}" if link[1][:1] in "/?" else "")
    in_path = _FEN_IN_PATH.search(unquote(parts.path).rstrip("/"))
    fen = parse_qs(parts.query).get("fen", [in_path[1] if in_path else ""])[0]
    return " ".join(fen.replace("_", " ").split())


def _fen_of_epd(epd: re.Match[str]) -> str:
    """Keeps only the operations `hmvc` and `fmvn`, as the halfmove clock and the move number."""
    operations = _QUOTED.sub("", epd["operations"])
    if _BOARD.search(operations):
        return epd[0]  # A second position follows. Leave it for `read_fen` to refuse.
    counters = {opcode: operand.strip() for opcode, operand in _COUNTER.findall(operations)}
    given: list[str] = epd["more"].split()
    clock, number, *extra = *given, *("0", "1")[len(given) :]
    return " ".join([epd["four"], counters.get("hmvc", clock), counters.get("fmvn", number), *extra])
