"""Write this release's fixture, with games in every state: `python -m tests.storage.released`."""

import asyncio
import gzip
import json
import tempfile
from pathlib import Path
from unittest.mock import patch

from bot.chat.interfaces import DeliveryError
from club.clock import Span
from storage import schema
from tests.support.chat import Chat
from tests.support.paths import DATA

FOLDER = DATA / "released"
CONKERS = 'scacchocast fen="4k3/8/8/8/8/8/4P3/4K1N1 w - - 0 1 RNBrnb"'

# The terms and chat lines of each game, named for what it shows. Its players are w_NAME and b_NAME.
GAMES = {
    "mate": ("chess", ["w: /move f3", "b: /move e5", "w: /move g4", "b: /move Qh4"]),
    "stalemate": ('chess fen="k7/8/2K5/1Q6/8/8/8/8 w"', ["w: /move Qb6"]),
    "insufficient": ('chess fen="k7/8/8/8/8/8/1r6/K7 w"', ["w: /move Kxb2"]),
    "moves": ('chess fen="k7/8/1K6/8/8/8/8/7R w - - 149 90"', ["w: /move Rh2"]),
    "repetition": (
        "chess",
        [*["w: /move Nf3", "b: /move Nf6", "w: /move Ng1", "b: /move Ng8"] * 2, "w: /draw"],
    ),
    "agreement": ("europan", ["w: /move e7", "b: /draw", "w: /accept"]),
    "resignation": ("super", ["w: /move Cg4(NW)", "b: /resign", "w: /rematch"]),
    "time": ("armies time=1+0", ["+60s"]),
    "aborted": ("combination", ["w: /abort"]),
    "adjudication": ("scacchocast", ["root: /adjudicate 1-0 game=@w"]),
    "forgotten": ("chess", ["w: /move e4", "w: /forget", "w: /confirm"]),
    "facing": ("super setup=choose time=5/15d", ["w: /setup N"]),
    "army": ("armies time=10d+1d", ["b: /setup them", "w: /setup nutty"]),
    "arrangement": ("combination setup=choose moves=1", ["w: /setup SNABED"]),
    "sweep": ("super", ["w: /move Cg4(N)", "b: /move g7", "w: /move Cxg7(W)", "b: /next"]),
    "conker": ("scacchocast time=10+5", ["w: /move Nb3 ø", "w: /give 1m"]),
    "passing": ("europan", ["w: /move e7", "b: /settings theme=contrast orientation=mine notices=direct"]),
    "draft": ("combination", ["w: /move e4,h4", "b: /step e12"]),
    "question": (CONKERS, ["w: /move Ng3"]),
    "offers": ("armies armies=rookies:clobberers", ["w: /move e4", "w: /takeback", "w: /draw"]),
    "holiday": ("chess", ["w: /holiday 10", "b: /holiday 5 from=2027-03-01"]),
    "nudged": ("chess time=none", ["b: /nudge"]),
    "corrected": (
        "chess",
        ["w: /move e4", "b: /move e5", "root: /adjudicate 1-0 game=@w", "root: /adjudicate 0-1 game=@w"],
    ),
}
FIRST_LINES = [
    "kit: /tournament create Blitz variant=chess format=roundrobin time=2m",
    "kit: /tournament add Blitz @kit @lee @max @ned",
    "kit: /tournament start Blitz",
    "root: /tournament result Blitz @kit @lee 0-1",
    "kit: /tournament result Blitz @kit @max 1-0",
    "ola: /holiday 5",
    "+2m",
    "ola: /forget",
    "ola: /confirm",
]
OTHER_LINES = [
    "root: /settings holidays=20 time=1d",
    "root: /bar @pest",
    "ann: /block @ben",
    "ann: /play europan",
    "ben: /play super @cy time=5/15d",
    "solo: /play super solo",
    "pupil: /play chess computer color=black level=1",
    "ann: /tournament create Open variant=super format=swiss rounds=2 setup=default description=A cake",
    *(f"{name}: /tournament join Open" for name in ("ann", "ben", "cy", "di", "ed")),
    "ann: /tournament start Open",
    "ann: /resign",
    "ann: /tournament create Cup variant=chess format=knockout",
    *(f"{name}: /tournament join Cup" for name in ("fay", "gil")),
    "ann: /tournament start Cup",
    "gil: /resign",
    "ann: /tournament create Masters variant=armies format=championship starts=2027-02-01",
    *(f"{name}: /tournament join Masters" for name in ("hal", "ivy", "jo")),
    "jo: /tournament leave Masters",
]
TRAINING_LINES = [
    "lu: /learn super",
    "lu: /solve Cxd7",
    "mo: /puzzle super id=se8988",
    "mo: /solve h4h1",
    "mo: /puzzle super id=sc4a98",
    "mo: /solve f1f6",
    "root: /settings daily=super",
    "w_mate: /review",
]
ARBITER_LINES = [
    "[port] vera: /tournament create Long variant=chess format=swiss rounds=3 round=10d give=yes",
    "[port] vera: /tournament add Long @wil @xan @yul @zoe @abe",
    "[port] vera: /tournament coorganiser Long @bea",
    "[port] vera: /tournament apart Long @wil @xan reason=one household",
    "[port] abe: /tournament bye Long round=2",
    "[port] vera: /tournament start Long",
    "[port] bea: /tournament time Long 30d reason=summer",
    "[port] zoe: /tournament appeal Long My clock was wrong",
]


