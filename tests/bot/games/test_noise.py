"""How many public messages the bot posts."""

from bot.chat.interfaces import DeliveryError

CHAMPIONSHIP = "tournament create Open variant=chess format=championship"


async def test_a_holiday_is_one_notice_in_each_channel(site):
    for number in range(9):
        await site.start_game(black=f"rival{number}", place=site.place("club", f"channel{number % 2}"))
    for line in ("holiday 7", "holiday end"):
        posts = (await site.ok("alice", line)).posts
        assert sorted((post.to.channel, post.to.thread, len(post.message.notify)) for post in posts) == [
            ("channel0", None, 5),
            ("channel1", None, 4),
        ]


async def test_a_move_or_a_choice_asks_before_it_ends_a_holiday(asking_chat):
    chat = asking_chat
    await chat.start_game("super setup=choose")
    for line in ("alice: /setup default", "bob: /setup default"):
        name = line.partition(":")[0]
        asked = await chat.ok(f"{name}: /holiday 2", line)
        assert "This ends your holiday" in asked.to(name).text
        assert "back from holiday" in (await chat.ok(f"{name}: /confirm")).text
    game = await chat.start_game(white="cy", black="di")
    assert (await chat.ok("cy: /holiday 2", "cy: /move e4")).game == game
    assert "Booked" in (await chat.ok("cy: /decline", "cy: /holiday")).text


async def test_entries_edit_one_list_and_a_start_teaches_each_player_once(site):
    (opened,) = (await site.ok("root", CHAMPIONSHIP)).posts
    for number in range(10):
        joined = await site.ok(f"p{number}", "tournament join")
        assert not joined.posts and joined.replies[0].privacy == "quiet"
    assert {edit.id for edit in site.edits} == {opened.id}
    assert "Entered (10): p0, p1" in site.edits[-1].text
    await site.ok("root", "tournament start")
    boards = [post for post in (await site.ok("root", "confirm")).posts if post.message.game]
    taught = set()
    for board in boards:
        players = {board.message.game.white, board.message.game.black}
        assert {user.name for user in board.message.notify} == players
        assert ("Move with" in board.text, "Terms" in board.text) == (not players <= taught, False)
        taught |= players


async def test_an_entry_list_that_was_deleted_is_posted_again(site):
    async def gone(to, message):
        site.fault = None
        raise DeliveryError("unknown message", refused=True)

    await site.ok("root", CHAMPIONSHIP)
    site.fault = gone
    (again,) = (await site.ok("ann", "tournament join")).posts
    await site.ok("ben", "tournament join")
    assert [edit.id for edit in site.edits] == [again.id]


async def test_standings_come_before_the_next_rounds_boards(site):
    await site.ok("root", "tournament create Cup variant=chess format=double")
    for line in ("tournament add Cup @a @b", "tournament start", "confirm"):
        await site.ok("root", line)
    await site.ok("a", "resign")
    posts = [post for post in (await site.ok("a", "confirm")).posts if post.to == site.hall]
    words = ("after round 1", "Pairings", "Round 2 of 2.")
    assert [each in post.text for each, post in zip(words, posts, strict=True)] == [True] * 3


async def test_a_change_of_setting_shows_that_setting(chat):
    assert (
        await chat.ok("ann: /settings letters=no")
    ).text == "Saved.\nletters no · Letters on unfamiliar pieces"


async def test_only_the_latest_board_is_kept_also_after_a_restart(venue):
    site = venue.one
    await site.ok("root", "settings boards=latest")
    await site.start_game()
    await site.ok("alice", "move e4")
    await venue.restart()
    await site.ok("bob", "move e5")
    await site.ok("alice", "move Nf3")
    first, *later = [post.id for post in site.posts if post.message.files]
    assert ([edit.id for edit in site.edits], site.removed) == ([first], later[:-1])
    assert not site.edits[0].message.files
