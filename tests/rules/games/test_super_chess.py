"""Super Chess."""

import re

import pytest

from rules import ActionKind, Ambiguous, Color, Ending, Illegal, ReachKind, Unreadable, find_variant
from tests.support.paths import DATA
from tests.support.rules import coordinates, placed, play, position, reach, refusal

FINAL = DATA / "games" / "super-final-1988.pgn"
SWEEP = "Ka1 C(N)h7 Ph6 ph9 nh10 ka10"


def test_the_1988_final_as_it_was_typed():
    score = FINAL.read_text(encoding="utf-8").split("\n\n")[1]
    here, written = position("super"), []
    for text in re.sub(r"\d+\. |1-0", "", score).split():
        move, question = here.read(text)
        assert question is None
        assert move.san.endswith("+") or not text.endswith("+")
        written.append(move.san)
        here = move.after
    assert len(written) == 75
    assert written[44:48] == ["Axf7", "Kxe8", "Cxh9xh10(E)", "Rjxh10"]
    assert written[56] == "O-O+"


@pytest.mark.parametrize(
    "moves", ["Cg4(NW) -- Ce6(N) -- Ce7(N)", "Cf3(NW) -- Ce4(N) -- Ce7(N)", "Af3 -- Ag5 -- Ae6"]
)
def test_the_example_mates(moves):
    assert play(position("super"), moves).outcome().ending is Ending.CHECKMATE


def test_ruling_a_retreat_may_not_pass_over_or_land_on_its_own_king():
    here = placed("super", "Ke4 C(N)e6 Pe3 ka10")
    assert {
        move.target.name for move in here.legal_moves() if move.actions[0].kind is ActionKind.RETREAT
    } == {"e5"}
    assert "may not retreat onto or over your King" in refusal(here, "Ce3(N)").reason


def test_ruling_a_king_shields_what_lies_behind_it_from_its_own_cyclops():
    assert not placed("super", "Ke5 C(N)e6 ke3", "b").in_check
    assert placed("super", "Ka1 Pe5 C(N)e6 ke3", "b").in_check


def test_an_advance_takes_enemies_and_spares_friends():
    move = placed("super", "Ka1 C(N)e4 Pe5 pe6 ne7 ka10").read("Ce7(W)").move
    assert (move.san, [piece.letter for piece in move.removed]) == ("Cxe6xe7(W)", ["P", "N"])
    assert move.words == "Cyclops e4–e7 takes the Pawn on e6 and the Knight on e7, facing W"
    assert move.after.fen.split()[0] == "k9/10/10/4C(W)5/10/4P5/10/10/10/K9"


@pytest.mark.parametrize(
    "text",
    [
        "Cxh9xh10(E)",
        "Cxh9,h10(E)",
        "Ch10(E)",
        "h7h10(E)",
        "ch10e",
        "C(h7)xh9xh10 (e)",
        "cyclops to h10 facing east",
    ],
)
def test_spellings_of_a_sweep(text):
    assert placed("super", SWEEP).read(text).move.san == "Cxh9xh10(E)"


def test_an_empty_landing_square_follows_the_removals():
    assert placed("super", SWEEP.replace("nh10", "")).read("Ch10(E)").move.san == "Cxh9-h10(E)"


def test_no_facing_keeps_it_and_a_turn_must_change_it():
    here = placed("super", SWEEP)
    assert here.read("Ch8").move.coordinates == "h7h8(N)"
    assert here.read("C(SW)").move.coordinates == here.read("Ch7(SW)").move.coordinates == "h7h7(SW)"
    assert "already faces N" in refusal(here, "C(N)").reason


@pytest.mark.parametrize(
    ("text", "asks"),
    [("Ch5", True), ("Ch6(N)", True), ("Cxh6", False), ("Cxh6-h5", False), ("h7h5(N)", False)],
)
def test_a_player_is_asked_before_trampling_own_pieces_that_they_did_not_name(text, asks):
    here = placed("super", SWEEP)
    move, question = here.read(text)
    assert question == ("That blind retreat removes your own Pawn on h6. Play it anyway?" if asks else None)
    assert here.read_recorded(text) == ([move], None)