async def _platform_faults(chat):
    """What only a hosted bot stores: a nickname, a private thread, an outage and an undelivered board."""

    async def refuse(to, message, key):
        raise DeliveryError("the channel is gone", gone=True)

    await chat.start_game("chess time=10+0", "una", "vic")
    async with chat.app.db.write() as tables:
        await tables.people.set_nickname((await tables.people.find("terminal", "vic")).id, 1, "Victor")
        await tables.communities.set_private(await tables.communities.place(1, "hall", "den", False), True)
        await tables.outages.begin_in(1, Span(chat.clock() - 7200, chat.clock()))
        await tables.outages.end_in(1, chat.clock() - 3600)
    with patch.object(chat.app.adapters["terminal"], "send", refuse):
        await chat.ok("una: /move e4")


async def _club(chat):
    await chat.form_club("north", "south")
    await chat.meet("[north] pia", "[south] quin")
    await chat.link("[south] quin", "[north] quin_phone")
    await chat.ok(
        "[north] ray: /watch",
        "[north] ray: /notify europan",
        "[south] root: /settings lobby=yes",
        "[east] root: /settings lobby=yes",
        "[east] sam: /play super anywhere",
    )


async def _tools(chat):
    await chat.ok("[west] root: /settings boards=latest")
    await chat.meet("[west] tess", "[west] ugo")
    await chat.ok(
        "[west] tess: /move e4",
        "[west] tess: /if e5 Nf3",
        "[west] tess: /note watch f7",
        "[west] ugo: /try c5 Nf3",
        "[west] tess: /tournament create Later variant=chess format=swiss",
        "[west] tess: /tournament join",
    )


async def _play(chat):
    games = {}
    await chat.ok(*FIRST_LINES)
    for name, (terms, lines) in GAMES.items():
        game = await chat.start_game(terms, f"w_{name}", f"b_{name}")
        for line in lines:
            await chat.ok(
                line.replace("w:", f"w_{name}:").replace("b:", f"b_{name}:").replace("@w", game["id"])
            )
        games[name] = (await chat.ok(f"root: /board game={game['id']}")).game
    await chat.ok(*OTHER_LINES, *TRAINING_LINES)
    await _club(chat)
    await _tools(chat)
    await chat.ok(*ARBITER_LINES)
    await chat.restart(down_for=3600)
    await _platform_faults(chat)
    # A move that is not yet announced, and that the computer has not yet answered.
    await chat.app.timers.close()
    await chat.app.delivery.close()
    await chat.ok("pupil: /move e6")
    return games


async def write():
    name = FOLDER / f"format-{len(schema.migrations())}"
    with tempfile.TemporaryDirectory() as folder:
        async with Chat(Path(folder)) as chat:
            games = await _play(chat)
        FOLDER.mkdir(exist_ok=True)
        with name.with_suffix(".db.gz").open("xb") as file:
            file.write(gzip.compress(chat.db.read_bytes(), mtime=0))
    name.with_suffix(".json").write_text(json.dumps({"now": chat.clock(), "games": games}, indent=1) + "\n")


if __name__ == "__main__":
    asyncio.run(write())
