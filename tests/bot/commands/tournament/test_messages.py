"""Appeals, and messages to all players."""

from pathlib import Path

import pytest

from bot.chat.interfaces import DeliveryError
from tests.support.cup import rows_of


async def test_an_appeal_reaches_only_the_organisers(cup):
    await cup.begin("swiss", 4)
    await cup.do("coorganiser", "@cy")
    sent = await cup.do("appeal", "I was ill, sorry!", by="p1")
    assert [message["to"] for message in sent] == ["p1", "olga", "cy"]
    assert "p1 appeals: I was ill, sorry!" in sent.to("olga").text
    assert "was ill" not in str(await cup.export())
    assert [row["by"] for row in rows_of((await cup.export())["log"]) if row["action"] == "appealed"] == [
        "p1"
    ]
    assert "Only those who have entered" in await cup.refused("appeal", "me too", by="eve")


async def test_say_reaches_every_player_as_text_and_is_limited(site):
    for line in ("create Cup variant=chess format=swiss", "add Cup @a @b @c"):
        await site.ok("olga", f"tournament {line}")
    await site.ok("c", "block @olga")
    posts = (await site.ok("olga", "tournament say Cup @everyone **hello**")).posts
    assert {post.to for post in posts} == {site.hall, site.user("a"), site.user("b")}
    assert all(post.message.text[-1].endswith(": @everyone **hello**") for post in posts)
    assert "organiser" in await site.refused("a", "tournament say Cup hi")
    for _ in range(2):
        await site.ok("olga", "tournament say Cup again")
    assert "too many messages" in await site.refused("root", "tournament say Cup and again")


@pytest.mark.parametrize("how", [{"refused": True}, {"gone": True}])
async def test_an_organiser_who_takes_no_direct_messages_is_told_that_an_appeal_waits(site, how):
    async def closed(to, message):
        if to == site.user("olga"):
            raise DeliveryError("no direct messages", **how)

    for line in ("create Cup variant=chess format=swiss", "add Cup @ann", "coorganiser Cup @cy"):
        await site.ok("olga", f"tournament {line}")
    site.fault = closed
    posts = {post.to: post for post in (await site.ok("ann", "tournament appeal Cup I was ill")).posts}
    assert set(posts) == {site.hall, site.user("cy")}
    pointer = posts[site.hall]
    assert pointer.message.notify == (site.user("olga"),) and "tournament appeal Cup" in pointer.text
    assert "ann" not in pointer.text.replace("cannot", "") and "was ill" not in pointer.text
    read = await site.ok("olga", "tournament appeal Cup")
    assert "ann: I was ill" in read.text and [each.privacy for each in read.messages] == ["secret"]


async def test_an_appeal_is_read_only_by_those_to_whom_it_was_sent(cup):
    await cup.begin("swiss", 4)
    await cup.do("appeal", "I was ill", by="p1")
    await cup.do("coorganiser", "@p2")
    assert "No appeal has been sent to you" in (await cup.do("appeal", by="p2")).text
    for other in ("p3", "root"):
        assert "Write your message" in await cup.refused("appeal", by=other)


async def test_later_appeals_do_not_push_an_earlier_one_out_of_sight(cup):
    await cup.begin("swiss", 4)
    await cup.do("appeal", "the first", by="p1")
    for player in ("p2", "p3") * 3:
        await cup.do("appeal", "another", by=player)
    (read,) = await cup.do("appeal")
    assert read["text"].count("another") == 5
    filed = Path(read["files"][0]).read_text("utf-8").splitlines()
    assert len(filed) == 7 and filed[0].endswith("p1: the first")


@pytest.mark.parametrize("name", ["Cup", "CUP", "#1"])
async def test_an_appeal_can_be_sent_and_read_by_direct_message(site, name):
    for line in ("create Cup variant=chess format=swiss", "add Cup @ann"):
        await site.ok("olga", f"tournament {line}")
    sent = await site.ok("ann", f"tournament appeal {name} I was ill", site.direct("ann"))
    assert [post.to for post in sent.posts] == [site.user("olga")]
    assert "I was ill" in (await site.ok("olga", "tournament appeal Cup", site.direct("olga"))).text
    assert "no tournament" in await site.refused("eve", f"tournament appeal {name} hi", site.direct("eve"))


@pytest.mark.parametrize(
    "words", ['In round=1 my e8=Q was "illegal", it said', "Use time = 3d. It is \"fine now\" or 'good'"]
)
async def test_messages_and_notes_are_kept_as_they_were_typed(chat, cup, words):
    await cup.begin("swiss", 4)
    assert f"olga says: {words}" in (await cup.do("say", words)).text
    assert f"p1 appeals: {words}" in (await cup.do("appeal", words, by="p1")).text
    await chat.ok(f"p1: /note {words}")
    assert words in (await chat.ok("p1: /note")).text


async def test_a_message_may_be_quoted_whole_and_a_misspelt_option_is_still_refused(chat, cup):
    await cup.begin("swiss", 4)
    assert "olga says: Good luck" in (await cup.do("say", '"Good luck"')).text
    assert "no option gam=" in await chat.refused("p1: /note watch out gam=k3f9")
