"""What an arbiter does when life interferes: rulings, dates, byes, formats, people and the web page."""

from html.parser import HTMLParser

import pytest
import trf
from py4swiss.trf import TrfParser

from bot.games.consistency import fault_in
from club.durations import DAY
from rules import Color
from tests.support.cup import players_of, rows_of


async def logged(cup, action):
    return [row for row in rows_of((await cup.export())["log"]) if row["action"] == action]


async def flagged(chat, cup, player):
    """That player's game, after both have moved and White's time has run out. All other games are drawn."""
    game = await cup.game_of(player)
    await chat.open(game)
    for other in await cup.games():
        if other["id"] != game["id"]:
            await cup.draw(other)
    await chat.ok("+3d")
    return game


async def test_a_reason_reaches_the_players_and_the_log(chat, cup):
    await cup.begin("roundrobin", 4)
    first, second = await cup.games()
    said = await cup.do("result", f"{first['id']} 1-0 reason=played in person")
    assert "Reason: played in person" in said.text and f"@{first['black']}" in said.text
    assert "Reason: =1+1" in (await chat.ok(f'root: /adjudicate draw game={second["id"]} reason="=1+1"')).text
    assert "@p4" in (await cup.do("remove", "@p4 reason=moved abroad")).text
    rows = [*await logged(cup, "result entered"), *await logged(cup, "removed")]
    assert [row["reason"] for row in rows] == ["played in person", "'=1+1", "moved abroad"]


async def test_a_reason_survives_the_question_and_a_proposal(asking_chat):
    chat = asking_chat
    await chat.ok("olga: /tournament create Cup variant=chess format=roundrobin")
    await chat.ok(
        "olga: /tournament add Cup @olga @ann @ben", "olga: /tournament remove Cup @ben reason=asked to"
    )
    assert "Reason: asked to" in (await chat.ok("olga: /confirm")).text
    await chat.ok(
        "olga: /tournament start", "olga: /confirm", "olga: /tournament result Cup @olga wins reason=by post"
    )
    assert "Reason: by post" in (await chat.ok("ann: /confirm")).text


async def test_the_reason_for_a_proposed_adjudication_cannot_forge_a_line(site):
    await site.start_game(white="root")
    proposed = await site.ok("root", 'adjudicate 1-0 reason="lag\nbob accepts \u202eit"')
    assert "Reason: lag bob accepts it\n" in proposed.text


async def test_time_goes_to_a_player_a_game_or_a_round(chat, cup):
    await cup.begin("roundrobin", 4)
    first, second = await cup.games()
    assert f"@{first['white']}" in (await cup.do("time", f"2 days @{first['white']} reason=flu")).text
    await cup.do("time", f"12h game={second['id']}")
    await cup.do("time", "1d round=1")
    assert [(row["detail"], row["reason"]) for row in await logged(cup, "time added")] == [
        ("2 days", "flu"),
        ("12 hours", ""),
        ("1 day", ""),
        ("1 day", ""),
    ]
    for game, due in ((first, "7 January 2027, 12:00"), (second, "6 January 2027, 00:00")):
        assert due in (await chat.ok(f"olga: /board game={game['id']}")).text
    assert "organiser" in await cup.refused("time", "1d", by="p1")
    assert "No such game" in await cup.refused("time", "1d round=2")
    assert "as a time" in await cup.refused("time", "@p1")
    assert "how much time" in await cup.refused("time")


async def test_an_organiser_who_plays_cannot_favour_themselves(chat, cup):
    await cup.enter("swiss", 5)
    await cup.do("add", "@olga")
    await cup.do("seed", "@olga")
    assert "own opponents" in await cup.refused("apart", "@olga @p1")
    await cup.do("start")
    game = await cup.game_of("olga")
    for target in ("@olga", f"game={game['id']}"):
        assert "your own clock" in await cup.refused("time", f"1d {target}")
    await flagged(chat, cup, "olga")
    assert "only if you won it" in await cup.refused("reopen", f"game={game['id']}")
    await cup.do("reopen", f"game={game['id']}", by="root")


