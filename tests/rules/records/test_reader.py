"""Records as people really have them."""

import pytest
from hypothesis import strategies as st

from rules import VARIANTS, Ambiguous, Illegal, RulesError, find_variant
from rules.records import read_line, read_records
from rules.records.limits import MAX_BYTES, MAX_GAME_CHARACTERS, MAX_NESTING, MAX_PLIES
from tests.support.records import FINAL, game, games, refusal, sans
from tests.support.rules import for_examples, sizes

OPENING = "e4 e5 Nf3 Nc6"
PLAIN = "1. e4 e5 2. Nf3 Nc6"


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        OPENING,
        "e4, e5, Nf3, Nc6",
        "e4,e5,Nf3,Nc6",
        "e4\ne5\nNf3\nNc6",
        "1.e4 e5, 2.Nf3 Nc6.",
        "1. e4 e5; 2. Nf3 Nc6",
        "1 e4 e5 2 Nf3 Nc6",
        "1) e4 e5 2) Nf3 Nc6",
        "1 . e4 1 ... e5 2. Nf3 2. ... Nc6",
        "1. e4 1. e5 2. Nf3 2. Nc6",
        "1.e4 1....e5 2.Nf3 2…Nc6",
        "1. e4 (a note) 1. – e5 2. Nf3 Nc6",
        "1.\te4\te5\r\n\r\n2.\tNf3\tNc6\r\n\x1a",
        "1. e4 e5\r2. Nf3 Nc6\r",
        "\ufeff1.\xa0e4\u202fe5\u20092.\u200b Nf3 Nc6",
        "1. e2–e4 e7 - e5 2. Ng1—f3 Nb8‑c6",
        "1. ♙e4 e5 2. ♘f3 ♞\ufe0ec6",
        "１．ｅ４ e5 2. Nf3 Nc6",
        "1. pawn e4 e5 2. knight f3 Knight c6",
        "1. e4! $1 e5?! $6 2. Nf3$14 +/- Nc6 !? =",
        "1. e4 (N) e5 N 2. Nf3± N Nc6+=",
        "1. e4 e5 2. ♘ f3 N c6",
        "{first} 1. e4 {a ) ( [ ; 1-0} e5 ; rest {of (line\n2. Nf3{x}Nc6",
        '1. e4 {quoting\n\n[Event "other"]\n\n1. d4 *} e5 2. Nf3 Nc6',
        "1. e4 (1. d4 d5 (1... Nf6 {)} 2. c4 *) ; )\n) e5(c5) 2. Nf3 [2. f4 (2. d4)] Nc6",
        "1. e4 (best; or so they say) e5 [solid] 2. Nf3 Nc6",
        "%skip 1. d4\n1. e4 e5\n% and this\n2. Nf3 Nc6",
        f"```pgn\n{PLAIN}\n```",
        f"“{PLAIN}”",
        f"Moves: {PLAIN}",
        f"{PLAIN} *\n\nA quiet game, in which 2. Nf3 was the only idea.\n",
    ],
)
def test_spellings_of_one_opening(text):
    assert sans(game(text)) == OPENING


@pytest.mark.parametrize(
    "title",
    [
        "My best game",
        "Game 1",
        "Me",
        "# Club night :(",
        "**Final**",
        "1988 Championship final",
        "25.12.2026",
        "1.5.2026",
        "12. Smith v Jones",
        "Smith – Jones, 1-0",
        "B12 Caro-Kann",
        "The e4 opening",
        "Round 3\n=======\n\nSmith (GER) v Jones",
        "Exported 2026-12-25 10:30",
        "Draw with the champion",
        "White wins a Pawn early",
        "Партия",
        "* * *",
    ],
)
@pytest.mark.parametrize("body", [PLAIN, f'[Event "x"]\n\n{PLAIN} *'])
def test_a_title_above_the_game(title, body):
    assert sans(game(f"{title}\n{body}")) == OPENING


@pytest.mark.parametrize("title", ["e4 openings", "A1 Garage Cup", "Sicilian: 1.e4 c5", "b4 the storm"])
@pytest.mark.parametrize("body", [PLAIN, f'[Event "x"]\n\n{PLAIN} *'])
def test_a_title_that_begins_like_a_move_is_taken_with_a_note(title, body):
    record = game(f"{title}\n{body}")
    assert (sans(record), record.notes) == (OPENING, (f"Line 1 was taken for a title: “{title}”",))