def test_two_cyclopses_are_told_apart_only_where_they_would_read_the_same():
    here = placed("super", "Ka1 C(N)e3 C(E)c5 C(W)h6 pf6 ka10")
    assert here.move("e3e5(N)").san == "Cee5(N)"
    assert (here.move("e3e6(N)").san, here.move("h6e6(N)").san) == ("Ce6(N)", "Cxf6-e6(N)")
    assert here.read("Ce6(N)").move.origin.name == "e3"


def test_a_shot_stays_put_and_a_star_picks_it():
    here = placed("super", "Ka1 Af3 Ae5 Pf5 pf7 ka10")
    shot = here.read("A*f7").move
    assert (shot.san, shot.coordinates, shot.words) == ("Afxf7", "f3*f7", "Archer f3 shoots f7")
    assert (shot.origin.name, shot.target.name, [a.kind for a in shot.actions]) == (
        "f3",
        "f7",
        [ActionKind.SHOT],
    )
    assert set(refusal(here, "Axf7", Ambiguous).suggestions) == {"Afxf7", "Aexf7"}


def test_a_deacon_that_leapt_cannot_be_taken_en_passant():
    assert play(placed("super", "Ka1 Dd2 Nd3 pe4 ka10"), "Dd4").fen.split()[3] == "-"
    after = play(placed("super", "Ka1 Dd2 pe4 df5 ka10"), "Dd4")
    assert {"e4d3", "f5d3"} <= coordinates(after)
    assert after.read("Dxd3 e.p.").move.words == "Deacon f5–d3 takes a Deacon en passant"


def test_a_new_cyclops_must_be_given_a_facing():
    here = placed("super", "Ka1 Pe9 ka5")
    assert here.read("e10=C(S)").move.coordinates == "e9e10c(S)"
    asked = refusal(here, "e10=C", Ambiguous)
    assert (asked.reason, len(asked.suggestions)) == ("Say which way the new Cyclops faces.", 8)


def test_the_kings_side_is_the_a_side():
    here = placed("super", "Ke1 Ra1 Rj1 kb9", "w KQ")
    assert [play(here, text).fen.split()[0].split("/")[-1] for text in ("O-O", "O-O-O")] == ["2KR5R", "R5RK2"]


def test_reach_tells_advances_retreats_and_shots_apart():
    assert reach(placed("super", SWEEP), "h7") == {
        ReachKind.MOVE: {"h8"},
        ReachKind.CAPTURE: {"h9", "h10"},
        ReachKind.RETREAT: {"h6", "h5", "h4"},
    }
    assert reach(placed("super", "Ka1 Pj6 aj10 ka10"), "j10") == {
        ReachKind.MOVE: {"h9", "i8"},
        ReachKind.SHOT: {"j6"},
    }


def test_set_up_in_order():
    setup, askers = find_variant("super").setup(), []
    for answer in ("north", "c(sw)", "J, a", "Dc9, Dh9"):
        askers.append(setup.question.color)
        assert setup.position is None
        setup = setup.answer(answer)
    assert askers == [Color.WHITE, Color.BLACK] * 2
    assert setup.answers == ("N", "SW", "a j", "c h")
    assert setup.said == "Black's Deacons stand on the c and h files."
    assert setup.position.fen.startswith(
        "rnbc(SW)kqabnr/ppdppppdpp/10/10/10/10/10/10/DPPPPPPPPD/RNBC(N)KQABNR w"
    )


@pytest.mark.parametrize(
    ("answers", "kind", "reason"),
    [
        (["up"], Unreadable, "not a facing"),
        (["NS"], Unreadable, "not a facing"),
        (["N", "S", "d"], Unreadable, "two files"),
        (["N", "S", "d k"], Unreadable, "from a to j"),
        (["N", "S", "d e f"], Unreadable, "two files"),
        (["N", "S", "d d"], Illegal, "two different files"),
        (["N", "S", "d9 e9"], Illegal, "start on rank 2"),
    ],
)
def test_set_up_refusals(answers, kind, reason):
    with pytest.raises(kind, match=reason):
        find_variant("super").setup(answers=answers)
