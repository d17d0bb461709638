"""The teaching texts say nothing that the rules core denies."""

from dataclasses import replace
from itertools import product

import pytest

from docs import generate_games
from rules import VARIANTS, Color, Piece, ReachKind, RulesError, Unreadable, find_variant
from rules.guide import find_piece, guide
from rules.records import read_line

each_game = pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)


def all_pages(variant):
    return (*guide(variant).pieces, *guide(variant).topics)


def with_kings(page):
    """The page's diagram made playable, with any missing King put where it changes nothing."""
    diagram, variant = page.diagram, page.diagram.variant
    marks = set(diagram.reach(page.square))
    missing = [Piece("K", color) for color in Color if not diagram.kings(color)]
    edge = [s for s in variant.grid.squares if s.file in (0, variant.files - 1) and s not in diagram.pieces]
    for squares in product(*(edge, edge[::-1])[: len(missing)]):
        trial = replace(diagram, pieces={**diagram.pieces, **dict(zip(squares, missing, strict=True))})
        if len(set(squares)) == len(squares) and not trial.checks and set(trial.reach(page.square)) == marks:
            return variant.position(trial.fen)
    raise AssertionError(f"no room for the Kings beside the {page.title}")


@each_game
def test_every_example_plays_without_a_question(variant):
    for page in all_pages(variant):
        position = with_kings(page)
        assert page.examples
        for text, effect in page.examples.items():
            move, question = position.read(text)
            assert question is None, text
            assert bool(move.removed) == any(w in effect for w in ("captur", "remov", "shoot", "same")), text
            assert move.san.endswith("#") == (effect == "mates"), text


@each_game
def test_every_piece_has_a_page_with_marks(variant):
    pages = guide(variant).pieces
    assert sorted(page.kind.letter for page in pages) == sorted(variant.kinds)
    for page in pages:
        assert page.diagram.pieces[page.square][:2] == (page.kind.letter, Color.WHITE)
        assert len({reach.kind for reach in page.diagram.reach(page.square)}) > 1, page.title
        assert page.kind.name in page.moves
        for name in (page.kind.letter.lower(), page.kind.name.upper(), *page.kind.aliases):
            assert find_piece(variant, name) is page


@each_game
def test_texts_fit_a_phone(variant):
    assert len(guide(variant).summary) < 1100
    assert len("\n".join(guide(variant).rulings)) < 1900
    for page in all_pages(variant):
        typing = "; ".join(f"{move} {effect}" for move, effect in page.examples.items()) + "."
        assert len("\n".join((page.heading, page.moves, typing, *page.rulings))) < 1200, page.title


@pytest.mark.parametrize(
    ("game", "text", "title", "mark"),
    [
        ("scacchocast", "conker", "Conkers", ReachKind.TOKEN),
        ("scacchocast", "queen", "Queen", ReachKind.TOKEN),
        ("super", "cyclops", "Cyclops", ReachKind.RETREAT),
        ("super", "a", "Archer", ReachKind.SHOT),
        ("europan", "archer", "Archer", ReachKind.SHOT),
        ("europan", "en-passant", "En passant", ReachKind.CAPTURE),
        ("armies", "castle", "Castling", ReachKind.MOVE),
        ("combination", "turn", "The turn", ReachKind.SECOND_STEP),
    ],
)
def test_what_is_special_can_be_found_and_is_marked(game, text, title, mark):
    page = find_piece(find_variant(game), text)
    assert page.title == title
    assert mark in {reach.kind for reach in page.diagram.reach(page.square)}


@each_game
def test_castling_goes_where_the_page_says(variant):
    page = find_piece(variant, "castling")
    for text, effect in page.examples.items():
        king, partner = with_kings(page).read(text).move.actions
        assert f"King on {king.target.name} and" in effect
        assert effect.endswith(f" on {partner.target.name}")


@pytest.mark.parametrize(
    ("game", "page", "words"),
    [
        ("super", "C", "its own King"),
        ("scacchocast", "conkers", "always goes two"),
        ("scacchocast", "conkers", "promoted pieces"),
        ("scacchocast", "conkers", "it is no check"),
        ("scacchocast", "conkers", "neither mated nor stalemated"),
        ("scacchocast", "castling", "can no longer castle"),
        ("europan", "C", "filling all such squares"),
        ("europan", "P", "any one of the squares"),
        ("combination", "N", "straight away"),
        ("combination", "P", "as the turn began"),
        ("combination", "en passant", "expose two"),
        ("combination", "promotion", "must wait"),
        ("combination", "K", "No King is ever captured"),
        ("combination", "castling", "may cross attacked squares"),
        ("combination", None, "lone King can mate"),
        ("armies", None, "the same one twice"),
        ("super", None, "Knight or Archer"),
        ("chess", None, "bare King is a draw"),
    ],
)
def test_each_ruling_is_told(game, page, words):
    variant = find_variant(game)
    assert words in " ".join(guide(variant).rulings)
    assert page is None or words in " ".join(find_piece(variant, page).rulings)


def test_the_quick_mate_in_the_advice():
    variant = find_variant("super")
    assert "Af3, Ag5 and Ae6" in " ".join(guide(variant).advice)
    assert read_line(variant.position(), "Af3 a8 Ag5 a7 Ae6")[-1].san == "Ae6#"


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(Unreadable) as caught:
        find_piece(find_variant("europan"), "grifin")
    assert caught.value.suggestions[0] == "Griffin"
    with pytest.raises(RulesError):
        find_piece(find_variant("chess"), "x" * 5000)


def test_the_pages_under_docs_are_up_to_date():
    folder, again = generate_games.FOLDER, "run: python -m docs.generate_games"
    assert {page.name: page.read_text("utf-8") for page in folder.glob("*.md")} == generate_games.pages(), (
        again
    )
    pictures = {picture.relative_to(folder).as_posix() for picture in folder.glob("*/*.png")}
    assert pictures == set(generate_games.scenes()), again
