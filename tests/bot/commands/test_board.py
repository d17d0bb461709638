"""Commands that show a game, a rule or a position, and change nothing."""

import io

import chess.pgn
import pytest
from PIL import Image

from bot.commands import REGISTRY
from rules import VARIANTS, find_variant
from rules.guide import guide
from rules.records import read_records

every_game = pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)


async def picture(chat, *lines):
    (file,) = (await chat.ok(*lines)).files
    return file.read_bytes()


async def test_try_shows_moves_in_private_and_plays_nothing(chat):
    game = await chat.start_game("super")
    (shown,) = await chat.ok("bob: /try Af3 a8 Ag5 a7 Ae6")
    assert (shown["to"], len(shown["files"]), shown["game"]) == ("bob", 1, game)
    assert "checkmate" in shown["text"]
    assert "Ag9" in await chat.refused("bob: /try Af3 a8 Ag9")


async def test_moves_lists_every_legal_move(chat):
    await chat.start_game("scacchocast")
    text = (await chat.ok("alice: /moves")).text
    assert all(move.san in text for move in find_variant("scacchocast").position().legal_moves())


async def test_moves_draws_a_piece_of_either_colour(chat):
    await chat.start_game("super")
    answer = await chat.ok("alice: /moves D10")
    assert "Black’s Cyclops" in answer.text and "f8, g7" in answer.text and answer.files
    assert "no piece on e5" in await chat.refused("alice: /moves e5")
    assert "a1 to j10" in await chat.refused("alice: /moves z99")


async def test_the_board_is_listed_in_words_on_request_or_as_a_rule(chat):
    await chat.start_game()
    words = find_variant("chess").position().diagram.describe()
    assert words not in (await chat.ok("alice: /board")).text
    assert words in (await chat.ok("alice: /board text=yes")).text
    assert words in (await chat.ok("bob: /settings text=yes", "bob: /board")).text
    assert "King e8" in (await chat.ok("alice: /move e4")).text


async def test_a_board_is_drawn_as_its_reader_likes_it(chat):
    await chat.start_game("super")
    plain, flipped = await picture(chat, "bob: /board"), await picture(chat, "bob: /board flip=yes")
    assert await picture(chat, "bob: /settings orientation=mine", "bob: /board") == flipped != plain
    assert await picture(chat, "alice: /settings orientation=mine", "alice: /board") == plain
    unlettered = await picture(chat, "alice: /settings letters=no", "alice: /board")
    assert (
        len({plain, unlettered, await picture(chat, "alice: /settings theme=contrast", "alice: /board")}) == 3
    )
    assert await picture(chat, "alice: /move e4") == await picture(chat, "bob: /board")


@every_game
async def test_rules_teaches_a_game_and_each_of_its_pieces(chat, variant):
    page = guide(variant)
    summary = await chat.ok(f"alice: /rules {variant.id}")
    assert summary.files and len(summary.text) < 2000
    for piece in page.pieces:
        answer = await chat.ok(f"alice: /rules {variant.name} {piece.title.lower()}")
        assert answer.files and piece.moves in answer.text
    rulings = (await chat.ok(f"alice: /rules {variant.id} rulings")).text
    assert all(ruling in rulings for ruling in page.rulings)


async def test_an_unknown_piece_is_refused_with_the_nearest_name(chat):
    assert "Deacon" in await chat.refused("alice: /rules super dragon")


async def test_help_names_and_explains_every_command(chat):
    overview = (await chat.ok("alice: /help all")).text
    for command in REGISTRY.commands.values():
        if not command.hidden:
            assert f"/{command.name.split()[0]}" in overview
            assert command.help in (await chat.ok(f"alice: /help {command.name}")).text


