"""`review` in the chat."""

import asyncio
import io
import sqlite3
from contextlib import closing

import chess.pgn
import pytest

from bot.games.opinions import Care
from bot.training import reviews
from rules.records import read_records

SCHOLAR = "e4", "e5", "Qh5", "Nc6", "Bc4", "Nf6", "Qxf7"


@pytest.fixture(autouse=True)
def quick_reviews(monkeypatch):
    monkeypatch.setattr(Care, "nodes", lambda care, position: 3_000)


async def mated(chat):
    game = await chat.start_game("chess", "ann", "bob")
    assert f"/review game={game['id']}" in (await chat.play(game, *SCHOLAR)).text
    return game


async def test_the_summary_the_pages_the_retry_the_notes_and_playing_on(chat):
    game = await mated(chat)
    under_way, summary = await chat.ok("bob: /review")
    assert "under way" in under_way["text"] and under_way["to"] == summary["to"] == "bob"
    assert "3… Nf6?? allows Qxf7#, which is mate. Better was" in summary["text"]
    assert 2 <= len(summary["files"]) <= 4
    assert "1. e4" in (await chat.ok("bob: /review next")).text
    assert "3… Nf6??" in (await chat.ok("bob: /review 4", "bob: /review back")).text
    assert "from 1 to 4" in await chat.refused("bob: /review 9")

    text = (await chat.ok("bob: /review pgn")).files[0].read_text()
    assert [move.san.rstrip("#") for move in next(read_records(text)).moves] == list(SCHOLAR)
    blunder = list(chess.pgn.read_game(io.StringIO(text)).mainline())[5]
    assert blunder.nags == {4} and blunder.eval().white().mate() == 1 and len(blunder.parent.variations) == 2

    before = blunder.parent.board().fen()
    assert (await chat.ok("bob: /review retry"))[0]["exercise"]["fen"] == before
    assert "allows Qxf7#" in (await chat.ok("bob: /solve a6")).text
    assert (await chat.ok("bob: /solve g6"))[0]["exercise"]["solved"]
    assert "last mistake" in (await chat.ok("bob: /review retry")).text
    begun = (await chat.ok("bob: /review play")).game
    assert (begun["fen"], begun["white"], begun["black"]) == (before, "computer", "bob")
    assert len(await chat.ok(f"cy: /review {game['id']}")) == 1


async def test_a_review_goes_on_after_a_restart_and_one_is_the_limit(chat, monkeypatch):
    asked, search = [], reviews.best_lines

    async def stalling(engine, position, *more):
        asked.append(position.fen)
        if len(asked) == 4:
            await asyncio.Future()
        return await search(engine, position, *more)

    monkeypatch.setattr(reviews, "SAVED_EVERY", 3)
    monkeypatch.setattr(reviews, "best_lines", stalling)
    game = await mated(chat)
    monkeypatch.setattr(chat.terminal, "catch_up", lambda: asyncio.sleep(0))
    await chat.ok("bob: /review")
    while len(asked) < 4:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    assert "3 of 7 positions" in (await chat.ok("ann: /review")).text
    assert "still at your last review" in await chat.refused("bob: /review moves=1. f3 e5")
    told = await chat.restart()
    assert sorted(each["to"] for each in told if game["id"] in each["text"]) == ["ann", "bob"]
    assert len(asked) == len(SCHOLAR) + 1


async def test_a_pasted_game_is_its_senders_alone_and_forget_erases_it(chat):
    summary = (await chat.ok('ann: /review moves=[White "Secret Name"] [Black "b"] 1. f3 e5 2. g4 Qh4#'))[-1]
    review_id = summary["text"].split()[3]
    assert "Secret Name (White)" in summary["text"]
    assert "no game" in await chat.refused(f"bob: /review game={review_id}")
    await chat.ok(f"ann: /review game={review_id}", "ann: /forget", "ann: /confirm")
    with closing(sqlite3.connect(chat.db)) as connection:
        assert "Secret Name" not in "".join(connection.iterdump())


async def test_no_live_game_is_reviewed_or_analysed_by_anyone(chat):
    game = await chat.start_game("chess", "ann", "bob")
    fen = (await chat.play(game, *SCHOLAR[:5])).game["fen"]
    for who in ("bob", "cy"):
        assert "not over" in await chat.refused(f"{who}: /review game={game['id']}")
        assert "only when it is over" in await chat.refused(f"{who}: /analyse game={game['id']}")
        assert "may not look" in await chat.refused(f"{who}: /analyse chess fen={fen}")
        assert "may not look" in await chat.refused(f"{who}: /review moves={' '.join(SCHOLAR[:5])}")
    assert "passes through" in await chat.refused(
        f"bob: /review moves={' '.join(SCHOLAR[:5])} g6 Qf3 Nf6 Ne2 Bg7"
    )
    for command in ("hint", "threats"):
        assert "against the computer" in await chat.refused(f"bob: /{command}")


async def test_a_stored_review_is_closed_while_a_live_game_stands_in_it(chat):
    old = await mated(chat)
    await chat.ok("bob: /review")
    await chat.play(await chat.start_game("chess", "ann", "bob"), *SCHOLAR[:5])
    for words in ("", "pgn", "3b", "retry"):
        assert "may not look" in await chat.refused(f"bob: /review {words} game={old['id']}")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "no finished game"),
        ("moves=1. Ke5", "Ke5"),
        ("moves=*", "no moves"),
        ("fen=8/8", "goes with moves="),
    ],
)
async def test_refusals(chat, line, words):
    assert words in await chat.refused(f"ann: /review {line}")
