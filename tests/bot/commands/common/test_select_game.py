"""A command reaches the game that was meant, or none."""

import pytest

from bot.chat.messages import Privacy

OPPONENTS = ["bob", "carol", "dave"]


@pytest.fixture
async def games(site):
    return {name: await site.start_game(black=name) for name in OPPONENTS}


def thread_of(site, game):
    first = next(post for post in site.posts if post.message.game and post.message.game.id == game)
    return site.place("club", "hall", f"thread-{first.id}")


def last_board(site, game):
    return next(post for post in reversed(site.posts) if post.message.game and post.message.game.id == game)


@pytest.mark.parametrize("line", ["move e4", "resign", "draw", "abort", "board", "give 1d", "pgn"])
async def test_among_several_games_the_choices_are_listed_and_none_is_guessed(site, games, line):
    reason = await site.refused("alice", line)
    assert all(game in reason for game in games.values())


async def test_being_to_move_in_only_one_game_does_not_pick_it(site, games):
    await site.ok("alice", "move e4 game=@bob")
    await site.ok("alice", "move e4 game=@carol")
    assert "Which game" in await site.refused("alice", "move d4")


async def test_a_game_is_picked_by_id_opponent_thread_reply_or_button(venue, site, games):
    await site.ok("alice", f"move a3 game={games['bob'].upper()}")
    await site.ok("alice", "move b3 game=@carol")
    await site.ok("alice", "move c3", thread_of(site, games["dave"]))
    for name in OPPONENTS:
        await site.ok(name, "move e5")
    await site.ok("alice", "h3", reply_to=last_board(site, games["bob"]).id, bare=True)
    await site.ok("alice", "move g3 game=@dave", site.direct("alice"))
    (which,) = (await site.say("alice", "move f3")).replies
    await site.press("alice", which, f"Chess {games['carol']}")
    played = [await venue.moves(game) for game in games.values()]
    assert played == [["a3", "e5", "h3"], ["b3", "e5", "f3"], ["c3", "e5", "g3"]]


async def test_a_game_has_its_own_thread_and_stays_playable_from_the_channel(site, games):
    assert (await site.ok("alice", "move e4 game=@bob")).posts[0].to == thread_of(site, games["bob"])


async def test_a_reply_to_an_outdated_board_is_refused_also_after_a_restart(venue, site):
    game = await site.start_game()
    first = last_board(site, game)
    await site.ok("alice", "move e4")
    await site.ok("bob", "move e5")
    await venue.restart()
    assert "moved on" in await site.refused("alice", "d4", reply_to=first.id, bare=True)
    assert await venue.moves(game) == ["e4", "e5"]


@pytest.mark.parametrize("talk", ["nice move!", "good luck", "hmm, I wonder about e4 here"])
async def test_talk_in_reply_to_a_board_is_left_alone(site, talk):
    board = last_board(site, await site.start_game())
    assert not (await site.say("alice", talk, reply_to=board.id, bare=True)).messages


async def test_games_and_next_put_the_most_urgent_first(venue, site):
    waiting = await site.start_game("chess time=1d", "bob", "alice")
    later = await site.start_game("chess time=7d", black="carol")
    urgent = await site.start_game("chess time=2d", black="dave")
    text = (await site.ok("alice", "games")).text
    assert text.index(urgent) < text.index(later) < text.index(waiting)
    assert (await site.ok("alice", "next")).game.id == urgent
    assert (await site.ok("alice", "move e4")).game.id == urgent
    assert (await site.ok("alice", "next")).game.id == later
    await site.ok("alice", "move d4")
    assert "No game is waiting" in (await site.ok("alice", "next")).text


async def test_the_current_game_is_dropped_once_another_has_called(site):
    await site.start_game(white="bob", black="alice")
    await site.start_game(black="carol")
    await site.ok("alice", "next")
    await site.ok("alice", "move e4")
    await site.ok("carol", "move e5")
    await site.ok("bob", "move e4")
    assert "Which game" in await site.refused("alice", "move Nf6")


async def test_a_confirm_never_falls_on_another_games_question(venue, site, games):
    await site.ok("alice", "resign game=@bob")
    await site.ok("alice", "resign game=@carol")
    assert "Which question" in await site.refused("alice", "confirm")
    await site.refused("alice", "confirm", thread_of(site, games["dave"]))
    await site.ok("alice", "move e4 game=@carol")
    assert "older one" in await site.refused("alice", "confirm")
    await site.ok("alice", f"confirm game={games['bob']}")
    assert [(await venue.game(game)).status for game in games.values()] == ["over", "playing", "playing"]


async def test_an_offer_is_accepted_only_in_its_own_game(venue, site, games):
    await site.ok("bob", "draw")
    await site.refused("alice", "accept", thread_of(site, games["carol"]))
    assert (await site.ok("alice", "draw game=@carol")).game.status == "playing"
    assert (await site.ok("alice", "accept")).game.id == games["bob"]


@pytest.mark.parametrize(
    "line", ["board", "pgn", "gif", "moves", "try e4", "render", "abort", "adjudicate draw"]
)
async def test_another_community_sees_nothing_of_a_game(site, line):
    game = await site.start_game()
    reason = await site.refused("root", f"{line} game={game}", site.place("other", "hall"))
    assert "no game" in reason and "alice" not in reason