@pytest.mark.parametrize("first", ["d4 d5", "d4 knight f6", "d4 d5 Resigns", "d4 d5 (a quiet start)"])
def test_a_short_game_above_another_is_no_title(first):
    assert [len(record.moves) for record in games(f"{first}\n{PLAIN}")] == [2, 4]


@pytest.mark.parametrize("first", ["d4 d5 c4 blunder", "1. d4 blunder", "d4 (lost"])
def test_a_faulty_game_above_another_is_no_title(first):
    assert "line 1" in refusal(f"{first}\n{PLAIN}").reason


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"{OPENING}\ne4 c5 Nf3 1-0", 2),
        ("e4 e5\nNf3 Nc6\n\ne4 c5\nNf3 1-0", 4),
        (f"{PLAIN}\n\n\ne4 c5 Nf3 1-0", 4),
    ],
)
def test_bare_games_that_cannot_be_one_are_told_apart_by_their_lines(text, line):
    first, second = games(text)
    assert [(sans(r), r.result) for r in (first, second)] == [(OPENING, "*"), ("e4 c5 Nf3", "1-0")]
    assert second.notes == (f"The moves from line {line} on were read as a game of their own.",)
    assert refusal(f"{text}\n1. Ke2").reason.startswith("Game 3,")


def test_bare_games_that_could_be_one_are_read_so_with_a_note():
    record = game(f"{OPENING}\n\nd4 d5 c4")
    assert sans(record) == f"{OPENING} d4 d5 c4"
    assert record.notes == ("This was read as one game. If line 3 begins another, put * before it.",)


@pytest.mark.parametrize("text", ["e4 e5\nNf3 Nc6\nNf3 Nf6", f"{PLAIN}\n3. Nf3 Nf6 4. d4", "e4\n\ne5\n\ne4"])
def test_a_wrong_move_at_the_head_of_a_line_begins_no_game(text):
    assert isinstance(refusal(text), Illegal)


def test_a_numbered_title():
    text = f"1. Smith v Jones\n{PLAIN} *\n2. Jones v Smith\n1. d4"
    assert [sans(record) for record in games(text)] == [OPENING, "d4"]


def test_two_games_that_black_begins():
    after_e4 = game("1. e4").end.fen
    assert [sans(r) for r in games("1... e5 2. Nf3\n1... c5", fen=after_e4)] == ["e5 Nf3", "c5"]


def test_a_title_on_the_line_of_the_moves_or_above_unnumbered_ones():
    assert sans(game(f"Smith v Jones {PLAIN}")) == sans(game(f"Club night\n{OPENING}")) == OPENING


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("1. e9 e5\n2. Nf3 Nc6", "e9"),
        ("1. hello there\n2. Nf3 Nc6", "hello"),
        ("l. e4 e5\n2. Nf3 Nc6", "l"),
        ("l. ee ff\n2. Nf3 Nc6", "l. ee ff"),
        ("Nff e5\nNf3 Nc6", "Nff"),
        ("Nff\nNf3", "Nff"),
        ("e44\nd4", "e44"),
        ("Nf9 ee5 ff3\nd4", "Nf9"),
        ('[Event "x"]\n\nutter nonsense here', "utter"),
        ("1. e4 e5\nfoobar", "foobar"),
        ("1. e4 e5 2.\nnever heard of it", "never"),
    ],
)
def test_a_mistyped_move_is_never_taken_for_prose(text, named):
    assert named in refusal(text).reason


def test_commentary_between_moves_is_passed_over_with_a_note():
    record = game("1. e4 e5\nBoth players thought for days.\n2. Nf3 Nc6")
    assert sans(record) == OPENING
    assert record.notes == ("Line 2 was passed over as prose: “Both players thought for days.”",)


