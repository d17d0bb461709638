"""Replies: their privacy, their timing, and their buttons."""

import asyncio

import pytest

from bot.chat.messages import Choice, File, Message, Privacy
from tests.support.discord.fake_host import place
from tests.support.discord.standin import rest, world

PICTURE = File("board.png", b"picture", "image/png", alt="White to move")
PRIVATE = [
    Message(("No.",), ok=False),
    Message(("Hush.",), privacy=Privacy.QUIET),
    Message(("Your plan.",), privacy=Privacy.SECRET, files=(PICTURE,)),
]


@pytest.fixture(
    params=["at once", pytest.param("deferred", marks=pytest.mark.timings(discord={"defer_after": 0}))]
)
def either_speed(request, discord, host):
    """Once with a quick host, once with one that answers only after the adapter has deferred."""
    if request.param == "deferred":
        handle = host.handle

        async def slowly(asked):
            await discord.until(lambda: all(each.response for each in discord.exchanges.values()))
            return await handle(asked)

        host.handle = slowly


async def offer(host, person, **fields):
    """A message with a Go button."""
    host.replies = [Message(("Choose.",), choices=(Choice("Go", "move e4"),), **fields)]
    return (await person.slash("board")).message


async def test_refusals_and_private_replies_are_never_public(either_speed, host, adapter, alice):
    board = await offer(host, alice)
    for reply in PRIVATE:
        host.replies = [reply]
        for exchange in (await alice.slash("board"), await alice.press("Go", on=board)):
            assert exchange.private
            assert exchange.text == reply.text[0]
    assert board.text == "Choose."


@pytest.mark.parametrize("order", [1, -1])
async def test_each_of_several_replies_keeps_its_privacy(either_speed, order, host, adapter, alice):
    host.replies = [Message(("Public.",), files=(PICTURE,)), PRIVATE[0]][::order]
    shown = [(each.text, bool(each.reader)) for each in (await alice.slash("board")).messages]
    assert shown == [("Public.", False), ("No.", True)][::order]


async def test_no_reply_leaves_nothing_behind(either_speed, discord, host, adapter, alice):
    public, private = await offer(host, alice), await offer(host, alice, privacy=Privacy.SECRET)
    host.replies = []
    await alice.slash("move", move="e4")
    await alice.press("Go", on=public)
    await alice.press("Go", on=private)
    assert [each for each in discord.channel.history if not each.deleted] == [public]
    assert all(each.reader for each in discord.channel.history if each.deleted)


async def test_only_a_private_message_is_replaced(either_speed, host, adapter, alice):
    public, private = (
        await offer(host, alice),
        await offer(host, alice, privacy=Privacy.SECRET, files=(PICTURE,)),
    )
    host.replies = [Message(("Next.",), privacy=Privacy.SECRET, replaces=True)]
    assert (await alice.press("Go", on=private)).message is private
    assert (private.text, private.buttons, private.files) == ("Next.", {}, [])
    assert (await alice.press("Go", on=public)).private
    assert public.text == "Choose."


async def test_a_slow_command_is_deferred_within_three_seconds(discord, host, adapter, alice):
    host.may_answer.clear()
    asking = asyncio.create_task(alice.slash("board"))
    await discord.until(lambda: any(each.response or each.missed for each in discord.exchanges.values()))
    host.may_answer.set()
    exchange = await asking
    assert (exchange.response, exchange.text, exchange.message.reader) == (rest.DEFER_REPLY, "Done.", None)


async def test_costly_work_does_not_hold_back_the_clocks(discord, host, adapter, alice):
    host.may_answer.clear()
    asking = asyncio.create_task(alice.slash("board"))
    await discord.until(lambda: host.requests)
    host.requests[0].release()
    released_at = host.now()
    await discord.until(lambda: host.reports[-1] > released_at)
    host.may_answer.set()
    assert (await asking).text == "Done."


async def test_a_large_upload_is_not_raced_against_the_deadline(discord, host, adapter, alice):
    animation = File("game.gif", bytes(2_000_000), "image/gif", alt="a" * 3000, spoiler=True)
    host.replies = [Message((), files=(animation,))]
    exchange = await alice.slash("board")
    [file] = exchange.message.files
    assert exchange.response == rest.DEFER_REPLY
    assert (file.name, len(file.alt)) == ("SPOILER_game.gif", 1024)
    assert await discord.download(file) == animation.data


