"""Slash commands: how they are declared, and the requests that they become."""

import pytest

from bot.adapters.discord.slash import CHALLENGE_MENU, DRAW_MENU, Slash
from bot.chat.command_spec import Call
from bot.chat.interfaces import Suggestion
from bot.chat.messages import Message, Place, Typed, User
from tests.support.discord.fake_host import COMMANDS, place, user
from tests.support.discord.standin.users import NotPossible


async def test_commands_are_declared_with_typed_options(discord, adapter):
    assert list(discord.commands) == [
        "play",
        "move",
        "board",
        "render",
        "tournament",
        DRAW_MENU,
        CHALLENGE_MENU,
    ]
    variant, opponent, words, level, rated, fen = discord.commands["play"]["options"]
    assert [choice["value"] for choice in variant["choices"]] == ["super", "chess"]
    assert [each["type"] for each in (opponent, words, level, rated)] == [6, 3, 4, 5]
    assert (words["name"], level["min_value"], level["max_value"]) == ("computer-or-solo", 1, 8)
    assert fen["max_length"] == 6000
    move, game = discord.commands["move"]["options"]
    assert (move["required"], move["max_length"], move["autocomplete"]) == (True, 100, True)
    assert game["name"] == "game"
    assert [each["name"] for each in discord.commands["tournament"]["options"]] == ["join", "list"]


async def test_a_command_becomes_a_request(discord, host, adapter, alice, bob):
    before = host.now()
    exchange = await alice.slash("play", variant="super", opponent=bob, level=3, rated=False)
    [request] = host.requests
    mention = f"<@{bob.id}>"
    assert request.call == Call(
        "play", {"variant": "super", "opponent": mention, "level": "3", "rated": "no"}
    )
    assert request.people == {mention: user(bob)}
    assert (request.event_id, request.sender) == (exchange.id, user(alice))
    assert request.place == place(discord.channel)
    assert before - 0.1 < request.sent_at <= host.now()
    assert not (request.admin or request.cannot_post or request.pressed)


async def test_subcommands_admins_and_direct_messages(discord, host, adapter):
    admin = discord.person("admin", admin=True)
    await admin.slash("tournament join", name=" Spring ")
    await admin.slash("tournament list", where=admin.direct)
    in_server, direct = host.requests
    assert (in_server.call, in_server.admin) == (Call("tournament join", {"name": "Spring"}), True)
    assert (direct.call, direct.admin, direct.cannot_post) == (Call("tournament list"), False, "")
    assert direct.place == Place("discord", admin.direct.id, admin.direct.id, direct=True)


async def test_a_person_or_a_word_but_not_both(host, adapter, alice, bob):
    await alice.slash("play", computer_or_solo="solo")
    refusal = await alice.slash("play", opponent=bob, computer_or_solo="solo")
    assert [request.call for request in host.requests] == [Call("play", {"opponent": "solo"})]
    assert refusal.private
    assert refusal.text == "Give either opponent or computer-or-solo, not both."


async def test_people_named_in_text_and_bots(discord, host, adapter, alice, bob):
    robot = discord.person("robot", bot=True)
    await alice.slash("board", game=f"<@!{bob.id}> <@{robot.id}> <@1>")
    await alice.slash("play", opponent=robot)
    await alice.slash("play", opponent=discord.bot)
    assert [request.people for request in host.requests] == [
        {f"<@!{bob.id}>": user(bob)},
        {},
        {f"<@{discord.bot.id}>": User("computer", "computer", "computer")},
    ]


async def test_nicknames_come_with_the_sender_and_with_those_named(discord, host, adapter, alice, bob):
    discord.server.nicknames |= {alice.account: "Queenie", bob.account: "Rook"}
    await alice.slash("play", opponent=bob)
    await alice.slash("board", game=f"<@{bob.id}>")
    await alice.slash("play", opponent=bob, where=alice.direct)
    assert [(each.sender, *each.people.values()) for each in host.requests] == [
        *[(user(alice, "Queenie"), user(bob, "Rook"))] * 2,
        (user(alice, None), user(bob, None)),
    ]


async def test_a_user_install_offers_only_what_works_anywhere(discord, host, adapter):
    visitor = discord.person("visitor", admin=True, channel=discord.new_server("Elsewhere").channel)
    assert (await visitor.slash("render", fen="8/8")).text == "Done."
    assert (bool(host.requests[0].cannot_post), host.requests[0].admin) == (True, False)
    with pytest.raises(NotPossible):
        await visitor.slash("play")


async def test_an_application_without_user_installs_still_starts(discord, running):
    del discord.application["integration_types_config"]["1"]
    async with running():
        assert discord.commands["render"]["integration_types"] == [0]


async def test_the_context_menu_draws_a_message(host, adapter, alice):
    await alice.message_menu(DRAW_MENU, "Look: 8/8/8/8/8/8/8/K6k")
    refusal = await alice.message_menu(DRAW_MENU, "")
    assert [request.call for request in host.requests] == [Call("render", {"fen": "Look: 8/8/8/8/8/8/8/K6k"})]
    assert refusal.private
    assert "no text" in refusal.text


async def test_a_command_from_an_older_release_is_refused(discord, host, adapter, alice):
    discord.commands["old"] = discord.commands["board"] | {"name": "old"}
    assert "no longer exists" in (await alice.slash("old")).text
    assert not host.requests


@pytest.mark.parametrize(
    ("line", "spelled"),
    [
        ("move e4", "/move move:e4"),
        ("move Nb3 ø game=k3f9 at=7", "/move game:k3f9 move:Nb3 ø"),
        ("play super @someone", "/play variant:super opponent:@someone"),
        ("play VARIANT", "/play variant:VARIANT"),
        ("play solo rated=no", "/play computer-or-solo:solo rated:False"),
        ('play chess fen="8/8 w - -" level=2', "/play variant:chess level:2 fen:8/8 w - -"),
        ("tournament", "/tournament"),
        ("move e8=Q", "/move move:e8=Q"),
        ('tournament join "Spring Open"', "/tournament join name:Spring Open"),
    ],
)
def test_lines_are_spelled_with_their_options_named(line, spelled):
    assert Slash(COMMANDS).spell(line) == spelled


async def test_a_reader_can_enter_what_the_bot_spells(host, adapter, alice):
    host.replies = [
        Message((Typed("play chess computer level=4 rated=no"), " or ", Typed("tournament list")))
    ]
    (kind, line), tap = (await alice.slash("board")).message.markup
    assert (kind, tap) == ("code", ("command", "tournament list"))
    await alice.enter(line)
    values = {"variant": "chess", "opponent": "computer", "level": "4", "rated": "no"}
    assert host.requests[-1].call == Call("play", values)


async def test_only_listed_servers_and_known_people_are_served(discord, host, running, alice, bob):
    other = discord.new_server("Other", has_bot=True)
    host.known = {alice.id}
    host.suggestions = [Suggestion("e4", "e4")]
    async with running(allow=frozenset({discord.server.id, "example.org"})):
        for person, where in ((alice, other.channel), (bob, bob.direct)):
            refusal = await person.slash("board", where=where)
            assert refusal.private
            assert "ODDBOARD_ALLOW" in refusal.text
            assert await person.suggestions("move", where=where, move="") == []
        assert not host.requests
        assert (await bob.slash("board")).text == "Done."
        assert (await alice.slash("board", where=alice.direct)).text == "Done."
        await alice.sees("Hello", where=discord.server.welcome)
    assert not other.welcome.messages
