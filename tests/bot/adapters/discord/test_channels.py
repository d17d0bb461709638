"""Places where the commands work and the bot cannot post: private threads, and servers without the bot."""

from bot.chat.messages import Message
from tests.support.discord.fake_host import place
from tests.support.discord.standin import world
from tests.support.discord.standin.world import Channel
from tests.support.discord.table import Table


async def test_nothing_from_a_private_thread_reaches_its_channel(discord, bot, alice, bob):
    thread = alice.channel = bob.channel = discord.private_thread()
    refusal = await alice.slash("play", variant="chess", opponent=bob)
    assert refusal.private
    assert refusal.text == (
        "I am not in this private thread, so I cannot post here. Mention me in a message here to add me, "
        "then send that again."
    )
    assert "challenge" in (await alice.slash("help", command="play")).text

    await discord.add_bot_to(thread)
    table = await Table.start(bot, alice, bob)
    await table.move(alice, "e4", where=thread)
    assert [board.channel for board in table.boards] == [thread] * 2

    outsider = discord.person("carol")
    assert "no game" in (await outsider.slash("board")).text
    assert (await alice.slash("board", where=discord.channel)).private

    await discord.remove_bot_from(thread)
    assert (await table.do(bob, "move", move="e5", where=thread)).text == refusal.text
    await table.move(bob, "e5", where=bob.direct)
    assert table.board.channel is alice.direct
    assert "Mention me in the thread to add me to it." in table.board.text
    assert [message.reader is not None for message in discord.channel.history] == [True, True]


async def test_a_game_in_a_channel_that_everyone_cannot_view_stays_there(discord, bot, alice, bob):
    staff = alice.channel = bob.channel = discord.add(Channel("staff", discord.server))
    await discord.gateway.dispatch("CHANNEL_CREATE", staff.json())
    table = await Table.start(bot, alice, bob)
    outsider = discord.person("carol")
    assert table.id in (await outsider.slash("games", all=True)).text
    closed = {"id": discord.server.id, "type": 0, "allow": "0", "deny": str(world.VIEW_CHANNEL)}
    await discord.gateway.dispatch("CHANNEL_UPDATE", staff.json() | {"permission_overwrites": [closed]})
    await table.move(alice, "e4")
    assert table.id not in (await outsider.slash("games", all=True)).text
    assert table.id in (await bob.slash("games", all=True)).text


async def test_a_late_reply_from_a_private_thread_goes_to_its_sender(discord, host, adapter, alice):
    thread, host.replies = discord.private_thread(), [Message(("Public.",))]
    await alice.slash("render", where=thread, age=20)
    assert host.requests[0].place == place(thread)
    assert alice.direct.messages[-1].text == "Public."
    assert not discord.channel.history


async def test_an_install_of_the_commands_alone_says_how_to_add_the_bot(discord, bot, bob):
    server = discord.new_server("Commands only")
    server.has_commands = True
    carol = discord.person("carol", channel=server.channel)
    for refusal in (await carol.slash("play", variant="chess"), await carol.user_menu("Challenge", bob)):
        assert refusal.private
        assert refusal.text.startswith("This server has my commands, but I am not a member")
        [(kind, link)] = refusal.message.markup
        assert (kind, f"client_id={discord.bot.id}&scope=bot+" in link) == ("url", True)
    assert "challenge" in (await carol.slash("help", command="play")).text
    await discord.invite(server)
    await carol.slash("play", variant="chess")
    await carol.sees("carol", where=server.channel)


async def test_a_channel_of_an_unknown_kind_is_refused(monkeypatch, discord, host, adapter, alice):
    strange = discord.add(Channel("strange", discord.server))
    monkeypatch.setattr(strange, "json", lambda: {"id": strange.id, "type": 99})
    assert "kind of channel" in (await alice.slash("board", where=strange)).text
    assert not host.requests