async def test_a_button_that_is_not_ours_is_refused(host, adapter, alice):
    message = await offer(host, alice)
    message.buttons["Go"]["custom_id"] = "from-another-program"
    assert "no longer works" in (await alice.press("Go")).text
    assert len(host.requests) == 1


async def test_an_expired_interaction_acts_and_is_answered_another_way(discord, host, adapter, alice):
    host.replies = [Message(("Public.",)), PRIVATE[2]]
    exchange = await alice.slash("move", move="e4", age=20)
    assert exchange.missed
    assert host.now() - host.requests[0].sent_at >= 20
    assert [each.text for each in discord.channel.history] == ["Public."]
    apology, plan = alice.direct.messages
    assert "stopped waiting" in apology.text
    assert (plan.text, len(plan.files)) == ("Your plan.", 1)


async def test_a_dead_token_repeats_no_reply(discord, host, adapter, alice):
    host.replies = [Message(("One.",)), Message(("Two.",))]
    discord.fail("POST /webhooks", 401, code=50027)
    await alice.slash("board")
    assert [each.text for each in discord.channel.history] == ["One.", "Two."]


@pytest.mark.parametrize("private", [False, True])
async def test_a_reply_whose_file_is_refused_comes_as_text(
    either_speed, discord, host, adapter, alice, private
):
    privacy = Privacy.SECRET if private else Privacy.PUBLIC
    host.replies = [Message(("line\n" * 500,), files=(PICTURE,), privacy=privacy)]
    discord.server.filters[400001] = lambda content, uploads: uploads
    exchange = await alice.slash("board")
    assert [(each.text.count("line"), bool(each.reader)) for each in exchange.messages] == [
        (400, private),
        (100, private),
    ]
    assert "The attachment is missing: Discord has limited uploads" in exchange.text
    assert host.shown == host.replies


async def test_a_reply_whose_words_are_refused_comes_by_direct_message(
    either_speed, discord, host, adapter, alice
):
    host.replies = [Message(("Kill the Bishop.",), files=(PICTURE,))]
    discord.server.filters[200000] = lambda content, uploads: "Kill" in content
    notice = await alice.slash("board")
    assert notice.private
    assert notice.text == (
        "I could not answer here: the server's AutoMod blocked the message (error 200000). Ask an admin to "
        "exempt my role from that AutoMod rule. I have sent it to you by direct message."
    )
    assert (alice.direct.messages[-1].text, len(alice.direct.messages[-1].files)) == ("Kill the Bishop.", 1)
    alice.account.takes_direct_messages = False
    assert "A direct message failed too" in (await alice.slash("board")).text
    assert host.shown == host.replies


async def test_a_late_reply_is_also_tried_as_text(discord, host, adapter, alice):
    host.replies = [Message(("Public.",), files=(PICTURE,))]
    discord.upload_limit = 3
    await alice.slash("board", age=20)
    assert "too large" in discord.channel.messages[0].text


async def test_a_secret_is_dropped_rather_than_shown(discord, host, adapter, alice, caplog):
    host.replies, alice.account.takes_direct_messages = [PRIVATE[2]], False
    await alice.slash("board", age=20)
    assert not (discord.channel.history or host.shown)
    assert "are lost" in caplog.text


async def test_a_missing_permission_is_named_to_the_sender(discord, host, adapter, alice):
    host.replies = []
    await discord.deny(discord.channel, world.SEND_MESSAGES | world.ATTACH_FILES)
    notice = await alice.slash("move", move="e4")
    assert notice.private
    assert notice.text.endswith("give me: Send Messages, Attach Files.")


async def test_a_request_in_a_thread_names_its_parent(discord, host, adapter, alice):
    message_id = await adapter.send(place(discord.channel), Message(("A game",)), "k")
    thread = discord.channels[await adapter.open_thread(place(discord.channel), message_id, "A game")]
    await alice.slash("board", where=thread)
    assert (host.requests[0].place.channel, host.requests[0].place.thread) == (discord.channel.id, thread.id)