@pytest.mark.parametrize("target", ["", "round=1"])
async def test_time_for_a_round_leaves_out_the_clock_of_whoever_adds_it(chat, cup, target):
    await cup.enter("roundrobin", 3)
    await cup.do("add", "@olga")
    await cup.do("start")
    assert "so none goes to olga" in (await cup.do("time", f"1d {target}")).text
    for game in await chat.app.db.read.games.all_going():
        for color in Color:
            person = await chat.app.db.read.people.get(game.player(color))
            assert game.clock.side(color).left == (3 if person.name == "olga" else 4) * DAY


@pytest.mark.parametrize("shows_up", [True, False])
async def test_an_organiser_reopens_their_own_win_but_not_a_game_that_both_missed(chat, cup, shows_up):
    await cup.enter("roundrobin", 1)
    await cup.do("add", "@olga")
    await cup.do("seed", "@p1")
    await chat.ok("+1d")
    await cup.do("start", by="root")
    (game,) = await chat.app.db.read.games.all_going()  # A command from olga would count as showing up.
    await chat.ok("+3d", f"olga: /confirm {game.id}" if shows_up else "+4d")
    answer = await chat.send(f"olga: /tournament reopen #1 game={game.id}")
    assert ("puts it back in play" if shows_up else "only if you won it") in answer.text


async def test_a_game_is_not_reopened_for_someone_who_was_forgotten(chat, cup):
    await cup.begin("roundrobin", 2)
    game = await flagged(chat, cup, "p1")
    await chat.ok("p1: /forget", "p1: /confirm")
    assert "data erased" in await cup.refused("reopen", f"game={game['id']}")


async def test_forget_erases_the_words_that_a_person_typed_and_the_reasons_about_them(chat, cup):
    await cup.begin("swiss", 6)
    await cup.do("coorganiser", "@p1")
    await cup.do("bye", "round=2 reason=surgery", by="p1")
    await cup.do("say", "greetings from Zebedee", by="p1")
    await cup.do("time", "1d @p1 reason=bereavement")
    await cup.do("time", "1d @p2 reason=exams")
    await cup.do("say", "good luck")
    await cup.do("appeal", "my migraine", by="p1")
    await chat.ok("p1: /forget", "p1: /confirm")
    rows = [row for row in rows_of((await cup.export())["log"]) if row["action"] in ("said", "time added")]
    assert [(row["detail"], row["reason"]) for row in rows] == [
        ("", ""),
        ("1 day", ""),
        ("1 day", "exams"),
        ("good luck", ""),
    ]
    await chat.restart()
    stored = b"".join(file.read_bytes() for file in chat.db.parent.glob("oddboard.db*"))
    assert not [word for word in (b"surgery", b"Zebedee", b"bereavement", b"migraine") if word in stored]


async def test_a_reopened_game_goes_on_where_it_stood_and_is_rated_once(chat, cup):
    await cup.begin("roundrobin", 2)
    game = await flagged(chat, cup, "p1")
    assert await cup.finished() and "1 lost" in (await chat.ok("p1: /rating")).text
    reopened = await cup.do("reopen", f"game={game['id']} reason=hospital")
    assert (reopened.game["status"], reopened.game["turn"], reopened.game["result"]) == ("playing", "p1", "*")
    assert await cup.points() == {"p1": 0, "p2": 0} and not await cup.finished()
    assert "no rated game" in (await chat.ok("p1: /rating")).text
    assert "ended on time" in await cup.refused("reopen", f"game={game['id']}")
    await chat.restart()
    await chat.ok("+2d", "p1: /move e4")
    assert "p1 wins the tournament" in (await chat.ok("+3d")).text
    assert "1662? (1 won, 0 drawn, 0 lost)" in (await chat.ok("p1: /rating")).text
    tables = chat.app.db.read
    assert fault_in(await tables.games.get(game["id"]), await tables.games.log(game["id"])) is None


@pytest.mark.parametrize("wait", ["+3d", "+7d"], ids=["waiting for the absent", "both missed it"])
async def test_a_game_lost_in_its_setup_can_be_reopened(chat, cup, wait):
    await cup.begin("roundrobin", 2, "variant=armies")
    (game,) = await cup.games()
    await chat.ok(wait)
    assert (await cup.do("reopen", f"game={game['id']}")).game == game
    await chat.ok(f"{game['turn']}: /setup me")


