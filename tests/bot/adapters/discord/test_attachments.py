"""A game record for `render` and `gif`: attached as a file, or pasted into a modal."""

import io

import pytest
from PIL import Image

from bot.commands.common.render_options import MAX_RECORD
from tests.support.discord.standin.world import Upload

PGN = '[White "Zoë"]\n[Black "@everyone"]\n\n1. f3 ; a comment ends with its line\ne5 2. g4 Qh4# 0-1\n'


async def frames(discord, exchange):
    [file] = exchange.message.files
    return Image.open(io.BytesIO(await discord.download(file))).n_frames


async def test_a_file_or_a_modal_gives_a_picture_or_an_animation(discord, bot, alice):
    attached = await alice.slash("gif", file=Upload(PGN.encode("utf-16")))
    pasted = await alice.fill_in(await alice.slash("gif", paste=True), PGN)
    for animation in (attached, pasted):
        assert "Zoë (White) against @everyone (Black)" in animation.text
        assert (await frames(discord, animation), animation.message.pinged) == (5, set())
    drawn = await alice.slash("render", file=Upload(PGN.encode("cp1252")), move="2w", paste=False)
    assert "after 2. g4" in drawn.text

    title = 'A "long" title, flip=yes ' * 3 + "and more"
    short, long = [await alice.slash("render", paste=True, move="1", title=each) for each in ("Short", title)]
    assert (await alice.fill_in(long, PGN)).text.startswith(f"{title} after 1… e5")
    await bot.restart()
    assert "lost the other options" in (await alice.fill_in(long, PGN)).text
    assert (await alice.fill_in(short, "1. e4 e5 2. Ke3")).private
    assert (await alice.fill_in(short, "1. e4 c5 2. Nf3")).text.startswith("Short after 1… c5")


async def test_a_file_that_cannot_be_used_is_refused_with_the_reason(discord, bot, alice):
    not_the_cdn = discord.keep(PGN.encode()).replace("127.0.0.1", "localhost")
    for options, reason, fetches in (
        ({"file": Upload(b"", size=MAX_RECORD + 1)}, "larger than 100 kB", 0),
        ({"file": Upload(b" " * (MAX_RECORD + 1), size=1)}, "larger than 100 kB", 1),
        ({"file": Upload(b"", url=not_the_cdn)}, "could not fetch", 0),
        ({"file": Upload(b"%PDF-1.7")}, "not plain text", 1),
        ({"file": Upload(b"\n")}, "empty", 1),
        ({"file": Upload(b"e4"), "moves": "d4"}, "not as file and moves", 0),
        ({"file": Upload(b"e4"), "paste": True}, "not as file and paste", 0),
    ):
        discord.requests.clear()
        refusal = await alice.slash("gif", **options)
        assert (refusal.private, discord.count("GET /attachments")) == (True, fetches)
        assert reason in refusal.text
    discord.fail("GET /attachments", 404)
    assert "could not fetch" in (await alice.slash("render", file=Upload(b"e4"))).text


@pytest.mark.full
async def test_the_largest_file_is_read(bot, alice):
    games = PGN.encode() * (MAX_RECORD // len(PGN.encode()))
    drawn = await alice.slash("render", file=Upload(games.ljust(MAX_RECORD)))
    assert "games; this is the first" in drawn.text
