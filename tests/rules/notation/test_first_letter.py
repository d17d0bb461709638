"""A first letter that is no piece of the game, or could be a file, and other spellings from elsewhere."""

import pytest

from rules import FILE_NAMES, VARIANTS, Ambiguous, Illegal, RulesError, find_variant
from tests.support.rules import placed, play, position, random_game, refusal, sizes

every_game = pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)


@pytest.mark.parametrize(
    ("game", "text", "offered"),
    [
        ("chess", "Cc3", {"Nc3", "c3"}),
        ("chess", "cc3", {"Nc3", "c3"}),
        ("chess", "CC3", {"Nc3", "c3"}),
        ("chess", "Cb1-c3", {"Nc3", "c3"}),
        ("chess", "Dd4", {"d4"}),
        ("chess", "Ff3", {"Nf3", "f3"}),
        ("chess", "Cf3", {"Nf3", "f3"}),
        ("chess", "Sgf3", {"Nf3", "f3"}),
        ("chess", "Aa3", {"Na3", "a3"}),
        ("chess", "De4", {"e4"}),
        ("chess", "Кf3", {"Nf3", "f3"}),
        ("chess", "Сc3", {"Nc3", "c3"}),
        ("scacchocast", "Cc3", {"Nc3", "c3"}),
        ("super", "Gg3", {"g3"}),
        ("europan", "Dd4", {"d4"}),
        ("armies", "Ll3", set()),
        ("combination", "Ff3", {"f3"}),
        ("combination", "ff3", {"f3"}),
        ("combination", "Te3", {"e3", "Ne3"}),
    ],
)
def test_a_letter_that_the_game_lacks_is_named_with_the_moves_to_that_square(game, text, offered):
    refused = refusal(position(game), text, Illegal)
    assert f"{find_variant(game).name} has no piece “{text[0].upper()}”" in refused.reason
    assert set(refused.suggestions) >= offered
    assert not offered or all(text[-2:].lower() in each for each in refused.suggestions)


def test_a_later_step_with_such_a_letter_is_named():
    refused = refusal(position("combination"), "e3,Ff3")
    assert refused.reason.startswith("Step 2, Ff3: Combination Chess has no piece “F”.")
    assert set(refused.suggestions) >= {"e3,f3", "e3,Cf3"}


@every_game
def test_a_letter_before_its_own_file_never_moves_a_pawn(variant):
    refused = 0
    for here, _ in random_game(variant.position(), 5, 4):
        rank = 3 if here.turn == "white" else variant.ranks - 2
        for file in FILE_NAMES[: variant.files]:
            for text in (
                f"{file}{file}{rank}",
                f"{file.upper()}{file}{rank}",
                f"{file.upper()}x{file}{rank}",
            ):
                try:
                    assert here.read(text).move.actions[0].piece.letter == file.upper(), text
                except RulesError:
                    refused += 1
    assert refused


def test_a_pawn_may_capture_twice_and_end_on_its_own_file():
    here = placed("combination", "Ka1 kn14 Pf8 pg9 pf10")
    assert here.read("fxf10").move.san == "fxg9,gxf10"


@pytest.mark.parametrize(
    ("game", "text", "taken", "rival"), [("europan", "cc4", "Cc4", "c4"), ("combination", "aa3", "Aa3", "a3")]
)
def test_a_doubled_file_is_the_pieces_move_and_is_asked_about_if_the_pawn_fits_too(game, text, taken, rival):
    here = placed(game, "Kh1 kh14 Pa2 Pc2 " + ("Cd1" if game == "europan" else "Ac1"))
    move, question = here.read(text)
    assert (move.san, question) == (taken, f"“{text}” was read as {taken}, but it could mean {rival}.")


@every_game
def test_a_capital_file_is_asked_about_where_a_piece_could_capture_too(variant):
    assert placed(variant.id, "Ka1 kh8 Pf4 pg5").read("Fxg5").question is None
    here = placed(variant.id, "Kh4 ka8 Pf4 pg5")
    doubt = "“Fxg5” was read as fxg5, but it could mean Kxg5."
    move, question = here.read("Fxg5")
    assert (move.san, question) == ("fxg5", doubt)
    assert here.read_recorded("Fxg5") == ([move], doubt)
    assert here.read("fxg5") == here.read("FXG5") == (move, None)