async def test_a_knockout_game_is_reopened_only_until_the_next_tie_begins(chat, cup):
    await cup.begin("knockout", 4)
    lost, other = await cup.games()
    await chat.open(lost)
    await cup.do("time", f"9d game={other['id']}")
    await chat.ok("+3d")
    await cup.do("reopen", f"game={lost['id']}")
    await chat.ok("+3d")
    await cup.resign(other, other["white"])
    assert "later game of the knockout" in await cup.refused("reopen", f"game={lost['id']}")


async def test_time_is_given_only_where_the_event_allows_it(chat, cup):
    await cup.begin("roundrobin", 2)
    assert "cannot be given" in await chat.refused("p2: /give 1d")
    await cup.do("edit", "give=yes")
    assert "gives @p1 1 day more" in (await chat.ok("p2: /give 1d")).text
    assert [row["detail"] for row in await logged(cup, "time given")] == ["1 day"]


@pytest.mark.parametrize("form", ["swiss", "roundrobin"])
async def test_a_round_begins_on_its_day_and_unfinished_games_go_on(chat, cup, form):
    started = await cup.begin(form, 4, "variant=chess round=10d time=30d")
    assert "The next round begins on Monday 11 January" in started.text
    slow, quick = await cup.games()
    await cup.resign(quick, quick["black"])
    await chat.ok("+9d")
    assert len(await cup.games()) == 1
    await chat.restart()
    assert "Round 2 of 3" in (await chat.ok("+1d")).text
    assert slow in await cup.games() and len(await cup.games()) == 3
    assert sum((await cup.points()).values()) == 1
    await cup.play_round()
    assert not (await cup.games() or await cup.finished())
    await chat.ok("+10d")
    await cup.play_out()
    assert sum((await cup.points()).values()) == 6


async def test_the_preview_gives_a_likely_end_and_the_latest(cup):
    started = await cup.begin("swiss", 9, "variant=chess rounds=5 round=30d")
    assert (
        "probably end around Tuesday 20 July 2027" in started.text
        and "longest it takes 480 days" in started.text
    )


@pytest.mark.parametrize(("games", "going"), [("all", 15), ("2", 6)])
async def test_a_round_robin_runs_games_at_once(cup, games, going):
    await cup.begin("roundrobin", 6, f"variant=chess games={games}")
    assert len(await cup.games()) == going
    assert "Late entry" not in (await cup.play_out()).text


async def test_byes_and_players_kept_apart_reach_the_pairing_and_the_report(cup, tmp_path):
    await cup.enter("swiss", 7, "variant=chess rounds=3")
    await cup.do("apart", "@p1 @p2 reason=sisters")
    await cup.do("bye", "round=1", by="p3")
    await cup.do("bye", "round=1 undo=yes", by="p3")
    await cup.do("bye", "round=2", by="p3")
    assert "allows each player 1" in await cup.refused("bye", "round=3", by="p3")
    await cup.do("start")
    assert "has been paired" in await cup.refused("bye", "round=1", by="p4")
    assert "not in Cup" in await cup.refused("bye", "round=3")
    assert "for half a point: p3" in (await cup.play_round()).text
    await cup.play_out()
    (path := tmp_path / "cup.trf").write_text(text := (await cup.export())["trf"], newline="")
    players = trf.loads(text).players
    assert players[2].games[1].result == "H"
    assert 2 not in [game.startrank for game in players[0].games]
    assert {player.name: player.points for player in players} == await cup.points()
    assert TrfParser.parse(path, strict=True).x_section.forbidden_pairs == {(1, 2)}


async def test_a_swiss_starts_only_with_the_rounds_that_its_players_kept_apart_allow(chat, cup):
    await chat.ok("olga: /tournament create Cup variant=chess format=swiss rounds=3")
    await cup.do("add", "@p1 @p2 @p3 @p4")
    await cup.do("apart", "@p1 @p2")
    refusal = await cup.refused("start")
    assert "some are kept apart, so 4 players can play at most 2 rounds" in refusal and "rounds=2" in refusal
    await cup.do("apart", "@p1 @p3")
    await cup.do("apart", "@p1 @p4")
    assert "no round of Cup can be paired" in await cup.refused("start")
    await cup.do("edit", "starts=1d")
    assert "Cancelled: it was due to start, and too many players are" in (await chat.ok("+2d")).text


async def test_a_bye_for_a_round_that_never_comes_does_not_use_up_the_limit(cup):
    await cup.enter("swiss", 5)
    await cup.do("bye", "round=9", by="p1")
    await cup.do("start")
    assert "will sit out round 2" in (await cup.do("bye", "round=2", by="p1")).text


