"""What people expect of any Discord bot: hidden admin commands, nicknames, menus on people, completions."""

import pytest

from bot.commands import REGISTRY
from rules import find_variant
from tests.support.discord.standin.users import NotPossible
from tests.support.discord.table import Table


async def test_only_commands_that_need_an_admin_are_hidden(discord, bot, alice, bob):
    hidden = {"adjudicate": {"result": "draw"}, "bar": {"player": bob}, "unbar": {"player": bob}}
    assert {name for name, each in discord.commands.items() if "default_member_permissions" in each} == set(
        hidden
    )
    for command, options in hidden.items():
        discord.server.offers_all_commands = False
        with pytest.raises(NotPossible):
            await alice.slash(command, **options)
        discord.server.offers_all_commands = True
        assert "Only an admin" in (await alice.slash(command, **options)).text
    discord.server.offers_all_commands = False
    assert "is barred" in (await discord.person("erin", admin=True).slash("bar", player=bob)).text
    await bot.restart()
    assert discord.count("PUT /applications") == 1


async def test_a_challenge_from_a_persons_menu(discord, bot, alice, bob):
    discord.server.nicknames |= {alice.account: "Queenie", bob.account: "**Rook**"}
    question = await alice.user_menu("Challenge", bob)
    assert (question.private, len(question.message.menu)) == (True, 6)
    assert question.text.startswith("Which game do you want to play against **Rook**?")
    menu = question.message
    await alice.press("Super Chess", on=menu)
    challenge = await bob.sees("Queenie challenges")
    assert (challenge.pinged, menu.spent) == ({bob.id}, True)
    assert ":R>)." in challenge.content
    await bob.press("Accept", on=challenge)
    await bob.sees("to move")


async def test_the_menu_on_oneself_on_the_bot_and_on_another_bot(discord, bot, alice):
    for target, said in ((alice, "plays both sides"), (discord.bot, "omputer")):
        question = await alice.user_menu("Challenge", target)
        await alice.press("Super Chess", on=question.message)
        await alice.sees(lambda message, said=said: message.files and said in message.text)
    assert (
        "Other bots cannot play"
        in (await alice.user_menu("Challenge", discord.person("robot", bot=True))).text
    )


def completed_options(discord):
    for name, command in discord.commands.items():
        for option in command.get("options", []):
            holder, options = (
                (f"{name} {option['name']}", option["options"]) if "options" in option else (name, [option])
            )
            yield from ((holder, each) for each in options if each.get("autocomplete"))


async def test_every_completed_option_takes_a_label_for_its_value(monkeypatch, discord, bot, alice, bob):
    """The handlers are replaced, so each command only records the values that it is given."""
    carol, event, given = discord.person("carol"), "Spring · Open", []
    alice.admin = True
    await alice.slash("tournament create", name=event, variant="chess", format="roundrobin")
    for person in (bob, discord.person("dave")):
        await person.slash("tournament join", name=event)
    await alice.press("Yes", on=(await alice.slash("tournament start", name=event)).message)
    await (await Table.start(bot, alice, carol)).do(alice, "abort")
    playing = await Table.start(bot, alice, bob)
    stepping = await Table.start(bot, alice, bob, "combination", setup="default")
    choosing = await Table.start(bot, alice, bob, "super", setup="choose")
    await carol.slash("play", variant="chess", opponent=alice)
    await alice.slash("play", variant="chess", opponent=carol)
    await bot.settle()

    async def note(ctx, reply):
        given.append(ctx.call.values)

    monkeypatch.setattr(REGISTRY, "run", note)
    games = {"setup": choosing, "step": stepping}
    options = list(completed_options(discord))
    assert len(options) > 40
    for command, option in options:
        name, where = option["name"], games.get(command, playing).thread
        values = alice.required(command) | ({"variant": "super"} if command == "rules" else {})
        values |= {"name": event} if "name" in values else {}
        values.pop(name, None)
        offered = await alice.suggestions(command, where=where, **values, **{name: ""})
        assert offered, (command, name)
        label, value = max(offered, key=lambda each: len(each[0]))
        answer = await alice.slash(command, where=where, **values, **{name: label})
        assert given, answer.text
        taken = given.pop()[name]
        assert (find_variant(taken).id if name in ("variant", "daily") else taken) == value, (command, label)
        assert option["max_length"] >= 100


async def test_a_game_can_be_played_from_labels_alone(bot, alice, bob):
    async def label(command, **options):
        return (await alice.suggestions(command, **options))[0][0]

    table = await Table.start(bot, alice, bob, time=await label("play", time="10+5"))
    assert "10 minutes" in table.board.text
    game = await label("move", game="")
    assert (await alice.slash("moves", game=game, square=await label("moves", square="g1"))).message.files
    await table.move(alice, await label("move", move="Nf3"), game=game)
