import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "bot", "chat", "--json"]
NOW = ("--now", "2027-01-01T12:00Z")
OPENING = "zoë: /play chess @bob color=white\nbob: /accept\nzoë: /move e4\n"


def messages(run):
    assert run.status == 0, run.err
    return [json.loads(line) for line in run.lines]


def test_each_message_is_one_line_of_the_stated_shape(oddboard):
    _, _, move, refusal = messages(
        oddboard("chat", "--json", "--out", "pictures", stdin=OPENING + "\nzoë: /move d4")
    )
    game = move["game"]["id"]
    assert move | {"text": ""} == {
        "line": 3,
        "ok": True,
        "to": None,
        "text": "",
        "files": [f"pictures/{game}-1.png"],
        "game": {
            "id": game,
            "variant": "chess",
            "white": "zoë",
            "black": "bob",
            "status": "playing",
            "turn": "bob",
            "fen": "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1",
            "result": "*",
            "ending": None,
        },
    }
    assert (refusal["line"], refusal["ok"], refusal["to"]) == (5, False, "zoë")


@pytest.mark.parametrize(
    "data",
    [
        OPENING.replace("\n", "\r\n").encode("utf-8-sig"),
        OPENING.replace("\n", "\r").encode(),
        OPENING.encode("utf-16"),
        OPENING.encode("cp1252"),
        OPENING.replace(" ", "\u00a0").encode(),
        OPENING.replace("zoë: /move", "zoe\u0308: /move").encode(),
        OPENING.replace("bob:", "BOB :").replace("/", "!").strip().encode(),
        OPENING.replace("bob: ", "").replace("zoë: /move", "").encode(),
    ],
)
def test_a_script_saved_or_typed_in_another_way_plays_the_same(oddboard, data):
    game = messages(oddboard("chat", "--json", stdin=data))[-1]["game"]
    assert (game["white"], game["turn"], game["fen"].split()[3]) == ("zoë", "bob", "e3")


def test_without_json_it_greets_prints_a_board_and_asks_before_resigning(oddboard):
    text = "\n".join(oddboard("chat", stdin=OPENING + "/resign\n/confirm\n").lines)
    assert text.startswith("Hello")
    assert "4  .  .  .  .  P  .  .  ." in text
    assert text.index("Resign as Black?") < text.index("White wins by resignation")


def test_pictures_never_overwrite_each_other(oddboard):
    files = [
        each["files"][0]
        for _ in range(2)
        for each in messages(oddboard("chat", "--json", stdin="/render chess\n" * 2))
    ]
    assert len(set(files)) == len(list(Path("out").iterdir())) == 4


def test_a_skip_is_time_up_and_the_time_between_runs_is_an_outage(oddboard):
    messages(oddboard("chat", "--json", *NOW, stdin=OPENING + "+1d"))
    later = messages(oddboard("chat", "--json", "--now", "2027-06-01T12:00Z", stdin="+47h\n+3599s\n+1s"))
    assert [(each["line"], each["game"]["ending"]) for each in later] == [(1, None), (3, "time")]


def test_the_real_clock_cannot_be_skipped(oddboard):
    (refusal,) = messages(oddboard("chat", "--json", stdin="+1d"))
    assert not refusal["ok"] and "--now" in refusal["text"]


def test_admins_are_named_by_a_flag(oddboard):
    answers = messages(oddboard("chat", "--json", "--admin", "Eve", stdin="bob: /bar @x\neve: /bar @x"))
    assert [each["ok"] for each in answers] == [False, True]


def test_escape_codes_in_a_name_do_not_reach_the_terminal(oddboard):
    assert b"\x1b" not in oddboard("chat", stdin="\x1b[2Jeve: /play chess solo\n/move \x1b[31m").data


def test_the_database_is_named_by_the_flag_the_environment_or_a_dotenv_file(oddboard, monkeypatch):
    Path(".env").write_bytes('# Mine\r\nexport ODDBOARD_DB = "my games/a.db"\r\n'.encode("utf-8-sig"))
    oddboard("chat")
    monkeypatch.setenv("ODDBOARD_DB", "b.db")
    oddboard("chat")
    oddboard("chat", "--db", "c.db")
    assert {str(path) for path in Path().rglob("*.db")} == {"my games/a.db", "b.db", "c.db"}


def test_a_process_answers_each_line_before_the_next_and_keeps_a_second_one_out(oddboard):
    with subprocess.Popen(
        COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as bot:
        print("alice: /play chess computer color=black level=1", file=bot.stdin)
        assert [json.loads(bot.stdout.readline())["game"]["turn"] for _ in range(2)] == ["computer", "alice"]
        second = oddboard("chat")
        assert (second.status, "Another Oddboard" in second.err) == (1, True)
        assert oddboard("backup", "while-running.zip").status == 0
        assert "Another Oddboard" in oddboard("restore", "while-running.zip").err
        bot.stdin.close()
        assert bot.wait() == 0


def test_when_nobody_reads_the_output_it_ends_and_the_next_run_shows_what_was_missed(oddboard):
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as bot:
        bot.stdout.close()
        bot.stdin.write("/play chess solo\n/move e4\n")
    (missed,) = messages(oddboard("chat", "--json"))
    assert (bot.returncode, missed["line"], missed["game"]["fen"].split()[1]) == (0, 0, "w")


def test_a_full_disk_loses_nothing_stops_the_clocks_and_is_got_over():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *NOW], **pipes, text=True, bufsize=1) as bot:

        def ask(line):
            print(line, file=bot.stdin)
            return json.loads(bot.stdout.readline())

        start = ask("/play chess solo time=1d")["game"]
        assert ask("/games")["ok"]
        resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        assert "nothing was changed" in ask("/move e4")["text"]
        assert "the clock stays where it is" in ask("+2d")["text"]
        assert ask("/board")["game"] == start
        resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert "played 1. e4" in ask("/move e4")["text"]
        log = bot.communicate()[1]
    assert "A command could not be saved" in log and "has room" in log and "Traceback" not in log


def test_without_credentials_the_bot_says_how_to_get_them_and_opens_the_chat(oddboard):
    run = oddboard("run", "--or-chat", stdin="/play chess solo")
    assert "DISCORD_TOKEN" in run.err and "MATRIX_USER" in run.err
    assert "plays both sides" in run.data.decode()


@pytest.mark.parametrize(
    "runs",
    [
        [OPENING, "/move e5"],
        [OPENING + "zoë: /rules chess\n/move e5"],
        [OPENING + "bob: /give 1d\n/move e5"],
        [OPENING + "bob: /draw\n/decline\n/move e5"],
        [OPENING + "zoë: /takeback\n/takeback\n/move e4\ncarol: /move a6\ne5"],
        ["zoë: /play chess @bob color=white", "/accept\ne4\ne5"],
    ],
)
def test_a_line_without_a_name_comes_from_whoever_the_bot_waits_for(oddboard, runs):
    last = [messages(oddboard("chat", "--json", stdin=script))[-1] for script in runs][-1]
    assert "bob played 1… e5" in last["text"]
