"""Creating, finding, entering and starting an event through the chat."""

import asyncio

import pytest
from msgspec.structs import replace

from bot.adapters.discord.slash import Slash
from bot.adapters.terminal import ROOM
from bot.chat.command_spec import Call
from bot.commands import REGISTRY
from tests.support.chat import Chat
from tests.support.cup import Cup, players_of, request


async def test_the_start_first_shows_the_format_the_games_and_the_length(tmp_path):
    async with Chat(tmp_path, scripted=False) as chat:
        cup = Cup(chat)
        question = (await cup.begin("double", 4, "variant=chess time=1h")).text
        assert "Double round robin: 4 players, 6 rounds. Each plays 6 games." in question
        assert "At the longest it takes 30 days" in question
        assert not await cup.games()
        await chat.ok("olga: /confirm")
        assert len(await cup.games()) == 2
        for verb, by, games_left in (("leave", "p1", 1), ("cancel", "olga", 0)):
            await cup.do(verb, by=by)
            assert len(await cup.games()) == games_left + 1
            await chat.ok(f"{by}: /confirm")
            assert len(await cup.games()) == games_left


async def test_one_pairings_message_goes_ahead_of_the_boards_and_each_board_calls_its_player(cup):
    _, pairings, *boards = await cup.begin("swiss", 8)
    assert len(boards) == 4
    assert "@" not in pairings["text"]
    for board in boards:
        game = board["game"]
        assert f"{game['id']} {game['white']} – {game['black']}" in pairings["text"]
        assert f"@{game['turn']}" in board["text"]
    assert await cup.games() == [board["game"] for board in boards]


async def test_the_prize_is_shown_at_the_creation_and_at_the_end(cup, chat):
    created = await chat.ok('olga: /tournament create Cup variant=chess format=knockout description="A pie"')
    await cup.do("add", "@p1 @p2")
    await cup.do("start")
    crowning = (await cup.play_out())[-1]["text"]
    assert "A pie" in created.text
    assert "@p1 wins the tournament!\nA pie" in crowning


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("format=swiss", "variant is missing"),
        ("variant=chess format=ladder", "must be one of"),
        ("variant=draughts format=swiss", "draughts"),
        ("variant=chess format=knockout rounds=3", "Only a Swiss"),
        ("variant=chess format=swiss rounds=0", "from 1 to 99"),
        ("variant=chess format=double max=65", "at most 64"),
        ("variant=chess format=swiss time=soon", "as a clock"),
        ("variant=chess format=swiss closes=2026-12-31", "not in the future"),
        ("variant=chess format=swiss starts=whenever", "as a time"),
        ("variant=chess format=swiss closes=3d starts=2d", "cannot close after the start"),
    ],
)
async def test_bad_terms_create_nothing(cup, chat, options, cause):
    assert cause in await cup.refused("create", options)
    assert "no tournaments" in (await chat.ok("olga: /tournament list")).text


async def test_a_name_is_found_however_it_is_typed(chat):
    for name in ("“Winter Cup”", "Winter", "Winter Cup 2"):
        await chat.ok(f"olga: /tournament create {name} variant=Super Chess format=round-robin")
    for number, name in enumerate(("winter cup", '"WINTER  CUP"', "Winter-Cup", "name=Winter Cup", "#1"), 1):
        joined = await chat.ok(f"p{number}: /tournament join {name}")
        assert joined.text.startswith(f"Winter Cup · p{number} joins. That makes {number} player")
    assert "Winter Cup 2 · " in (await chat.ok("olga: /tournament add winter cup 2 @p1, @p2 and @p3")).text
    assert '/tournament join "Winter Cup"' in await chat.refused("p9: /tournament join wintr cup")
    assert "Which tournament?" in await chat.refused("p9: /tournament join")


@pytest.mark.parametrize("name", ['"a=b"', "Zoë’s “open”", "@everyone", "../../冬", "'; DROP TABLE games"])
async def test_the_offered_command_works_whatever_the_name(chat, name):
    created = await chat.ok(f"olga: /tournament create {name} variant=chess format=swiss")
    offered = created.text.split("Next: ")[1].split("  ")[0]
    assert "joins" in (await chat.ok(f"ann: {offered}")).text
    assert {file.parent.name for file in (await chat.ok("ann: /tournament export")).files} == {"out"}


async def test_a_name_can_be_used_again_once_its_event_is_over(cup, chat):
    await cup.begin("knockout", 2)
    assert "already a tournament" in await cup.refused("create", "variant=chess format=swiss")
    await cup.play_out()
    await cup.enter("swiss", 3)
    assert len(await cup.points()) == 3
    assert "p1 wins the tournament" in (await chat.ok("ann: /tournament standings #1")).text


async def test_only_the_organiser_or_an_admin_manages(cup):
    await cup.enter("swiss", 4)
    steps = ("add @p5", "remove @p5", "seed @p2", "edit max=9", "start", "hold", "resume", "result @p1 wins")
    for step in (*steps, "cancel"):
        verb, _, rest = step.partition(" ")
        assert "Only the organiser" in await cup.refused(verb, rest, by="p1")
        await cup.do(verb, rest, by="root")


