import pytest

from bot.chat.command_spec import Call
from bot.chat.limits import MAX_LINE
from bot.chat.parser import checked, read_line, written
from bot.commands import REGISTRY
from rules import Refusal

COMMANDS = REGISTRY.commands
FEN = "8/8/8/4k3/8/8/4P3/4K3 w - - 0 1"


def read(line):
    call = read_line(line, COMMANDS)
    return checked(call, COMMANDS[call.name])


@pytest.mark.parametrize(
    "line",
    [
        "play super @bob color=white time=3d",
        "/PLAY  super\t@bob   Color=White TIME=3d ",
        "!play @bob super white time = 3d",
        "play super @bob colour=white time:3d",
        "play\u00a0super\u00a0@bob color=“white” time='3d'",
        "play variant=super opponent=@bob time=3d color=white\u200b",
    ],
)
def test_ordinary_other_spellings_read_the_same(line):
    assert read(line) == Call(
        "play", {"variant": "super", "opponent": "@bob", "color": "white", "time": "3d"}
    )


@pytest.mark.parametrize("quoted", ['"{}"', "“{}”", "'{}'", "‘{}’", "„{}“", "«{}»", "{}"])
def test_a_value_with_spaces_may_stand_in_any_quotes_or_none(quoted):
    values = read(f"play chess solo fen={quoted.format(FEN)} rated=no").values
    assert (values["fen"], values["rated"]) == (FEN, "no")


def test_a_quoted_value_keeps_what_looks_like_an_option():
    assert read('render chess title="flip=yes, it\'s mine"').values["title"] == "flip=yes, it's mine"


@pytest.mark.parametrize("move", ["e8=Q", "exd8=Q+", "Nb3 ø", "e3,e4,Ne3", "archer e4", "Ce4*f7", "O-O"])
def test_a_move_is_never_taken_for_an_option(move):
    assert read(f"move {move} game=k3f9").values == {"move": move, "game": "k3f9"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mvoe e4", "no command “mvoe”"),
        ("move", "move is missing"),
        ("play super speed=3", "no option speed="),
        ("tournament create Cup format=swiss variant=chess rnds=3", "no option rnds="),
        ("tournament create Cup format=swiss variant=armies fen=8/8", "no option fen="),
        ("move e4 gme=k3f9", "no option gme="),
        ("play super time=3d time=4d", "given twice"),
        ("play super computer level=11", "from 1 to 10"),
        ("play super color=green", "white, black, random"),
        ("board flip=maybe", "yes or no"),
        ("resign now please", "did not expect"),
        ("move " + "e4" * 200, "too long"),
        ("move " + "e" * MAX_LINE, "at most 20,000"),
    ],
)
def test_a_bad_line_is_refused_with_its_cause(line, cause):
    with pytest.raises(Refusal) as refusal:
        read(line)
    assert cause in refusal.value.reason


def test_a_misspelt_command_suggests_the_right_one():
    with pytest.raises(Refusal) as refusal:
        read("resing")
    assert refusal.value.commands[0] == "resign"


def test_a_call_is_written_so_that_it_reads_back():
    call = Call("move", {"move": "archer e4", "game": "k3f9"})
    assert read(written(call)) == call


@pytest.mark.parametrize(
    "command", [each for each in COMMANDS.values() if each.example], ids=lambda c: c.name
)
def test_each_example_is_a_call_of_its_command(command):
    assert read(command.example).name == command.name


def test_a_length_of_time_needs_no_quotes_and_free_text_may_hold_an_equals_sign():
    assert read("play super time=3 days @bob").values["time"] == "3 days"
    assert read("render chess title=Why x=y and speed=7").values["title"] == "Why x=y and speed=7"