@pytest.mark.parametrize(
    ("words", "fen"),
    [
        ("chess moves=1. e4 e5", "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq e6 0 2"),
        ('chess fen="k7/8/8/8/8/8/8/KR6 w" moves=Rb2', "k7/8/8/8/8/8/1R6/K7 b - - 1 1"),
        (
            "europan pieces=White: Kh1, Gd4, Pa2-n2; Black: Kh14",
            "7k6/14/14/14/14/14/14/14/14/14/3G10/14/PPPP",
        ),
        ("pieces=White: Cg4(NW)", "10/10/10/10/10/10/6C(NW)3/10/10/10 w"),
        ("scacchocast conkers=Nb", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 Nb"),
        ("chess 8/8/8/3n4/8/8/8/8", "8/8/8/3n4/8/8/8/8 w - - 0 1"),
    ],
)
async def test_render_draws_any_position_and_gives_its_fen_back(chat, words, fen):
    answer = await chat.ok(f"alice: /render {words}")
    assert fen in answer.text and answer.files


async def test_render_reads_a_pasted_grid(site):
    grid = "\n".join(["k . . . . . . .", *[". . . . . . . ."] * 6, "K Q . . . . . ."])
    assert "k7/8/8/8/8/8/8/KQ6" in (await site.ok("alice", f"render chess\n{grid}")).text


async def test_each_mark_changes_the_picture(chat):
    marks = [
        "",
        "flip=yes",
        "arrows=e2e4,g1f3",
        "marks=e4",
        "title=Mate in two",
        "theme=contrast",
        "turn=black",
    ]
    assert len({await picture(chat, f"alice: /render chess {mark}") for mark in marks}) == len(marks)


async def test_a_spoiler_hides_the_picture_and_the_move(site):
    (reply,) = (said := await site.ok("alice", "render chess moves=e4 spoiler=yes")).replies
    assert reply.files[0].spoiler and "e4" not in said.text


@pytest.mark.parametrize(("move", "plies"), [("0", 0), ("1w", 1), ("1", 2), ("2", 3)])
async def test_render_shows_a_past_position_of_a_game(chat, move, plies):
    game = await chat.start_game()
    fens = [game["fen"]] + [(await chat.play(game, each)).game["fen"] for each in ("e4", "e5", "Nf3")]
    assert fens[plies] in (await chat.ok(f"carol: /render chess game={game['id']} move={move}")).text
    assert "only reached move 2" in await chat.refused(f"carol: /render game={game['id']} move=3")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "Say what to draw"),
        ("chess fen=8/8/8", "rank"),
        ("chess moves=e4 e4", "e4"),
        ("chess arrows=e2", "two different squares"),
        ("chess marks=j9", "a1 to h8"),
        ("chess fen=8/8/8/8/8/8/8/8 pieces=White: Ke1", "not both"),
        ("chess title=" + "x" * 101, "too long"),
    ],
)
async def test_render_refuses_with_the_cause(chat, words, cause):
    assert cause in await chat.refused(f"alice: /render {words}")


@every_game
async def test_a_games_pgn_replays_to_its_position(chat, variant):
    game = await chat.start_game(f"{variant.id} setup=random time=10+5")
    for _ in range(4):
        position = variant.position(game["fen"])
        move = (
            f"{position.draft().steps()[0].coordinates}, done"
            if variant.stepped
            else position.legal_moves()[-1].coordinates
        )
        game = (await chat.play(game, move)).game
    text = (await chat.ok("alice: /resign", "carol: /pgn game=" + game["id"])).files[0].read_text()
    (record,) = read_records(text)
    assert (record.end.fen, record.result, record.ending) == (game["fen"], "0-1", "resignation")
    assert record.tags["TimeControl"] == "600+5" and "%clk 0:10:05" in text


async def test_an_orthodox_pgn_opens_in_python_chess_with_any_names(site):
    white, black = '"]x\\', "<b>**y**</b>"
    await site.start_game(white=white, black=black)
    await site.ok(white, "move e4")
    game = chess.pgn.read_game(io.StringIO((await site.ok(black, "pgn")).replies[0].files[0].data.decode()))
    assert not game.errors
    assert (game.headers["White"], game.headers["Black"], game.next().san()) == (white, black, "e4")


async def test_finished_games_are_listed_and_animated(chat):
    game = await chat.start_game()
    await chat.play(game, "f3", "e5", "g4", "Qh4")
    assert game["id"] not in (await chat.ok("alice: /games")).text
    assert game["id"] in (await chat.ok("alice: /games finished=yes")).text
    with Image.open((await chat.ok("alice: /gif")).files[0]) as animation:
        assert (animation.format, animation.n_frames) == ("GIF", 5)


async def test_an_animation_keeps_under_the_platforms_limit(site):
    await site.start_game()
    whole = len((await site.ok("alice", "gif")).replies[0].files[0].data)
    limit = 64 * 1024 + whole - 1
    assert len((await site.ok("alice", "gif", upload_limit=limit)).replies[0].files[0].data) < whole


async def test_a_game_that_ended_in_its_set_up_still_has_a_record(chat):
    await chat.start_game("armies")
    for line in ("resign", "pgn", "gif", "board"):
        assert (await chat.ok(f"bob: /{line}")).files


@pytest.mark.parametrize(
    ("name", "piece"), [("rookies", "Half-Duck"), ("Nutty Knights", "Fibnif"), ("fide", "Queen")]
)
async def test_rules_explains_an_army(chat, name, piece):
    assert piece in (await chat.ok(f"alice: /rules armies {name}")).text
