"""Nothing lost, nothing twice: from a request to its commit, and from the outbox to a platform."""

import asyncio
import threading
import time

import pytest

import render
from benchmarks.rig import script
from bot.backoff import Backoff
from bot.chat.interfaces import DeliveryError
from bot.chat.messages import Place
from bot.delivery.attachments import MAX_EARLY_BOARDS
from rules import find_variant
from storage.outbox import Outbox
from storage.ratings import Ratings
from storage.session import Session, StorageError
from tests.support.venue import until

pytestmark = pytest.mark.timings(delivery_retry=Backoff(0.005, 0.05))


def failing(condition, **how):
    async def fault(to, message):
        if condition(to, message):
            raise DeliveryError("refused", **how)

    return fault


async def test_of_moves_sent_at_once_only_one_lands(venue, site):
    game = await site.start_game()
    replies = await asyncio.gather(*(site.handle("alice", f"move {file}4") for file in "abcdefgh"))
    assert sorted(reply.ok for (reply,) in replies) == [False] * 7 + [True]
    assert len(await venue.moves(game)) == 1


async def test_in_a_solo_game_the_second_of_two_moves_sent_at_once_is_not_played_for_the_other_side(
    venue, site
):
    game = (await site.ok("alice", 'play chess solo fen="r3k3/8/8/8/8/8/8/R3K3 w"')).game.id
    await asyncio.gather(site.handle("alice", "move Ra2"), site.handle("alice", "move Ra5"))
    assert len(await venue.moves(game)) == 1


async def test_of_two_who_accept_at_once_only_one_plays(venue, site):
    await site.ok("alice", "play chess")
    replies = await asyncio.gather(site.handle("bob", "accept"), site.handle("carol", "accept"))
    assert sorted(map(len, replies)) == [0, 1]
    assert len(await venue.app.db.read.games.all_going()) == 1


async def test_an_offer_and_a_move_at_once_lose_neither(venue, site):
    game = await site.start_game()
    await asyncio.gather(site.handle("alice", "draw"), site.handle("alice", "move e4"))
    assert await venue.moves(game) == ["e4"]


async def test_an_event_that_arrives_twice_acts_once_also_after_a_restart(venue, site):
    game = await site.start_game()
    for name, move in (("alice", "Nf3"), ("bob", "Nf6"), ("alice", "Ng1"), ("bob", "Ng8")):
        await site.ok(name, f"move {move}", event_id=move)
    assert not (await site.say("alice", "move Nf3", event_id="Nf3")).messages
    await venue.restart()
    assert not (await site.say("alice", "move Nf3", event_id="Nf3")).messages
    assert len(await venue.moves(game)) == 4


async def test_a_refused_event_that_arrives_again_is_not_played_when_it_would_fit(venue, site):
    game = await site.start_game()
    await site.refused("bob", "move e5", event_id="early")
    await site.ok("alice", "move e4")
    await venue.restart()
    await site.say("bob", "move e5", event_id="early")
    assert await venue.moves(game) == ["e4"]


async def test_a_result_its_ratings_and_its_announcement_commit_together(venue, site, monkeypatch):
    game = await site.start_game()
    for name, move in (("alice", "f3"), ("bob", "e5"), ("alice", "g4")):
        await site.ok(name, f"move {move}")
    store, stored = Ratings.set, []

    async def second_fails(*arguments):
        if stored:
            raise StorageError("no room")
        stored.append(await store(*arguments))

    with monkeypatch.context() as patch:
        patch.setattr(Ratings, "set", second_fails)
        said = await site.say("bob", "move Qh4")
    assert "nothing was changed" in said.text and not said.posts
    assert len(await venue.moves(game)) == 3
    assert "No rated game" in (await site.ok("bob", "leaderboard")).text
    assert "bob 1662?" in (await site.ok("bob", "move Qh4")).text


async def test_a_move_is_stored_before_it_is_announced(venue, site):
    game, seen = await site.start_game(), []

    async def look(to, message):
        seen.append(await venue.moves(game))

    site.fault = look
    await site.ok("alice", "move e4")
    assert seen == [["e4"]]