@pytest.mark.parametrize(
    "text",
    [
        '[Event "a"]\n\n1. e4 e5 1-0\n\n[Event "b"]\n\n1. d4 *\n',
        '[Event "a"]\n1. e4 e5 1-0\n[Event "b"]\n1. d4 *',
        '[Event "a"]\n\n\n[Site "s"]\n\n\n1. e4\n\n\ne5\n\n1-0\n\n\n\n[Event "b"]\n\n\n1. d4',
        '[Event "a"][Site "s"] 1. e4 e5 1-0[Event "b"] 1. d4 *',
        '[Event "a"]\n1. e4 e5\n[Event "b"]\n1. d4',
        '\ufeff[Event "a"]\n1. e4 e5 *\n\ufeff[Event "b"]\n1. d4',
        "1. e4 e5 1-0 1. d4 *",
        "1. e4 e5\n1. d4",
        "1. e4 e5 1. d4",
        "e4 e5 *\nd4 *",
        "1. e4 e5 Resigns\n1. d4",
        "Game 1\n1. e4 e5\nGame 2\n1. d4",
        "1. e4 e5\n-----\n1. d4",
        "White: A; Black: B\n1. e4 e5\nWhite: B; Black: A\n1. d4",
    ],
)
def test_games_are_neither_dropped_nor_merged(text):
    assert [sans(record) for record in games(text)] == ["e4 e5", "d4"]


@pytest.mark.parametrize(
    "text", ["*\n*\n1. d4", '[Event "a"]\n\n[Event "b"]\n*\n[Event "c"]\n1. d4', "1-0\n\n0-1\n\n1. d4"]
)
def test_a_game_may_have_no_moves(text):
    assert [len(record.moves) for record in games(text)] == [0, 0, 1]


def test_games_before_a_fault_are_still_given():
    records = read_records('1. e4 *\n[Event "broken\n1. d4 *')
    assert sans(next(records)) == "e4"
    with pytest.raises(RulesError, match=r"line 2: the tag .* is broken"):
        next(records)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('1. e4 {lost\n\n[Event "b"]\n1. d4 {kept} d5 *', "Game 1, line 1: a comment opens"),
        ("1. e4\n{lost", "Game 1, line 2: a comment opens"),
        ('1. e4 (lost\n\n[Event "b"]\n1. d4 :) *', "is never closed"),
        ("1. e4 ) e5", "move 1 for Black, )"),
        ("", "No game was found"),
        ("Dear Henk, nothing new this week.", "No game was found"),
        ("12. Nf3 Nc6", "begin at move 12"),
        ('[Variant "Crazyhouse"]\n1. e4', "Game 1: There is no game called"),
        ('[FEN "8/8/8/8/8/8/8/8 w"]\n*', "King"),
        ("1. f3 e5 2. g4 Qh4# 3. a3", "already ended in checkmate"),
    ],
)
def test_refusals(text, reason):
    assert reason in refusal(text).reason


def test_an_illegal_move_is_named_with_its_game_number_text_and_reason():
    error = refusal('1. d4 *\n\n[Event "b"]\n1. e4 e5\n2. Nf3 Ke6')
    with pytest.raises(Illegal) as core:
        game("1. e4 e5 2. Nf3").end.read("Ke6")
    assert isinstance(error, Illegal)
    assert error.reason == f"Game 2, line 5, move 2 for Black, Ke6: {core.value.reason}"


def test_an_ambiguous_move_keeps_its_choices():
    error = refusal("1. d4 d5 2. Nf3 Nf6 3. Nd2")
    assert isinstance(error, Ambiguous)
    assert set(error.suggestions) == {"Nbd2", "Nfd2"}


@pytest.mark.parametrize(
    ("tag", "value"),
    [
        (r'[White "a \"b\" \\ ]"]', r'a "b" \ ]'),
        ('[White "The "Big" One"]', 'The "Big" One'),
        ("[White “O’Neil – Jr”]", "O’Neil – Jr"),
        (r'[White "C:\"]', "C:\\"),
        ('[ white\xa0"{x} ; (y" ]', "{x} ; (y"),
        ("White: A. Name; Black: B. Name", "A. Name"),
    ],
)
def test_tags(tag, value):
    record = game(f"{tag}\n{PLAIN}")
    assert (record.tags["White"], sans(record)) == (value, OPENING)


