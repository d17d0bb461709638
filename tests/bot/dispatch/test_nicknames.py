"""Each community sees people by the nickname that they have there, and by no other."""

from bot.chat.messages import User

ALICE = {"club": "Queen Bee", "work": "A. Smith (Sales)", "with-alice": None}


async def as_alice(site, line, place, nickname=...):
    nickname = ALICE[place.community] if nickname is ... else nickname
    return await site.ok("alice", line, place, sender=User("one", "alice", "alice", nickname))


async def test_a_game_keeps_its_servers_names_from_wherever_it_is_played(site):
    work = site.place("work", "hall")
    await as_alice(site, "play chess @bob color=white", site.hall)
    started = await site.ok("bob", "accept")
    assert (started.game.white, started.game.black) == ("Queen Bee", "bob")
    await as_alice(site, "play chess @bob", work)
    before = len(site.posts)
    for line in ("move e4", "draw", "give 1d", "nudge", "holiday 2", f"cancel game={started.game.id}"):
        await as_alice(site, line, work if line != "give 1d" else site.direct("alice"))
    seen = [post.text for post in site.posts[before:] if post.to.community == "club"]
    assert len(seen) == 6 and all("Queen Bee" in text and "Smith" not in text for text in seen)
    assert b'[White "Queen Bee"]' in (await site.ok("bob", "pgn")).replies[0].files[0].data


async def test_a_nickname_changes_goes_and_is_erased(venue, site):
    await as_alice(site, "play chess solo", site.hall)
    for nickname, shown in (
        (None, "Queen Bee"),
        ("Two\nlines", "Two lines"),
        ("", "alice"),
        ("Hive", "Hive"),
    ):
        assert (await as_alice(site, "board", site.hall, nickname)).game.white == shown
    for line in ("forget", "confirm"):
        await as_alice(site, line, site.hall, "Hive")
    assert not any(b"Hive" in file.read_bytes() for file in venue.db.parent.glob("*.db*"))