def test_a_draft_gives_the_choices_instead():
    with pytest.raises(Ambiguous) as asked:
        placed("combination", "Ka1 ka8 Pf4 Sg1 Pb2 Pc2 pg5").draft().add("b3, Fxg5, c3")
    assert asked.value.suggestions == ("b3,fxg5,c3", "b3,Sxg5,c3")


@every_game
def test_a_phones_capital_e_stays_a_pawns_move(variant):
    here = placed(variant.id, "Kc4 kh8 Pe4 pd5", "w")
    assert here.read("Exd5") == (here.read("exd5").move, None)
    assert variant.position().read("E4") == (variant.position().read("e4").move, None)


@every_game
def test_the_king_onto_its_corner_piece_is_castling(variant):
    start = variant.position().diagram
    for right in "KQkq":
        way = variant.castling(right, start.extra)
        kings = [f"K{start.kings(color)[0].name}" for color in (way.color, way.color.other)]
        own, other = f"{kings[0]} {start.pieces[way.corner].letter}{way.corner.name}", kings[1]
        pieces = f"{own} {other.lower()}" if right.isupper() else f"{own.lower()} {other}"
        text, state = way.king.name + way.corner.name, f"{way.color[0]} {{}} - 0 1 {start.extra}"
        here = placed(variant.id, pieces, state.format(right))
        assert here.read(text) == (here.read(way.san).move, None)
        assert f"right to {way.san}" in refusal(placed(variant.id, pieces, state.format("-")), text).reason


def test_another_piece_from_the_kings_square_to_the_corner_is_no_castling():
    assert placed("chess", "Re1 Kb2 kb8").read("e1h1").move.san == "Rh1"
    assert "own Knight" in refusal(placed("chess", "Re1 Nh1 Kb2 kb8"), "e1h1").reason
    assert refusal(placed("chess", "Kb2 kb8"), "e1h1").reason == "There is no piece on e1."


@every_game
@pytest.mark.parametrize("plies", sizes(20, 60))
def test_a_novelty_sign_and_cyrillic_letters_change_no_move(variant, plies):
    cyrillic = str.maketrans("acexO", "асехО")
    for here, move in random_game(variant.position(), 3, plies):
        for text in (f"{move.pgn}N", f"{move.pgn}!?TN", move.san.translate(cyrillic)):
            assert here.read(text) == (move, None), (here.fen, text)


@pytest.mark.parametrize(
    ("game", "pieces", "text", "san"),
    [
        ("chess", "Pb7", "b8N", "b8=N"),
        ("chess", "Pb7", "b8=RN", "b8=R"),
        ("chess", "Rh1", "О-ОN", "O-O"),
        ("super", "C(E)d4", "Cf4N", "Cf4(N)"),
        ("combination", "Pe2 Nd1", "e3 N c3", "e3,Nc3"),
    ],
)
def test_an_n_that_can_mean_something_else_is_no_novelty(game, pieces, text, san):
    assert placed(game, f"Ke1 ka5 {pieces}", "w K" if "Rh1" in pieces else "w").read(text).move.san == san


@every_game
@pytest.mark.parametrize("text", ["fg", "fxg", "f:g"])
def test_two_files_name_the_only_such_capture(variant, text):
    assert placed(variant.id, "Ka1 ka8 Pf4 Pf2 pg5").read(text).move.san == "fxg5"
    assert set(refusal(placed(variant.id, "Ka1 ka8 Pf4 Pf2 pg5 pg3"), text, Ambiguous).suggestions) == {
        "fxg5",
        "fxg3",
    }
    assert (
        refusal(variant.position(), text).reason
        == "No Pawn of yours on the f-file can capture on the g-file."
    )


def test_two_files_serve_for_en_passant_and_promotion_but_not_for_a_greeting():
    assert play(position("chess"), "e4 a6 e5 d5").read("ed").move.san == "exd6"
    assert placed("chess", "Ka1 kh5 Pe7 rd8").read("ed=R").move.san == "exd8=R"
    here = placed("super", "Ka1 ka8 Ph4 pi5")
    assert here.read("hxi").move.san == "hxi5"
    assert "is not a move" in refusal(here, "hi", RulesError).reason


@every_game
@pytest.mark.parametrize("text", ["Z0", "--", "0000", "pass"])
def test_a_null_move_is_named(variant, text):
    assert "null move" in refusal(variant.position(), text, Illegal).reason
