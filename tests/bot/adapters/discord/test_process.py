"""`oddboard` as a process of its own."""

from tests.support.discord.standin import world
from tests.support.process import BotProcess


async def test_it_stops_cleanly_on_sigterm_and_the_game_goes_on(discord, alice, tmp_path):
    async with BotProcess(tmp_path, discord) as process:
        await process.start()
        assert await process.health() == (200, {"ok": True, "platforms": {"discord": "up"}, "outbox": 0})
        await alice.slash("play", variant="chess", computer_or_solo_or_anywhere="computer", color="white")
        await alice.sees("to move")
        await alice.slash("move", move="e4")
        await alice.sees("1… ")
        assert await process.terminate() == 0
        await process.start()
        await alice.slash("move", move="a3")
        await alice.sees("2… ")
        assert await process.terminate() == 0
    assert len([each for each in discord.messages if each.files]) == 3
    assert f"client_id={discord.bot.id}&scope=bot+applications.commands" in process.log
    assert not any(word in process.log for word in ("-secret", "Traceback", "ERROR", "Warning"))


async def test_check_and_run_say_what_to_fix(discord, tmp_path):
    async with BotProcess(tmp_path, discord) as process:
        status, report = await process.command("check")
        assert (status, "Discord accepts the token" in report) == (0, True)
        discord.server.permissions &= ~world.ATTACH_FILES
        status, report = await process.command("check")
        assert (status, "lacks: Attach Files" in report) == (1, True)
        for command in ("check", "run"):
            status, report = await process.command(command, DISCORD_TOKEN="wrong.bot-secret")
            assert (status, "Reset Token" in report) == (1, True)
            assert not any(word in report for word in ("-secret", "Traceback"))