async def test_a_board_is_drawn_once_and_during_its_moves_commit(site, monkeypatch):
    await site.start_game()
    drawn, drawn_early, png, run = [], [], render.png, Session.all

    async def commit_only_once_drawn(session, sql, *values):
        if sql.startswith("INSERT INTO plies"):
            await asyncio.sleep(0.1)
            drawn_early.append(len(drawn))
        if sql == "COMMIT" and drawn_early:
            await until(lambda: drawn)
        return await run(session, sql, *values)

    monkeypatch.setattr(render, "png", lambda scene: drawn.append(png(scene)) or drawn[-1])
    monkeypatch.setattr(Session, "all", commit_only_once_drawn)
    (post,) = (await site.ok("alice", "move e4")).posts
    assert drawn_early == [0]
    assert [file.data for file in post.message.files] == drawn


async def test_boards_that_were_thrown_away_while_they_waited_are_drawn_again(venue, site, monkeypatch):
    await site.start_game()
    moves, may_send, drawn, png = (
        script(find_variant("chess"), 0, MAX_EARLY_BOARDS + 4),
        asyncio.Event(),
        [],
        render.png,
    )
    monkeypatch.setattr(render, "png", lambda scene: drawn.append(scene) or png(scene))
    site.fault, before = lambda to, message: may_send.wait(), len(site.posts)
    for ply, move in enumerate(moves):
        await site.handle(("alice", "bob")[ply % 2], f"move {move}")
    may_send.set()
    await venue.app.settle()
    plies = [
        post.message.files[0].name.removesuffix(".png").partition("-")[2] for post in site.posts[before:]
    ]
    assert plies == [str(ply + 1) for ply in range(len(moves))]
    assert len(drawn) > len(moves)


async def test_what_could_not_be_sent_goes_out_in_order_after_a_restart(venue, site):
    await site.start_game()
    site.fault, before = failing(lambda to, message: True), len(site.posts)
    for name, move in (("alice", "e4"), ("bob", "e5"), ("alice", "Nf3")):
        await site.handle(name, f"move {move}")
    await venue.__aexit__()
    site.fault = None
    await venue.restart()
    assert [post.message.files[0].name[-5:] for post in site.posts[before:]] == ["1.png", "2.png", "3.png"]
    await venue.restart()
    assert len(site.posts) == before + 3
    assert await venue.app.db.read.outbox.backlog() == 0


async def test_retries_back_off_and_keep_their_key(venue, site, caplog):
    await site.start_game()
    tries, send = [], site.send

    async def fourth_works(to, message, key):
        tries.append((key, time.monotonic()))
        if len(tries) < 4:
            raise DeliveryError("a bad gateway", retry_after=0.06 if len(tries) == 3 else 0)
        return await send(to, message, key)

    site.send = fourth_works
    assert len((await site.ok("alice", "move e4")).posts) == 1
    keys, times = zip(*tries, strict=True)
    assert len(set(keys)) == 1
    assert all(times[index + 1] - times[index] >= least for index, least in enumerate((0.005, 0.01, 0.06)))
    assert "will be tried again" in caplog.text and "a bad gateway" in caplog.text


async def test_neither_a_dead_channel_nor_a_dead_game_delays_another(venue, site):
    lounge = site.place("club", "lounge")
    await site.start_game(white="carol", black="dave", place=lounge)
    dead, alive = await site.start_game(white="erin", black="frank"), await site.start_game()

    async def fault(to, message):
        if to.channel == "lounge":
            await asyncio.Event().wait()
        if message.game.id == dead:
            raise DeliveryError("refused")

    site.fault, before = fault, len(site.posts)
    for name, place in (("carol", lounge), ("erin", site.hall), ("alice", site.hall)):
        await site.handle(name, "move e4", place)
    await until(lambda: len(site.posts) > before)
    assert [post.message.game.id for post in site.posts[before:]] == [alive]


