"""How a message looks on Matrix."""

import html
import json
import random
import re

import pytest

from bot.adapters.matrix.format import PAGE_BYTES, contents, mentions, pages
from bot.chat.messages import Block, Bold, Choice, Code, File, Link, Message, Moment, Name, Place, Typed, User

BOB = User("matrix", "@bob:x.test", "Bob")


def page(*text, **more):
    (only,) = pages(Message(text, **more))
    return only


def visible(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup.replace("<br>", "\n")))


@pytest.mark.parametrize("name", ["@room", "<b>x</b>", "**x**", '"]', "</code></pre><img src=x>", "&amp;"])
def test_users_text_stays_text_in_every_part(name):
    user, place = User("matrix", '@a"b:x.test', name), Place("matrix", "!r", "!r")
    parts = (name, Code(name), Bold(name), Block(name), Name(user), Link(place, name), Typed(name))
    text = page(*parts, notify=(user,))
    assert text.plain == visible(text.markup) == name * 6 + "!" + name
    assert re.findall(r"<(\w+)", text.markup) == ["code", "b", "pre", "code", "a", "a", "code"]
    assert 'href="https://matrix.to/#/@a%22b:x.test"' in text.markup


def test_only_those_notified_on_matrix_are_mentioned():
    elsewhere = User("discord", "12", "Dee")
    assert page(Name(BOB)).markup == "Bob"
    assert page(Name(elsewhere), notify=(elsewhere,)).markup == "Dee"
    assert mentions(Message((), notify=(BOB, elsewhere, BOB))) == [BOB.id]


def test_times_and_links():
    thread = Link(Place("matrix", "!r", "!r", "$a/b"), "here")
    text = page(Moment(1798804800), "\n", thread, Link(Place("discord", "1", "2"), " there"))
    assert (
        text.markup == 'Fri 1 Jan 2027, 12:00 UTC<br><a href="https://matrix.to/#/!r/$a%2Fb">here</a> there'
    )


def test_choices_are_short_commands():
    choices = (
        Choice("Accept draw", "accept k3"),
        Choice("Flip", "flip", typed=""),
        Choice("Yes", "x", typed="confirm"),
    )
    assert page("Well?", choices=choices).plain == "Well?\n!accept k3 · !confirm (Yes)"
    menu = (Choice("Rookies", "setup rookies", detail="like Rooks"), Choice("Nutty Knights", "setup nutters"))
    assert page(menu=menu).plain == "!setup rookies (like Rooks)\n!setup nutters (Nutty Knights)"


def test_long_text_is_split_to_fit_and_loses_nothing():
    rng = random.Random(2)
    for _ in range(10):
        texts = [
            "".join(rng.choices('a"&😀ø\n'[: rng.randint(1, 6)], k=rng.randrange(20_000))) for _ in range(4)
        ]
        found = pages(Message(tuple(rng.choice((str, Code, Bold, Block))(text) for text in texts)))
        assert len(found) > 1
        assert "".join(text.plain for text in found) == "".join(texts)
        assert all(len(json.dumps(text)) <= PAGE_BYTES for text in found)


def test_a_file_without_words_has_its_alt_text_or_no_caption():
    files = File("a.png", b"12", "image/png", "A board"), File("a.pgn", b"*", "application/x-chess-pgn")
    picture, record = contents(Message(()), [(file, {"url": "mxc://a"}) for file in files], alert=False)
    assert (picture["msgtype"], picture["body"], picture["filename"]) == ("m.image", "A board", "a.png")
    assert (record["msgtype"], record["body"], record["filename"]) == ("m.file", "a.pgn", "a.pgn")


@pytest.mark.parametrize(
    ("routine", "events"),
    [
        (True, [("m.image", "Your move", [BOB.id])]),
        (False, [("m.image", "A board", []), ("m.text", "Your move", [BOB.id])]),
    ],
)
def test_only_a_routine_message_has_its_words_as_a_caption(routine, events):
    picture = File("a.png", b"12", "image/png", "A board"), {"url": "mxc://a"}
    made = contents(Message(("Your move",), notify=(BOB,), routine=routine), [picture], alert=True)
    assert [
        (each["msgtype"], each["body"], each["m.mentions"].get("user_ids", [])) for each in made
    ] == events


@pytest.mark.parametrize("routine", [True, False])
def test_a_client_that_looks_for_names_in_the_body_alerts_only_the_player_who_is_next(routine):
    alice = User("matrix", "@alice:x.test", "Alice Bo")
    picture = File("a.png", b"12", "image/png", "Alice Bo – Bob"), {"url": "mxc://a"}
    text = Name(alice), " played e4. ", Name(BOB), " to move. Title: @room"
    made = contents(Message(text, notify=(BOB,), routine=routine), [picture], alert=True)
    words = [word for each in made for word in re.findall(r"@?\w+", each["body"])]
    assert [words.count(word) for word in ("Alice", "Bo", "@room", "Bob", "e4")] == [0, 0, 0, 1, 1]
    assert made[-1]["formatted_body"].startswith("Alice Bo played")
