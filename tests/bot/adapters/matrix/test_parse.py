"""What a line means, as different clients and people write it."""

import random

import pytest

from bot.adapters.matrix.parse import CommandRecognizer, CommandText, TextMessage, parse_text
from bot.adapters.matrix.rooms import Room, is_allowed
from bot.chat.messages import User
from tests.support.matrix.echo import COMMANDS

BOT = User("matrix", "@oddboard:x.test", "Odd Board")
ROOM = Room(
    "!room",
    {
        BOT.id: BOT.name,
        "@bob:x.test": "Bob Smith",
        "@sam:x.test": "Sam",
        "@sam:y.test": "Solo",
        "@eve:x.test": "@bob:x.test",
        "@zoe:x.test": "Zoë",
        "@sue:x.test": "super",
    },
)
RECOGNIZER = CommandRecognizer(COMMANDS)


def text(body, markup=None, **more):
    return {"msgtype": "m.text", "body": body, "formatted_body": markup, **more}


def pill(user_id, label):
    return f'<a href="https://matrix.to/#/{user_id}">{label}</a>'


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("!move e4", "move e4"),
        ("/move e4", "move e4"),
        ("！move e4", "move e4"),
        ("! Move e4", "Move e4"),
        ("!mvoe e4", "mvoe e4"),
        ("!tournament", "tournament"),
        ("!render super\n. . K\n. k .", "render super\n. . K\n. k ."),
        ("@oddboard:x.test move e4", "move e4"),
        ("@oddboard:x.test: !move e4", "move e4"),
        ("@oddboard weather", "weather"),
        ("Odd Board, weather", "weather"),
        ("odd board move e4", "move e4"),
        ("oddboard:!help", "help"),
        ("@oddboard:x.test:", "help"),
    ],
)
def test_commands_for_the_bot(typed, line):
    assert RECOGNIZER.line(typed, BOT) == CommandText(line, bare=False, certain=True)


@pytest.mark.parametrize(
    "typed",
    [
        *("", "!", "!!!", "/ ", "!weather", "!ping", "!roll 2d6", "/me waves", "! mvoe", "e4", "move e4"),
        *("oddboard is great", "oddboard", "@oddboard:y.test move e4", "@oddboards help", "ask @oddboard"),
    ],
)
def test_talk_and_other_bots_commands_are_not(typed):
    line = RECOGNIZER.line(typed, BOT)
    assert line is None or not line.certain


@pytest.mark.parametrize(
    ("body", "markup", "expected"),
    [
        ("!play Bob Smith", "!play " + pill("@bob:x.test", "Bob Smith"), "!play @bob:x.test"),
        (
            "!play @Bob Smith",
            "!play " + pill("%40bob%3Ax.test?via=x.test", "@Bob Smith"),
            "!play @bob:x.test",
        ),
        ("!play @bob:x.test", "!play " + pill("@bob:x.test", "bob"), "!play @bob:x.test"),
        ("!play @bob:x.test", "!play " + pill("@bob:x.test", "@bob:x.test"), "!play @bob:x.test"),
        ("!play [Bob](https://matrix.to/#/@bob:x.test)", None, "!play @bob:x.test"),
        ("!play Bob", '!play <a href="matrix:u/bob:x.test?action=chat">Bob</a>', "!play @bob:x.test"),
        ("!play super super", "!play super " + pill("@sue:x.test", "super"), "!play super @sue:x.test"),
        ("!board game=<b>x", "!board game=" + pill("@bob:x.test", "&lt;b&gt;x"), "!board game=@bob:x.test"),
        (
            "Odd: try Ce4*f7 C*g8",
            pill(BOT.id, "Odd") + ": try Ce4<em>f7 C</em>g8",
            f"{BOT.id}: try Ce4*f7 C*g8",
        ),
        ("!play Bob", "<![nonsense[ !play Bob", "!play Bob"),
    ],
)
def test_pills_become_ids_and_nothing_else_changes(body, markup, expected):
    assert parse_text(text(body, markup)).text == expected


