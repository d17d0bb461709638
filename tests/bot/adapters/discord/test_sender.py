"""Announcements, direct messages and threads, and every way in which Discord refuses them."""

import asyncio

import pytest

from bot.chat.interfaces import DeliveryError
from bot.chat.messages import Choice, Code, File, Message, Name, plain_text
from tests.support.discord.fake_host import place, user
from tests.support.discord.standin import world
from tests.support.discord.standin.rates import RateLimits

MOVE = Message(("e4",), files=(File("board.png", b"picture", "image/png", alt="e4"),), board_text="r n b")


async def failure(adapter, to, message=MOVE):
    with pytest.raises(DeliveryError) as caught:
        await adapter.send(to, message, "failing")
    return caught.value


@pytest.fixture
async def opener(discord, adapter):
    """Tries to open a thread at a message that is already posted."""
    message_id = await adapter.send(place(discord.channel), MOVE, "first")
    return lambda: adapter.open_thread(place(discord.channel), message_id, "alice\nv bob " * 30)


@pytest.fixture
async def thread(discord, opener):
    return discord.channels[await opener()]


async def test_only_the_person_notified_is_pinged(discord, adapter, alice, bob):
    text = (Name(user(alice)), Name(user(bob)), Code(f"<@{alice.id}> <@&5> @everyone"))
    await adapter.send(place(discord.channel), Message(text, notify=(user(bob),)), "k")
    assert [message.pinged for message in discord.channel.messages] == [{bob.id}]


async def test_one_announcement_has_another_nonce_in_each_place(discord, adapter, thread, bob):
    for to in (place(thread), place(discord.channel), user(bob)):
        await adapter.send(to, MOVE, "k")
    assert len({channel.messages[-1].nonce for channel in (thread, discord.channel, bob.direct)}) == 3


async def test_a_lost_answer_does_not_double_a_long_message(discord, adapter):
    message = Message(("line\n" * 900,), files=MOVE.files * 11, choices=(Choice("Move", "pick"),))
    discord.fail(f"POST /channels/{discord.channel.id}", 503, acted=True)
    assert not (await failure(adapter, place(discord.channel), message)).gone
    ids = {await adapter.send(place(discord.channel), message, "failing") for _ in range(2)}
    posted = discord.channel.messages
    assert [(len(each.files), len(each.buttons)) for each in posted] == [(0, 0), (0, 0), (10, 0), (1, 1)]
    assert sum(each.text.count("line") for each in posted) == 900
    assert ids == {posted[-1].id}


async def test_direct_messages(adapter, alice, bob):
    await adapter.send(user(alice), MOVE, "k")
    assert [each.text for each in alice.direct.messages] == ["e4"]
    bob.account.takes_direct_messages = False
    assert (await failure(adapter, user(bob))).gone


async def test_a_short_rate_limit_and_a_502_are_waited_out(discord, adapter):
    discord.fail(f"POST /channels/{discord.channel.id}", 502)
    discord.fail(f"POST /channels/{discord.channel.id}", 429, retry_after=0.05)
    await adapter.send(place(discord.channel), MOVE, "k")
    [posted] = discord.channel.messages
    assert await discord.download(posted.files[0]) == b"picture"


async def test_a_long_rate_limit_is_handed_to_delivery(discord, adapter):
    discord.fail(f"POST /channels/{discord.channel.id}", 429, retry_after=120)
    error = await failure(adapter, place(discord.channel))
    assert (error.gone, error.retry_after) == (False, 120)


async def test_giving_up_during_a_global_rate_limit_blocks_nothing(discord, adapter, caplog):
    discord.fail(f"POST /channels/{discord.channel.id}", 429, retry_after=0.3, **{"global": True})
    sending = asyncio.create_task(adapter.send(place(discord.channel), MOVE, "k"))
    await discord.until(lambda: "Global rate limit" in caplog.text)
    sending.cancel()
    async with asyncio.timeout(10):
        await adapter.send(place(discord.channel), MOVE, "k")
    assert len(discord.channel.messages) == 1


