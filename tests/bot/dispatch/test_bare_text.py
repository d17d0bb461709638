"""Lines that name no command: moves, yes and no, and talk that must change nothing."""

import pytest


async def in_thread(venue, site, name, text):
    (thread,) = {f"thread-{post.id}" for post in site.posts if post.message.files and not post.to.thread}
    return await site.say(name, text, site.place("club", "hall", thread), bare=True, overheard=True)


async def react(site, name, post, emoji):
    return await site.say(name, emoji, bare=True, overheard=True, reply_to=post.id)


@pytest.mark.parametrize("line", ["e4", "m e4", "M  e2e4", "e4 game=@bob"])
async def test_a_line_for_the_bot_needs_no_word_move(venue, site, line):
    game = await site.start_game()
    await site.ok("alice", line)
    assert await venue.moves(game) == ["e4"]


@pytest.mark.parametrize(
    "talk",
    [
        "e4?",
        "Nf3!",
        "resign",
        "draw",
        "yes",
        "ok",
        "gg",
        "I like e4",
        "e4 is best",
        "a1 sauce",
        "e4 e5",
        "d4 then Nf3",
        "e4 maybe",
        "Nf3 or d4",
        "e4 next time",
        "b4 lunch",
    ],
)
async def test_talk_in_the_games_thread_is_left_alone(venue, site, talk):
    game = await site.start_game()
    assert not (await in_thread(venue, site, "alice", talk)).messages
    assert await venue.moves(game) == []


async def test_only_the_player_to_move_is_heard_and_nobody_else_is_stored(venue, site):
    game = await site.start_game()
    for name in ("bob", "carol"):
        assert not (await in_thread(venue, site, name, "e4")).messages
    assert not (await site.say("alice", "e4", site.place("club", "hall", "other"), overheard=True)).messages
    assert not (await in_thread(venue, site, "alice", "e5")).ok
    assert not (await in_thread(venue, site, "alice", "e4")).replies
    assert (await venue.moves(game), await venue.bot.knows(site.user("carol"))) == (["e4"], False)


async def test_a_set_up_choice_is_heard_in_the_thread(venue, site):
    await site.start_game("super setup=choose")
    assert not (await in_thread(venue, site, "alice", "hello")).messages
    assert (await in_thread(venue, site, "alice", "NE")).game.turn == "bob"


async def test_a_thumb_takes_an_open_challenge(site):
    (challenge,) = (await site.ok("alice", "play chess")).posts
    assert not (await react(site, "bob", challenge, "👎")).messages
    assert (await react(site, "bob", challenge, "👍")).game.status == "playing"


async def test_a_thumb_on_a_board_or_on_a_lapsed_offer_accepts_no_draw(venue, site):
    game = await site.start_game()
    (old_offer,) = (await site.ok("alice", "draw")).posts
    (board,) = (await site.ok("alice", "move e4")).posts
    assert "offer of a draw stands" in board.text and not board.message.routine
    assert not (await react(site, "bob", board, "👍")).messages
    await site.ok("bob", "move e5")
    (offer,) = (await site.ok("alice", "draw")).posts
    assert not (await react(site, "bob", old_offer, "👍")).ok
    for name in ("alice", "carol"):
        assert not (await react(site, name, offer, "👍")).messages
    await venue.restart()
    assert (await venue.game(game)).status == "playing"
    assert (await react(site, "bob", offer, "👍")).game.result == "1/2-1/2"


async def test_a_thumb_accepts_a_proposed_result(site):
    game = await site.start_game(white="root")
    await site.ok("root", f"adjudicate 1-0 game={game}")
    proposal = next(post for post in reversed(site.posts) if post.message.answers)
    assert not (await react(site, "root", proposal, "👍")).messages
    assert (await react(site, "bob", proposal, "👍")).game.result == "1-0"
