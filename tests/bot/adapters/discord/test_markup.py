"""Text stays text, and long text is cut where it does no harm."""

import pytest
from hypothesis import given, settings, strategies as st

from bot.adapters.discord import limits
from bot.adapters.discord.markup import pages
from bot.adapters.discord.slash import Slash
from bot.chat.messages import Block, Bold, Code, Link, Moment, Name, Place, User
from tests.support.discord.standin.markdown import read

SLASH = Slash(())
AWKWARD = [
    *("Ce4*f7 Ce5*f8", "@everyone", "@here", "**x**", "__x__", "_x_", "~~x~~", "||x||", "`x`", "```x```"),
    *("<@1>", "<@&1>", "<#1>", "<t:1:R>", "</move:1>", "[x](https://example.org)", "https://example.org"),
    *(
        "discord.gg/x",
        ":smile:",
        "# x",
        "-# x",
        "> x",
        ">>> x",
        "- x",
        "1. e4",
        "\\",
        "\\*x*",
        "<b>x</b>",
        '"]',
    ),
]
awkward_text = st.lists(st.sampled_from([*AWKWARD, " ", "a", "😀", "*", "`"]), min_size=1, max_size=8).map(
    "".join
)
seeded = settings(derandomize=True, max_examples=150, database=None)


def shown(*parts, notify=()):
    [page] = pages(parts, SLASH, notify)
    return read(page)


@pytest.mark.parametrize("text", AWKWARD)
def test_awkward_text_is_markup_until_it_is_escaped(text):
    assert shown(text) == (text, [])
    assert shown(Name(User("discord", "1", text))) == (text, [])
    assert read(text).markup or text in ("\\", "\\*x*", "<b>x</b>", '"]')


@seeded
@given(awkward_text.map(str.strip).filter(bool))
def test_any_text_stays_text_in_every_part(text):
    assert shown(text, "\n", text) == (f"{text}\n{text}", [])
    assert shown(Bold(text), Bold(text)).markup == [("bold", text)] * 2
    assert shown(Code(text), Code(text)).markup == [("code", text)] * 2
    assert shown(Block(text)).markup == [("block", text)]
    assert shown(Link(Place("discord", "1", "2"), text)).markup == [("link", text)]


def test_bold_keeps_the_spaces_at_its_ends():
    assert shown("a", Bold(" Check! "), "b", Bold(" "), "c") == ("a Check! b c", [("bold", "Check!")])


def test_only_those_notified_are_mentioned():
    alice, bob, namesake = (
        User("discord", "1", "alice"),
        User("discord", "2", "bob"),
        User("matrix", "2", "eve"),
    )
    seen = shown(Name(alice), " ", Name(bob), " ", Name(namesake), notify=(bob, namesake))
    assert seen == ("alice @2 eve", [("user", "2")])


def test_times_and_links_use_discords_own_forms():
    thread, room = Place("discord", "1", "2", "3"), Place("matrix", "!a", "!a")
    assert pages((Moment(86400.5), " ", Link(thread, "here"), " ", Link(room, "there")), SLASH) == [
        "<t:86400:f> (<t:86400:R>) [here](<https://discord.com/channels/1/3>) there"
    ]


def test_long_text_is_cut_between_lines():
    rows = [f"Player {number} has {number} points" for number in range(200)]
    cut = pages(("\n".join(rows),), SLASH)
    assert len(cut) == 3
    assert "\n".join(cut).split("\n") == rows


def test_a_cut_through_a_link_does_not_revive_it():
    for padding in range(890, 900):
        assert shown("x" * padding + "https://example.org").markup == []


def test_a_long_table_keeps_its_fences():
    rows = [f"{number:3}  {'x' * 40}" for number in range(100)]
    blocks = [read(page).markup for page in pages((Block("\n".join(rows)),), SLASH)]
    assert len(blocks) == 3
    assert "\n".join(text for [(_, text)] in blocks).split("\n") == rows


@settings(seeded, max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from([str, Code, Bold, Block]), awkward_text, st.integers(1, 300)), max_size=4
    )
)
def test_no_page_is_too_long_and_nothing_is_lost(pieces):
    cut = pages([kind(text * times) for kind, text, times in pieces], SLASH)
    assert all(0 < limits.length(page) <= limits.TEXT for page in cut)
    seen = "".join(read(page).text for page in cut)
    assert "".join(seen.split()) == "".join("".join(text * times for _, text, times in pieces).split())
