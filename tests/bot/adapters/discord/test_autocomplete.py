"""Completions, of which the bot may offer any number, of any length."""

import asyncio

import pytest

from bot.chat.command_spec import Call
from bot.chat.interfaces import Suggestion

SEPARATOR = " ·\N{NO-BREAK SPACE}"


async def test_a_long_label_keeps_its_value_and_its_closing_note(host, adapter, alice):
    lead = f"k3f9{SEPARATOR}"
    cases = [
        ("k3f9", lead + "w" * 93, lead + "w" * 93),
        ("k3f9", lead + "w" * 94, lead + "w" * 92 + "…"),
        ("k3f9", lead + "w" * 200 + " (your turn)", lead + "w" * 80 + "… (your turn)"),
        ("k3f9", lead + "😀" * 60 + " (over)", lead + "😀" * 42 + "… (over)"),
        ("k3f9", lead + f"a ({'w' * 200})", lead + f"a ({'w' * 89}…"),
        ("v" * 95, "v" * 95 + SEPARATOR + "words", "v" * 95 + SEPARATOR + "w…"),
        ("v" * 90, "v" * 90 + SEPARATOR + "words (your turn)", "v" * 90),
        ("chess", "w" * 200, "w" * 99 + "…"),
        ("chess", "", "chess"),
    ]
    cases += [("v" * length, "v" * length + SEPARATOR + "words", "v" * length) for length in (96, 98, 100)]
    host.suggestions = [Suggestion(label, value) for value, label, _ in cases]
    assert await alice.suggestions("move", move="") == [(shown, value) for value, _, shown in cases]


async def test_autocomplete_keeps_within_the_limits(host, adapter, alice):
    host.suggestions = [Suggestion("x", "v" * 101), *(Suggestion("é" * 200, f"e{n}") for n in range(30))]
    offered = await alice.suggestions("move", game="k3f9", move="e")
    assert [value for _, value in offered] == [f"e{n}" for n in range(25)]
    assert host.completing == (Call("move", {"game": "k3f9", "move": "e"}), "move")


@pytest.mark.timings(discord={"autocomplete_timeout": 0.05})
async def test_slow_autocomplete_offers_nothing_in_time(host, adapter, alice):
    host.suggestions, host.may_answer = [Suggestion("e4", "e4")], asyncio.Event()
    assert await alice.suggestions("move", move="") == []
