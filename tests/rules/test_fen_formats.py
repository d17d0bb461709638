"""Positions as sites and engines hand them out."""

from urllib.parse import quote, quote_plus

import pytest
from hypothesis import strategies as st

from rules import VARIANTS, RulesError, Unreadable, find_variant
from rules.diagram_input import read_diagram
from rules.records import read_records
from tests.support.rules import for_examples, position, random_game, sizes

BOARD = "4k3/8/8/8/8/8/8/4K2R"
FEN = f"{BOARD} b K - 0 1"


def everywhere(variant, text):
    """The FENs that play, a picture, a record's tag and a line above a record make of the text."""
    escaped = text.replace('"', '\\"')
    records = (next(read_records(record, variant)) for record in (f'[FEN "{escaped}"]\n*', f"{text}\n*"))
    return {
        variant.position(text).fen,
        read_diagram(text, variant).fen,
        *(each.start.fen for each in records),
    }


@pytest.mark.parametrize(
    "text",
    [
        f"https://lichess.org/editor/{BOARD}_b_K_-_0_1?color=white",
        f"<https://lichess.org/analysis/standard/{BOARD}_b_K_-_0_1#0>",
        f"lichess.org/analysis/{BOARD}%20b%20K%20-%200%201",
        f"https://lichess.org/analysis/fromPosition/{BOARD} b K - 0 1",
        f"https://lichess.org/?fen={BOARD}_b_K_-_0_1#friend",
        "https://www.chess.com/analysis?fen=4k3%2F8%2F8%2F8%2F8%2F8%2F8%2F4K2R+b+K+-+0+1&flip=true",
        f"{BOARD}_b_K_-_0_1",
        f"{FEN};",
        f"{BOARD} b K ;",
        f"{BOARD} b H - 0 1",
        f'{BOARD} b K - bm Kd7; id "t";',
        f'{BOARD} b K - c0 "a; hmvc 5; b"; id “x”',
        f"{BOARD} b K - bm Kd7",
        f"{FEN} ;D1 5 ;D2 75",
        f"FEN: {FEN}",
        f'[FEN "{FEN}"]',
    ],
)
def test_every_reader_takes_each_form(text):
    assert everywhere(find_variant("chess"), text) == {FEN}


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)
@pytest.mark.parametrize("plies", sizes(3, 12))
def test_any_position_reads_back_from_each_form(variant, plies):
    files = "".join(files[0] for files in variant.castling_files)
    for here, _ in random_game(variant.position(), 7, plies):
        *four, clock, number = here.fen.split()[:6]
        as_files = four[2].translate(str.maketrans("KQkq", files.upper() + files))
        forms = [
            f"https://lichess.org/editor/{here.fen.replace(' ', '_')}?color=black",
            f"https://example.org/analysis?tab=1&fen={quote_plus(here.fen)}",
            quote(here.fen, safe=""),
            f"{here.fen};",
            f'{here.fen} bm e4; id "x y";',
            " ".join([*four[:2], as_files, *here.fen.split()[3:]]),
        ]
        if not here.diagram.extra:
            forms.append(f'{" ".join(four)} id "t"; fmvn {number}; hmvc {clock};')
        for text in forms:
            assert everywhere(variant, text) == {here.fen}, text


@pytest.mark.parametrize(
    ("text", "fen"),
    [
        (f"Look at https://lichess.org/editor/{BOARD}_b_K_-_0_1, please", FEN),
        (f"From https://lichess.org/abcd1234 {FEN}", FEN),
        (f"Try {BOARD} b H - 0 1 tonight", FEN),
        (f"Try {BOARD} b K - hmvc 3; fmvn 9;", f"{BOARD} b K - 3 9"),
    ],
)
def test_a_picture_finds_them_among_other_words(text, fen):
    assert read_diagram(text).fen == fen


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("https://lichess.org/abcd1234/black", "opens no links"),
        ("https://www.chess.com/game/live/123", "opens no links"),
        (f"{BOARD} b K - hmvc x;", "halfmove clock"),
        (f"{BOARD} b Gb - 0 1", "HAha"),
        (f"{FEN}; {FEN};", "Give one position"),
        (f"{FEN} and more", "too many fields"),
    ],
)
def test_what_is_still_refused(text, reason):
    with pytest.raises(Unreadable, match=reason):
        position("chess", text)


SCRAPS = [BOARD, " w K -", "https://", "a.org", "/editor/", "?fen=", " bm ", "hmvc", "%2F", *'/_;"[]%#@: ℀\n']


@pytest.mark.parametrize("examples", sizes(60, 300))
def test_arbitrary_text_raises_only_a_refusal(examples):
    @for_examples(examples, st.lists(st.sampled_from(SCRAPS), max_size=10).map("".join))
    def check(text):
        for read in (find_variant("chess").diagram, read_diagram):
            try:
                assert read(text).fen
            except RulesError as error:
                assert error.reason
