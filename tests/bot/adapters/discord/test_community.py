"""Many games, many people: nothing reaches the wrong game, the wrong person or the whole channel."""

import pytest

import rules.records
from tests.support.discord.table import Table

FIRST_MOVES = [f"{file}4" for file in "abcdefgh"]


def public(discord):
    return [each for each in discord.messages if not each.reader and each.channel.server]


async def test_one_player_with_eight_games(discord, bot, alice):
    tables = [await Table.start(bot, alice, discord.person(f"rival{n}"), "scacchocast") for n in range(8)]

    def boards():
        return [len(table.boards) for table in tables]

    for where in (discord.channel, alice.direct):
        unsure = await alice.slash("move", move="e4", where=where)
        assert unsure.private
        assert all(table.id in unsure.text for table in tables)
    assert boards() == [1] * 8

    await tables[4].press(
        alice, next(label for label in unsure.message.buttons if "rival4" in label), unsure.message
    )
    for number, (table, move) in enumerate(zip(tables, FIRST_MOVES, strict=True)):
        ways = [
            {},
            {"where": alice.direct, "game": table.id},
            {"where": discord.channel, "game": f"<@{table.black.id}>"},
            {"where": tables[0].thread, "game": table.id},
        ]
        if number != 4:
            await table.move(alice, move, **ways[number % 4])
        await table.assert_shows(table.variant.position().read(move).move.after)
        await table.move(table.black, "Nf6", where=table.black.direct)
    assert boards() == [3] * 8

    said = len(public(discord))
    conker = await tables[0].do(alice, "move", move="Nd3")
    resignation = await tables[1].do(alice, "resign", where=alice.direct, game=tables[1].id)
    plan = await tables[2].do(alice, "try", moves="Qa4")
    which = await alice.slash("confirm", where=alice.direct)
    nothing = await tables[3].do(alice, "confirm")
    assert all(each.private for each in (conker, resignation, plan, which, nothing))
    assert (len(public(discord)), boards()) == (said, [3] * 8)

    await tables[0].do(alice, "confirm")
    assert "Nd3 ø" in tables[0].board.text
    await tables[1].move(alice, "Nf3")
    assert "lapsed" in (await tables[1].press(alice, "Yes", on=resignation.message)).text

    for table in tables[5:7]:
        await table.do(table.black, "draw")
    assert "Which" in (await alice.slash("accept", where=alice.direct)).text
    await tables[6].do(alice, "accept", where=alice.direct, game=tables[6].id)
    assert "by agreement" in tables[6].board.text
    assert boards() == [4, 4, 3, 3, 3, 3, 4, 3]
    assert not any("Qa4" in each.text for each in public(discord))


async def test_turn_notices_can_go_to_a_direct_message(bot, alice, bob):
    await bob.slash("settings", notices="direct")
    table = await Table.start(bot, alice, bob)
    await table.do(alice, "move", move="e4")
    notice = await bob.sees("1. e4", where=bob.direct)
    assert not table.thread.messages[-1].pinged
    menu = (await table.press(bob, "Move", on=notice)).message
    await table.press(bob, "Pawn on e7", on=menu)
    await table.press(bob, "e5 · e5", on=menu)
    assert "1… e5" in table.thread.messages[-1].text


async def test_what_is_not_theirs_is_refused_by_command_and_by_button(discord, bot, alice, bob):
    other = discord.new_server("Other")
    discord.server.offers_all_commands = True
    await discord.invite(other)
    await alice.sees("", where=other.welcome)
    bystander, outsider = discord.person("carol"), discord.person("dave", admin=True, channel=other.channel)
    table = await Table.start(bot, alice, bob)
    await table.do(bob, "draw")
    offer = await alice.sees("offers a draw")
    await alice.slash("play", variant="super", opponent=bob)
    challenge = await bob.sees(lambda message: "Accept" in message.buttons and "Super Chess" in message.text)
    code = dict(challenge.markup[:2])["code"]
    said = len(public(discord))

    attempts = [
        *(
            (command, {"game": table.id})
            for command in ("resign", "draw", "abort", "takeback", "accept", "claim")
        ),
        ("move", {"game": table.id, "move": "e4"}),
        ("give", {"game": table.id, "amount": "1d"}),
        ("adjudicate", {"game": table.id, "result": "0-1"}),
        *((command, {"code": code}) for command in ("accept", "decline", "cancel")),
    ]
    for person in (bystander, outsider):
        for command, options in attempts:
            refusal = await person.slash(command, **options)
            assert refusal.private, command
            assert not refusal.message.buttons, command
    for label, message in (
        ("Move", table.board),
        ("Accept draw", offer),
        ("Decline", offer),
        ("Accept", challenge),
    ):
        refusal = await bystander.press(label, on=message)
        assert refusal.private
        assert not refusal.message.menu
    assert (await bob.press("Accept draw", on=offer)).private
    for command in ("board", "pgn"):
        assert "know no game" in (await outsider.slash(command, game=table.id)).text
    assert table.id not in (await outsider.slash("games", player=alice)).text
    for command, options in (("settings", {"time": "1d"}), ("bar", {"player": bob})):
        assert "Only an admin" in (await alice.slash(command, **options)).text
    await bot.settle()
    assert len(public(discord)) == said

    erin = discord.person("erin", admin=True)
    assert "End it as" in (await table.do(erin, "adjudicate", result="0-1")).text
    await table.do(erin, "confirm")
    assert "0–1" in table.board.text


@pytest.mark.parametrize(
    "names", [("@everyone", "@room"), ("<b>x</b>", "**x**"), ('"]', "<@&1> `[a](https://b.c)")], ids=repr
)
async def test_names_stay_plain_text_in_chat_and_in_pgn(discord, bot, names):
    white, black = map(discord.person, names)
    table = await Table.start(bot, white, black)
    await table.play("f3", "e5", "g4", "Qh4")
    listings = [await white.slash("games", finished=True), await white.slash("leaderboard", variant="chess")]
    for text in (table.boards[0].text, table.board.text, *(each.text for each in listings)):
        assert all(name in text for name in names), text
    for message in discord.messages:
        assert message.pinged <= {white.id, black.id}
        assert not {kind for kind, _ in message.markup} & {"role", "everyone", "url", "styled", "layout"}
    [pgn] = (await table.press(white, "PGN")).message.files
    [record] = rules.records.read_records((await discord.download(pgn)).decode())
    assert (record.tags["White"], record.tags["Black"]) == names