@pytest.mark.parametrize(
    ("tag", "told", "expected"),
    [
        ("", None, "chess"),
        ("", "europan", "europan"),
        ('[Variant "Standard"]', None, "chess"),
        ('[Variant "From Position"]', None, "chess"),
        ('[Variant " Super Chess "]', None, "super"),
        ("[Variant super]", None, "super"),
        ("Variant: Europan Chess", None, "europan"),
        ('[Variant "super"]', "europan", "super"),
        ('[Variant "Ginsberg 1976"]', "super", "super"),
    ],
)
def test_which_game_it_is(tag, told, expected):
    assert game(f"{tag}\n1. e4", told).variant.id == expected


ENDGAME = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 40"


@pytest.mark.parametrize(
    ("heading", "fen"),
    [
        ("", ENDGAME),
        (f'[FEN "{ENDGAME}"]', None),
        (f"[FEN “{ENDGAME.replace('-', '–')}”]", None),
        (f"FEN: {ENDGAME}", None),
        (f"An ending\n{ENDGAME}", None),
        (f'[FEN "{ENDGAME}"]', "4k3/8/8/8/8/8/8/4K2R w"),
    ],
)
def test_where_it_starts(heading, fen):
    assert game(f"{heading}\n40... Kd7 41. e4", fen=fen).end.fen == "8/3k4/8/8/4P3/8/8/4K3 b - e3 0 41"


def test_the_1988_final():
    record = game(FINAL.read_text())
    assert (record.variant.id, len(record.moves), record.result, record.ending) == ("super", 75, "1-0", None)
    assert record.tags["Black"] == "Hellmund, Henk"
    assert record.moves[46].coordinates == "h7h10(E)"
    assert record.notes == ()


def test_limits():
    assert sans(game(f"1. e4 {'(' * MAX_NESTING}{')' * MAX_NESTING} e5")) == "e4 e5"
    assert "nested more than 200" in refusal("1. e4 " + "(" * 1_000_000).reason
    assert "2,000,000 characters" in refusal(f"1. e4 {{{'x' * MAX_GAME_CHARACTERS}}}").reason
    assert "32 MiB" in refusal(" " * (MAX_BYTES + 1)).reason
    assert len(refusal("1. " + "e" * 100_000).reason) < 400


@pytest.mark.full
def test_the_limits_that_take_long_to_reach():
    assert "150,000 words" in refusal("1. e4 " + "() " * 100_000).reason
    assert "20,000 moves" in refusal("Nf3 Nf6 Ng1 Ng8 " * (MAX_PLIES // 4 + 1)).reason


@pytest.mark.parametrize("text", ["e5 Nf3", "1... e5 2. Nf3", "e5, knight f3", "7. e5 8. Nf3 *", "e5\nNf3"])
def test_a_line_from_a_position(text):
    assert [move.san for move in read_line(game("1. e4").end, text)] == ["e5", "Nf3"]


def test_a_line_has_no_title():
    start = find_variant("chess").position()
    assert read_line(start, " ") == ()
    for text in ("what about this one", "what about\nthis one"):
        with pytest.raises(RulesError, match="what"):
            read_line(start, text)
    with pytest.raises(RulesError, match="more than one"):
        read_line(start, "1. e4 e5 1. d4")


SCRAPS = [
    *'()[]{};,.*$%"\\\n -ø½…İſ²',
    *["1.", "2...", "e4", "Nf3", "C(N)", "(N)", "1-0", "Resigns", "White:", "Black: C(SE)", "Dd2", "\n\n"],
    *['[FEN "', '[Variant "', "cwda-x", '"]', "Moves:", "Sıte:", "king", "8/8/8/8/8/8/8/8", "Whıte wins"],
]


@pytest.mark.parametrize("examples", sizes(80, 400))
def test_arbitrary_text_raises_only_a_refusal(examples):
    @for_examples(
        examples,
        st.lists(st.sampled_from(SCRAPS) | st.text(max_size=3), max_size=14),
        st.sampled_from(VARIANTS),
    )
    def check(scraps, variant):
        text = "".join(scraps)
        for read in (lambda: list(read_records(text, variant)), lambda: read_line(variant.position(), text)):
            try:
                read()
            except RulesError as error:
                assert error.reason