async def test_those_whose_byes_are_turned_down_are_told(cup):
    await cup.enter("swiss", 3)
    await cup.do("bye", "round=1", by="p1")
    await cup.do("bye", "round=1", by="p2")
    assert "so they are turned down: @p1, @p2." in (await cup.do("start")).text


async def test_a_championship_ends_in_a_final(chat, cup):
    await cup.begin("championship", 9, "variant=chess final=yes")
    ended = await cup.play_out()
    assert "The section winners meet in the final: p1, p6." in ended.text
    games = (await chat.ok("olga: /tournament pairings Cup final"))[0]["games"]
    assert sorted(map(players_of, games)) == [("p1", "p6"), ("p6", "p1")]
    await cup.do("result", "@p2 @p3 draw")
    for game in games:
        last = await cup.resign(game, "p1")
    assert "Cup final · Finished.\n@p6 wins" in last.text
    assert (await chat.ok("olga: /tournament list")).text.count("Cup final") == 1


async def test_variants_take_turns_with_their_own_options(cup):
    await cup.begin("roundrobin", 4, "variant=armies,combination armies=nutty:rookies moves=1 setup=default")
    played = []
    while games := await cup.games():
        played.append((games[0]["variant"], games[0]["fen"].split()[-1]))
        await cup.play_round()
    assert played == [("armies", "nutty:rookies"), ("combination", played[1][1]), ("armies", "nutty:rookies")]
    assert "1" in played[1][1]


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        ("format=knockout round=3d", "round= is for"),
        ("format=roundrobin round=3d games=2", "round= is for"),
        ("format=swiss games=all", "Only a round robin"),
        ("format=swiss final=yes", "Only a championship"),
        ("format=double byes=1", "Only a Swiss"),
        ("format=swiss armies=fide:nutty", "armies"),
        ("format=swiss round=soon", "as a time"),
        ("format=swiss round=0d", "no time at all"),
        ("format=swiss round=2m", "2 minutes is too short"),
    ],
)
async def test_an_option_that_does_not_fit_is_refused(chat, terms, reason):
    assert reason in await chat.refused(f"olga: /tournament create Cup variant=chess {terms}")


async def test_a_coorganiser_has_all_powers_but_that_of_naming_others(cup):
    await cup.enter("swiss", 4)
    assert "@cy" in (await cup.do("coorganiser", "@cy")).text
    for verb, rest in (("coorganiser", "@di"), ("edit", "organiser=@cy")):
        assert "Only the organiser" in await cup.refused(verb, rest, by="cy")
    await cup.do("start", by="cy")
    await cup.do("coorganiser", "@cy undo=yes", by="cy")
    assert "Only the organiser" in await cup.refused("hold", by="cy")


async def test_the_standings_name_the_tie_break_that_parts_equals(cup):
    await cup.begin("roundrobin", 4)
    for result in ("@p1 @p2 1-0", "@p1 @p3 1-0", "@p4 @p1 1-0", "@p2 @p3 1-0", "@p2 @p4 1-0", "@p3 @p4 1-0"):
        await cup.do("result", result)
    assert "1. p1: 2 (direct encounter)\n2. p2: 2 (direct encounter)" in (await cup.table())["text"]
    await cup.do("result", "@p1 @p2 draw")
    await cup.do("result", "@p1 @p3 draw")
    await cup.do("result", "@p3 @p4 draw")
    assert "p1: 1 (Sonneborn-Berger 1.75)" in (await cup.table())["text"]


class ParsedPage(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("form", ["swiss", "knockout", "championship"])
async def test_the_web_page_stands_alone_and_keeps_names_as_text(chat, cup, form):
    hostile = '<script>alert("x")<script>&amp;'
    await cup.enter(form, 3, "variant=super setup=default description=<img src=x>")
    await cup.do("join", by=hostile)
    await cup.do("start")
    await chat.open(await cup.game_of("p1"))
    page = ParsedPage((await cup.export())["html"])
    assert not {"script", "img", "link", "iframe"} & set(page.tags)
    assert all(link.startswith(("#", "data:image/png")) for link in page.links)
    assert hostile in page.text and "<img src=x>" in page.text and "1. a3 a8" in page.text
    assert page.tags.count("details") == page.tags.count("svg") - 1 >= 2
