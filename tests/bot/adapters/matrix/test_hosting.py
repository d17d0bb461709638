"""`oddboard` as a process of its own, on both platforms."""

import json
import shutil

import pytest

from tests.support.discord.standin.server import Discord
from tests.support.matrix.table import is_picture
from tests.support.process import BotProcess

pytestmark = pytest.mark.xdist_group("synapse")


async def play(player, room, move):
    await player.say(room, f"!move {move}")
    board = await player.next_message(room, containing=f" {move}:", where=is_picture)
    assert board.encrypted


async def start_solo_game(player):
    room = await player.create_room(encrypted=True)
    await player.say(room, "!play chess solo")
    await player.next_message(room, where=is_picture)
    return room


async def test_health_check_and_a_clean_stop(config, alice, relay, tmp_path):
    async with Discord().listening() as discord, BotProcess(tmp_path, discord, config.matrix) as process:
        await process.start()
        room = await start_solo_game(alice)
        status, report = await process.command("check")
        assert status == 0, report
        for line in ("Discord accepts the token", "MATRIX_PASSWORD logs in", "is cross-signed", "1 game"):
            assert line in report
        status, refusal = await process.command("check", MATRIX_PASSWORD="mistyped")
        assert (status, "Check MATRIX_USER and MATRIX_PASSWORD" in refusal) == (1, True)
        await play(alice, room, "e4")

        await relay.stop()
        await process.reaches(discord="up", matrix="down")
        assert (await process.health())[0] == 503
        await relay.start()
        await process.reaches(discord="up", matrix="up")
        assert await process.terminate() == 0

    token = json.loads((config.matrix_store / "identity.json").read_text())["token"]
    for unwanted in (token, config.matrix.password, "mistyped", "-secret", "Traceback", "ERROR", "Warning"):
        assert unwanted not in process.log + report + refusal


@pytest.mark.full
async def test_a_platform_that_refuses_its_credentials_does_not_stop_the_other(config, alice, tmp_path):
    async with Discord().listening() as discord, BotProcess(tmp_path, discord, config.matrix) as process:
        process.settings["DISCORD_TOKEN"] = "wrong"
        await process.start(discord="failed", matrix="up")
        await start_solo_game(alice)
        assert await process.terminate() == 0
        process.settings |= {"DISCORD_TOKEN": discord.token, "MATRIX_USER": "@nobody:example.test"}
        await process.start(discord="up", matrix="failed")
        carol = discord.person("carol")
        await carol.slash("play", variant="chess", computer_or_solo_or_anywhere="solo")
        await carol.sees("plays both sides")
    assert "Reset Token" in process.log
    assert "Check MATRIX_USER" in process.log


async def test_a_restored_backup_reads_and_is_read_in_an_encrypted_room(config, alice, homeserver, tmp_path):
    backup = str(tmp_path / "backup.zip")
    async with BotProcess(tmp_path / "old", matrix=config.matrix) as old:
        await old.start()
        room = await start_solo_game(alice)
        await play(alice, room, "e4")
        assert (await old.command("backup", backup))[0] == 0
        devices = await homeserver.devices(alice.bot_id)
        # Sharing a new room's key advances the bot's Olm session with Alice beyond the one in the backup.
        await alice.create_room(encrypted=True)
        await play(alice, room, "e5")
    shutil.rmtree(tmp_path / "old")

    await alice.say(room, "!move Nf3")
    async with BotProcess(tmp_path / "new", matrix=config.matrix) as new:
        assert (await new.command("restore", backup))[0] == 0
        await new.start()
        assert (await alice.next_message(room, containing="2. Nf3")).encrypted
        alice.client.invalidate_outbound_session(room)
        await play(alice, room, "Nc6")
    assert await homeserver.devices(alice.bot_id) == devices