async def test_another_community_lists_nothing_and_accepts_nothing(site):
    game, elsewhere = await site.start_game(), site.place("other", "hall")
    code = (await site.ok("alice", "play super")).posts[0].message.extra["challenge"]
    for name, line in (("carol", "games @alice"), ("carol", "games"), ("alice", "games")):
        text = (await site.ok(name, line, elsewhere)).text
        assert game not in text and code not in text
    await site.refused("carol", f"accept {code}", elsewhere)


async def test_a_player_reaches_their_game_from_another_community_in_private(site):
    game, elsewhere = await site.start_game(), site.place("other", "hall")
    assert (await site.ok("alice", "board", elsewhere)).replies[0].privacy is Privacy.SECRET
    assert (await site.ok("alice", f"move e4 game={game}", elsewhere)).posts[0].to.community == "club"


async def test_turn_notices_can_go_by_direct_message(site):
    await site.start_game()
    await site.ok("bob", "settings notices=direct")
    posts = {post.to: post.message for post in (await site.ok("alice", "move e4")).posts}
    assert posts.pop(site.user("bob")).files
    assert [message.notify for message in posts.values()] == [()]


@pytest.mark.parametrize("older", ["forget", "resign game=@bob"])
@pytest.mark.parametrize("in_thread", [False, True])
async def test_a_yes_to_a_lapsed_question_never_falls_on_an_older_one(venue, site, games, older, in_thread):
    await site.ok("alice", older)
    await site.ok("alice", "resign game=@carol")
    await site.ok("alice", "move e4 game=@carol")
    await site.refused("alice", "confirm", thread_of(site, games["carol"]) if in_thread else None)
    assert len(await venue.app.db.read.games.all_going()) == 3


async def test_a_game_in_its_set_up_counts_as_another_game(site):
    await site.start_game()
    await site.start_game("super setup=choose", black="carol")
    assert "Which game" in await site.refused("alice", "move e4")
    await site.ok("alice", "setup NE")
    await site.ok("alice", "move e4 game=Bob")


async def test_an_offer_is_never_taken_for_a_challenge_nor_a_challenge_for_a_question(site):
    await site.start_game()
    await site.ok("alice", "draw")
    await site.ok("carol", "play super")
    assert "Which do you want to accept" in await site.refused("bob", "accept")
    await site.ok("bob", "resign")
    assert "Which do you want to decline" in await site.refused("bob", "decline")
    assert (await site.ok("bob", "accept carol")).game.variant == "super"


@pytest.mark.parametrize("line", ["board", "moves", "moves g1", "try d4", "render"])
async def test_the_board_last_asked_for_is_the_current_game(venue, site, games, line):
    assert (await site.ok("alice", "next")).game.id == games["bob"]
    await site.ok("alice", f"{line} game={games['carol']}")
    await venue.restart()
    assert (await site.ok("alice", "move e4")).game.id == games["carol"]


@pytest.mark.parametrize("opponent", ["computer", "solo"])
async def test_so_is_a_game_just_begun_alone(venue, site, games, opponent):
    await site.ok("alice", "next")
    game = (await site.ok("alice", f"play chess {opponent} color=white")).game.id
    await site.ok("alice", "move a3")
    await site.ok("alice", "move h3" if opponent == "computer" else "move h6")
    assert await venue.moves(game)
    assert [await venue.moves(each) for each in games.values()] == [[], [], []]


async def test_after_someone_elses_board_or_a_new_game_nothing_is_guessed(site, games):
    theirs = await site.start_game(white="bob", black="carol")
    await site.ok("alice", "next")
    await site.ok("alice", f"board game={theirs}")
    assert "Which game" in await site.refused("alice", "move e4")
    await site.ok("alice", "next")
    await site.start_game(black="erin")
    assert "Which game" in await site.refused("alice", "move e4")


async def test_a_board_asked_for_in_one_community_takes_no_move_in_another(site):
    other = site.place("other", "hall")
    here, there = await site.start_game(), await site.start_game(black="carol", place=other)
    await site.ok("alice", "board")
    assert (await site.ok("alice", "move e4", other)).game.id == there
    assert (await site.ok("alice", "move d4", site.direct("alice"))).game.id == here


async def test_a_set_up_choice_passes_over_a_current_game_that_is_in_play(site):
    playing, choosing = await site.start_game(), await site.start_game("super setup=choose", black="carol")
    await site.ok("alice", f"board game={playing}")
    assert (await site.ok("alice", "setup NE")).game.id == choosing


@pytest.mark.parametrize(
    "line", ["move e5", "move banana", "takeback", "claim", "give lots", "setup NE", "hint"]
)
async def test_a_refusal_names_its_game(site, games, line):
    reason = await site.refused("alice", f"{line} game=@carol")
    assert reason.startswith(f"Chess {games['carol']} against carol · ")


async def test_the_list_of_games_takes_its_move_number_from_the_position(site):
    await site.start_game('chess fen="4k3/8/8/8/8/8/8/4K2R b - - 0 40"')
    await site.ok("bob", "move Kd8")
    await site.start_game()
    assert "· move 41, your turn" in await site.refused("alice", "resign")
