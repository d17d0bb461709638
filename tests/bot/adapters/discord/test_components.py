"""Buttons and menus, whose labels and lines the bot may make of any length."""

from bot.chat.messages import Choice, Message
from tests.support.discord.fake_host import place


async def test_long_labels_and_details_are_cut(host, adapter, alice):
    choices = tuple(Choice("x" * (80 + over), "board", detail="d" * (100 + over)) for over in (0, 1))
    host.replies = [Message(("Choose.",), choices=choices, menu=choices)]
    message = (await alice.slash("board")).message
    assert list(message.buttons) == list(message.menu) == ["x" * 80, "x" * 79 + "…"]
    assert [each["description"] for each in message.menu.values()] == ["d" * 100, "d" * 99 + "…"]


async def test_a_choice_whose_line_does_not_fit_is_left_out(host, adapter, alice):
    longest = "x" * (100 - len("1|7|"))
    choices = (Choice("Too long", longest + "x", stage=7), Choice("Fits", longest, stage=7))
    host.replies = [Message(("Buttons.",), choices=choices), Message(("Menu.",), menu=choices)]
    with_buttons, with_menu = (await alice.slash("board")).messages
    assert list(with_buttons.buttons) == list(with_menu.menu) == ["Fits"]
    for message in (with_buttons, with_menu):
        await alice.press("Fits", on=message)
    assert [(each.call, each.stage) for each in host.requests[1:]] == [(longest, 7)] * 2


async def test_choices_that_are_left_out_take_no_room(discord, adapter):
    too_long = (Choice("Too long", "x" * 200),)
    buttons = tuple(Choice(str(number), "board") for number in range(25))
    message = Message(("Choose.",), choices=too_long + buttons, menu=too_long)
    await adapter.send(place(discord.channel), message, "k")
    [sent] = discord.channel.messages
    assert (sent.text, len(sent.buttons), sent.menu) == ("Choose.", 25, {})


async def test_buttons_and_menus_work_after_a_restart(host, running, alice):
    longest = "move " + "ø" * 80
    buttons = (Choice("Same", "board"),) * 18 + (
        Choice("x" * 200, "board"),
        Choice("End", longest, stage=10**9),
    )
    menu = tuple(Choice(f"Piece {n}", f"pick {n}|x", stage=0, detail="d" * 200) for n in range(25))
    host.replies = [Message(("Choose.",), choices=buttons, menu=menu)]
    async with running():
        message = (await alice.slash("board")).message
    async with running():
        for label in ("End", "Piece 24", "Same"):
            await alice.press(label, on=message)
    asked = [(request.call, request.stage, request.pressed) for request in host.requests[1:]]
    assert asked == [(longest, 10**9, True), ("pick 24|x", 0, True), ("board", None, True)]