async def test_house_rules_bars_and_blocks_hold(cup, chat):
    await cup.enter("swiss", 0)
    await chat.ok("root: /bar @bad", "shy: /block @olga", "root: /settings organisers=admins")
    assert "barred" in await cup.refused("join", by="bad")
    for who in ("@bad", "@shy", "@computer", "@p1 @bad", "nobody", ""):
        await cup.refused("add", who)
    assert await cup.points() == {}
    assert "admin" in await chat.refused("olga: /tournament create Two variant=chess format=swiss")


async def test_one_organiser_cannot_fill_a_community_with_events(chat):
    chat.app.limiter.enabled = True
    create = "/tournament create Cup {} variant=chess format=swiss".format
    await chat.ok(*(f"olga: {create(number)}" for number in range(5)))
    assert "limit" in await chat.refused(f"olga: {create(5)}")
    await chat.ok(*(f"root: {create(number)}" for number in range(5, 20)))
    assert "limit" in await chat.refused(f"root: {create(20)}")


async def test_an_event_belongs_to_its_community(cup, chat):
    await cup.enter("swiss", 2)
    elsewhere, direct = replace(ROOM, community="other"), replace(ROOM, community="other", direct=True)
    for place, line, cause in (
        (elsewhere, "tournament standings #1", "no tournament"),
        (elsewhere, "tournament cancel Cup", "no tournament"),
        (direct, "tournament create Two variant=chess format=swiss", "needs a channel"),
    ):
        (reply,) = await chat.bot.handle(request(chat, "olga", line, place=place))
        assert not reply.ok
        assert cause in reply.text[0]


async def test_entries_close_at_a_size_and_at_a_time(cup, chat):
    await cup.enter("swiss", 2, "variant=chess max=2 closes=tomorrow 18:00")
    assert "full" in await cup.refused("join", by="p3")
    assert "already in" in await cup.refused("join", by="p1")
    await cup.do("edit", "max=4")
    assert not await chat.send("+29h")
    assert "Entries have closed, with 2 players. @olga" in (await chat.send("+1h")).text
    assert "closed" in await cup.refused("join", by="p3")
    await cup.do("add", "@p3")
    await cup.do("edit", "closes=1d")
    await cup.do("join", by="p4")


@pytest.mark.parametrize(("players", "news"), [(2, "It has started"), (1, "Cancelled")])
async def test_a_start_that_falls_inside_an_outage_moves_by_its_length(cup, chat, players, news):
    await cup.enter("swiss", players, "variant=chess starts=2027-01-03T09:00Z")
    assert not await chat.restart(down_for=86_400)
    assert "It starts on Monday 4 January 2027, 09:00 UTC" in (await chat.restart(down_for=86_400)).text
    assert not await chat.restart(down_for=60)
    assert not await chat.ok("+20h")
    assert news in (await chat.ok("+1h")).text
    assert len(await cup.games()) == players // 2


async def test_one_player_is_too_few_and_an_event_starts_once(cup):
    await cup.enter("swiss", 1)
    assert "at least 2" in await cup.refused("start")
    await cup.do("join", by="p2")
    await cup.do("start")
    assert "already started" in await cup.refused("start")
    assert "seeding is fixed" in await cup.refused("seed", "@p2")


async def test_seeding_is_by_rating_unless_the_organiser_says(cup, chat):
    await chat.win("p3", "p1")
    await cup.enter("knockout", 4)
    for typed, order in {
        "": "3241",
        "@p4 @p1": "4132",
        "rating": "3241",
        "@p3 4": "2413",
        "1. P1, 2. p2": "1243",
        "player=@p4 seed=1": "4213",
        "@p3=1 @p4=4": "3214",
        "order=@p1,@p2,@p4,@p3": "1243",
    }.items():
        listed = ", ".join(f"{place}. p{number}" for place, number in enumerate(order, 1))
        assert listed in (await cup.do("seed", typed)).text, typed
    for typed in ("@p1 5", "@p1 @p1", "@p1 1 @p2", "@p1 1 @p2 1", "@nobody"):
        await cup.refused("seed", typed)
    await cup.do("start")
    assert [set(players_of(game)) for game in await cup.games()] == [{"p1", "p3"}, {"p2", "p4"}]


async def test_people_who_join_at_the_same_moment_all_get_in_while_there_is_room(cup, chat):
    await cup.enter("swiss", 0, "variant=chess max=20")
    joins = (request(chat, f"p{number}", "tournament join Cup") for number in range(24))
    replies = await asyncio.gather(*map(chat.bot.handle, joins))
    assert "Entered (20)" in (await chat.ok("+1s")).text
    assert sum(reply.ok for (reply,) in replies) == len(await cup.points()) == 20


async def test_names_and_games_are_completed(cup, chat):
    await cup.begin("swiss", 4)
    names = await chat.bot.suggest(request(chat, "p1", Call("tournament join", {"name": "cu"})), "name")
    games = await chat.bot.suggest(request(chat, "olga", Call("tournament result", {"game": "p4"})), "game")
    assert names == [("#1 ·\N{NO-BREAK SPACE}Cup", "#1")]
    assert [each.value for each in games] == [(await cup.game_of("p4"))["id"]]


def test_the_command_is_within_discords_limits():
    def characters(node):
        own = sum(len(node.get(key, "")) for key in ("name", "description", "value"))
        return own + sum(map(characters, node.get("options", []) + node.get("choices", [])))

    declared = Slash(list(REGISTRY.commands.values())).declarations(user_installs=False)
    (tournament,) = (each for each in declared if each["name"] == "tournament")
    assert len(tournament["options"]) <= 25
    assert characters(tournament) <= 8000
