"""A completion's label, sent in place of its value, does what the value does."""

from bot.chat.command_spec import Call
from bot.chat.completions import described, with_values
from bot.commands import REGISTRY
from rules import find_variant

COMPLETED = [
    (command.name, option.name)
    for command in REGISTRY.commands.values()
    for option in command.options
    if option.suggested
]


async def test_every_completed_option_takes_its_labels(venue, site):
    await site.ok("alice", "tournament create Spring · Open variant=chess format=roundrobin setup=default")
    await site.ok("alice", "tournament add #1 @carol @dave")
    await site.ok("alice", "tournament start #1")
    await site.ok("alice", "confirm")
    over = await site.start_game()
    await site.ok("alice", f"abort game={over}")
    games = {
        "setup": await site.start_game("super setup=choose"),
        "step": await site.start_game("combination"),
    }
    playing = await site.start_game("europan")
    await site.ok("carol", "play chess @alice")
    await site.ok("alice", "play chess @dave")
    for name, option in COMPLETED:
        command = REGISTRY.commands[name]
        given = {"game": games.get(name, playing), "variant": "super"}
        values = {each.name: given[each.name] for each in command.options if each.name in given}
        offered = await venue.bot.suggest(
            site.request("alice", "", call=Call(name, values | {option: ""})), option
        )
        assert offered, (name, option)
        for label, value in offered:
            read = with_values(Call(name, {option: label}), command).values[option]
            assert read == value or find_variant(read).id == value, (name, option)


async def test_labels_are_played_and_a_name_with_a_dot_is_left_whole(venue, site):
    async def send(name, /, **values):
        return await site.ok("alice", "", call=Call(name, values))

    game = await site.start_game()
    await send("move", move=described("e4", "Pawn e2–e4").label, game=described(game, "Chess").label)
    assert await venue.moves(game) == ["e4"]
    for name in ("Spring", "Spring · Open"):
        await send("tournament create", name=name, variant="Super Chess", format="swiss")
    assert (await send("tournament join", name="Spring · Open")).text.startswith("Spring · Open")