@pytest.mark.parametrize(
    ("status", "code", "kind"),
    [
        *((400, code, "refused") for code in (20009, 200000, 240000, 50035, 999999)),
        *((403, code, "refused") for code in (400001, 50013)),
        *((413, code, "refused") for code in (40005, 0)),
        *((403, code, "gone") for code in (50001, 50007, 160005)),
        *((status, 0, "passing") for status in (401, 408, 503)),
        (400, 40003, "passing"),
    ],
)
async def test_every_fault_is_of_one_kind(discord, adapter, status, code, kind):
    discord.fail(f"POST /channels/{discord.channel.id}", status, code=code)
    error = await failure(adapter, place(discord.channel))
    assert [each for each in ("refused", "gone", "passing") if getattr(error, each)] == [kind]
    assert discord.count(f"POST /channels/{discord.channel.id}") == 1


@pytest.mark.parametrize(
    ("denied", "named"),
    [
        (world.ATTACH_FILES, "Attach Files"),
        (world.SEND_MESSAGES, "Send Messages, Attach Files"),
        (world.VIEW_CHANNEL, "View Channel, Send Messages, Attach Files"),
    ],
)
async def test_the_advice_names_the_missing_permissions(discord, adapter, alice, denied, named):
    await discord.deny(discord.channel, denied)
    await alice.slash("board")
    assert (await failure(adapter, place(discord.channel))).advice == f"Ask an admin to give me: {named}."


@pytest.mark.parametrize("files", [1, 11])
async def test_plain_text_repeats_no_page_and_loses_none(discord, adapter, files):
    message = Message(("line\n" * 900,), files=MOVE.files * files)
    discord.server.filters[400001] = lambda content, uploads: len(uploads) == 1
    error = await failure(adapter, place(discord.channel), message)
    await adapter.send(place(discord.channel), plain_text(message, error.explained), "failing")
    texts = [each.text for each in discord.channel.messages]
    assert [text.count("line") for text in texts] == [400, 400, 100] + [100] * (files > 10)
    assert texts[-1].endswith("missing: Discord has limited uploads in the server (error 400001).")


async def test_a_deleted_channel_and_a_kick_are_final(discord, host, adapter):
    await discord.until(lambda: discord.server.welcome.messages)
    await discord.delete(discord.channel)
    assert (await failure(adapter, place(discord.channel))).gone
    await discord.kick(discord.server)
    await discord.until(lambda: not any(host.memory.values()))
    assert (await failure(adapter, place(discord.server.welcome))).gone


async def test_opening_a_thread_twice_gives_the_same_one(discord, opener, thread):
    assert await opener() == thread.id
    assert discord.server.threads == [thread]


async def test_a_threads_title_is_put_on_one_line_and_cut(thread):
    assert thread.name == ("alice v bob " * 30)[:99] + "…"


async def test_an_archived_thread_reopens(discord, adapter, thread):
    await discord.archive(thread)
    await adapter.send(place(thread), MOVE, "k")
    assert (thread.archived, len(thread.messages)) == (False, 1)


@pytest.mark.parametrize("fate", ["locked", "deleted", "crowded out"])
async def test_a_thread_that_takes_no_messages_is_gone(discord, adapter, thread, fate):
    if fate == "deleted":
        await discord.delete(thread)
    else:
        await discord.archive(thread, locked=fate == "locked")
        discord.server.thread_limit = 0
    assert (await failure(adapter, place(thread))).gone


@pytest.mark.parametrize("denied", [world.CREATE_THREADS, world.SEND_IN_THREADS])
async def test_no_thread_without_the_permissions(discord, opener, alice, denied):
    await discord.deny(discord.channel, denied)
    await alice.slash("board")
    assert await opener() is None


async def test_no_thread_in_a_full_server_or_within_a_thread(discord, adapter, thread):
    message_id = await adapter.send(place(thread), MOVE, "a")
    assert await adapter.open_thread(place(thread), message_id, "Inner") is None
    discord.server.thread_limit = 1
    message_id = await adapter.send(place(discord.channel), MOVE, "b")
    assert await adapter.open_thread(place(discord.channel), message_id, "One too many") is None


async def test_a_burst_of_messages_stays_within_the_rate_limits(discord, adapter):
    discord.rates = RateLimits(window=0.1)
    people = [discord.person(f"player{number}") for number in range(32)]
    addresses = [*map(user, people), *[place(discord.channel)] * 12]
    await asyncio.gather(*(adapter.send(to, Message(("e4",)), f"k{n}") for n, to in enumerate(addresses)))
    assert [len(each.direct.messages) for each in people] == [1] * 32
    assert (len(discord.channel.messages), discord.violations) == (12, [])