def test_a_reply_is_read_without_its_quotation():
    reply = {"m.relates_to": {"m.in_reply_to": {"event_id": "$board"}}}
    markup = f"<mx-reply>{pill('@bob:x.test', 'e4')} !resign</mx-reply>e4"
    assert parse_text(text("> <@bob:x.test> e4\n> !resign\n\ne4", markup, **reply)) == TextMessage(
        "e4", reply_to="$board"
    )
    assert parse_text(text("> <@bob:x.test> quoted by hand\n\n!resign")).text.startswith(">")


@pytest.mark.parametrize(
    "content",
    [{}, {"msgtype": "m.notice", "body": "!help"}, text(7), text("!help", **{"m.relates_to": "nonsense"})],
)
def test_anything_but_a_text_message_is_ignored(content):
    assert parse_text(content) is None


@pytest.mark.parametrize(
    ("line", "rewritten", "people"),
    [
        ("play chess @Bob", None, {"@Bob": "@bob:x.test"}),
        ("play chess @bob, time=3d", "play chess @bob time=3d", {"@bob": "@bob:x.test"}),
        ("play chess @bob smith", "play chess @bob:x.test", {"@bob:x.test": "@bob:x.test"}),
        ("play chess Bob Smith time=3d", "play chess @bob:x.test time=3d", {"@bob:x.test": "@bob:x.test"}),
        ("tournament add Open ZOË", None, {"ZOË": "@zoe:x.test"}),
        ("board game=“@bob”", None, {"@bob": "@bob:x.test"}),
        ("play chess @sam", None, {}),
        ("play chess @sam:y.test", None, {"@sam:y.test": "@sam:y.test"}),
        ("play chess @gone:z.test:8448", None, {"@gone:z.test:8448": "@gone:z.test:8448"}),
        ("play chess @oddboard", None, {"@oddboard": "computer"}),
        ("play chess solo", None, {}),
        ("render chess title=Bob Smith, to bob@x.test", None, {}),
    ],
)
def test_people(line, rewritten, people):
    found, users = RECOGNIZER.people(line, ROOM, BOT.id)
    assert (found, {word: user.id for word, user in users.items()}) == (rewritten or line, people)


def test_arbitrary_text_is_read_without_error_and_each_person_is_one_word_of_it():
    rng = random.Random(1)
    bits = [
        "!",
        "play ",
        "@",
        "bob",
        " Smith",
        ":x.test",
        " ",
        "\n",
        "=",
        '"',
        "<",
        "![",
        "](",
        ")",
        "İ",
        "&#",
    ]
    bits += [
        pill("@bob:x.test", "bob"),
        "https://matrix.to/#/@",
        "</a>",
        "<a href>",
        "</mx-reply>",
        "oddboard",
    ]
    named = 0
    for _ in range(3000):
        body, markup = ("".join(rng.choices(bits, k=rng.randrange(12))) for _ in range(2))
        if line := RECOGNIZER.line(parse_text(text(body, markup)).text, BOT):
            words, people = RECOGNIZER.people(line.text, ROOM, BOT.id)
            assert all(word in words and len(word.split()) == 1 for word in people)
            named += len(people)
    assert named > 10


@pytest.mark.parametrize(
    ("entry", "allowed"),
    [("@bob:x.test", True), ("bob:x.test", True), ("x.test", True), ("test", False), ("@bob", False)],
)
def test_the_allow_list_names_whole_users_and_homeservers(entry, allowed):
    assert is_allowed("@Bob:X.test", frozenset({entry})) is allowed


@pytest.mark.parametrize(("version", "admins"), [("12", "abc"), ("9", "ac")])
def test_additional_creators_count_only_from_room_version_12(version, admins):
    room = Room("!room")
    create = {"room_version": version, "additional_creators": ["b"]}
    room.apply({"type": "m.room.create", "state_key": "", "sender": "a", "content": create})
    room.apply({"type": "m.room.power_levels", "state_key": "", "content": {"users": {"c": "50"}}})
    room.apply({"type": "m.room.power_levels", "content": {"users": {"d": 100}}})
    assert "".join(filter(room.is_admin, "abcd")) == admins
