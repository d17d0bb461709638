"""What keeps a Discord channel quiet."""

import pytest

from tests.support.discord.table import Table


@pytest.mark.parametrize(
    ("command", "options"), [("rules", {"variant": "super"}), ("pgn", {}), ("rating", {}), ("help", {})]
)
async def test_an_answer_is_the_askers_until_they_show_it(discord, bot, alice, bob, command, options):
    await Table.start(bot, alice, bob)
    asked = await alice.slash(command, **options)
    assert asked.private
    shown = await alice.press("Show the channel", on=asked.message)
    assert (shown.private, shown.text, len(shown.message.files)) == (
        False,
        asked.text,
        len(asked.message.files),
    )
    assert "Show the channel" not in shown.message.buttons


async def test_the_entry_list_is_edited_and_old_boards_are_deleted(discord, bot, alice, bob):
    admin = discord.person("root", admin=True)
    await admin.slash("tournament create", name="Cup", variant="chess", format="swiss")
    entries = await alice.sees("Entries open")
    for person in (alice, bob):
        assert (await person.press("Join", on=entries)).private
        await bot.settle()
    assert "Entered (2): alice, bob" in entries.text and discord.channel.messages[-1] is entries
    await admin.slash("settings", boards="latest")
    table = await Table.start(bot, alice, bob)
    thread = table.thread
    for person, move in ((alice, "e4"), (bob, "e5"), (alice, "Nf3")):
        await table.do(person, "move", move=move, where=thread)
    (live,) = [each for each in (*discord.channel.messages, *thread.messages) if each.files]
    assert "2. Nf3" in live.text