async def test_a_lost_thread_gives_way_to_its_channel_and_a_lost_channel_to_a_direct_message(venue, site):
    await site.start_game()
    site.fault = failing(lambda to, message: isinstance(to, Place) and to.thread, gone=True)
    assert (await site.ok("alice", "move e4")).posts[0].to == site.hall
    site.fault = failing(lambda to, message: isinstance(to, Place), gone=True)
    assert (await site.ok("bob", "move e5")).posts[0].to == site.user("alice")
    site.fault = failing(lambda to, message: True, gone=True)
    assert not (await site.ok("alice", "move Nf3")).posts
    assert await venue.app.db.read.outbox.backlog() == 0


@pytest.mark.parametrize("gone", ["nothing", "thread", "channel"])
@pytest.mark.parametrize("moves", [[], ["e4"]])
async def test_a_message_whose_receipt_was_lost_goes_to_the_same_address_with_the_same_key(
    venue, site, monkeypatch, gone, moves
):
    async def lose(self, parcels):
        pass

    await site.ok("alice", "play chess @bob color=white")
    lines = [("bob", "accept"), *(("alice", f"move {move}") for move in moves)]
    for line in lines[:-1]:
        await site.ok(*line)
    site.fault = failing(
        lambda to, message: isinstance(to, Place) and (gone == "channel" or (gone == "thread" and to.thread)),
        gone=True,
    )
    with monkeypatch.context() as patch:
        patch.setattr(Outbox, "remove", lose)
        (first,) = (await site.ok(*lines[-1])).posts
    await venue.restart()
    again = site.posts[-1]
    assert again.id != first.id
    assert (again.to, again.key) == (first.to, first.key)


async def test_a_picture_that_fails_does_not_hold_up_the_move(site, monkeypatch, caplog):
    await site.start_game()
    monkeypatch.setattr(render, "png", lambda scene: 1 / 0)
    (post,) = (await site.ok("alice", "move e4")).posts
    assert "played 1. e4" in post.text and not post.message.files
    assert "could not be drawn" in caplog.text


async def test_a_game_follows_its_room_through_an_upgrade(venue, site):
    old, new = site.place("!old", "!old"), site.place("!new", "!new")
    await site.ok("root", "settings holidays=9", old)
    await site.start_game(place=old)
    await venue.bot.community_moved("one", "!old", "!new")
    assert (await site.ok("alice", "move e4", new)).posts[0].to == new
    assert "9 days" in (await site.ok("alice", "holiday", new)).text


@pytest.mark.parametrize("moves", ["ab bc ab", "bc ab", "ab ab bc bc ab", "ab ba bc"])
async def test_upgrades_heard_of_again_or_out_of_order_and_late_commands_lose_no_community(
    venue, site, moves
):
    rooms = {name: site.place(name, name) for name in "abc"}
    await site.ok("root", "settings holidays=9 channels=here", rooms["a"])
    await site.start_game(place=rooms["a"])
    for old, new in moves.split():
        await venue.bot.community_moved("one", old, new)
        await site.say("carol", "help", rooms[old])
    assert (await site.ok("alice", "move e4", rooms["c"])).posts[0].to == rooms["c"]
    assert "9 days" in (await site.ok("alice", "holiday", rooms["c"])).text


async def test_a_game_asked_for_in_a_room_that_has_since_been_upgraded_starts_in_the_new_one(venue, site):
    await venue.bot.community_moved("one", "!old", "!new")
    assert (await site.ok("alice", "play chess solo", site.place("!old", "!old"))).posts[
        0
    ].to.channel == "!new"


async def test_nothing_is_drawn_or_encoded_on_the_event_loop(chat, monkeypatch):
    threads = []

    def watched(work):
        return lambda *arguments: threads.append(threading.current_thread()) or work(*arguments)

    for name in ("png", "gif"):
        monkeypatch.setattr(render, name, watched(getattr(render, name)))
    lines = ["play combination solo", "step e3", "step done", "board", "moves e13", "try e12", "next", "gif"]
    lines += ["rules super", "rules super archer", "render chess", "settings preview=yes", "move e12, done"]
    files = [file for line in lines for file in (await chat.ok(f"alice: /{line}")).files]
    assert len(threads) == len(files) == len(lines) - 1
    assert threading.current_thread() not in threads
