"""A stand-in for Discord's gateway and REST API on loopback, which refuses what Discord would.

    async def test_a_move(discord, bot):
        alice = discord.person("alice")
        await alice.slash("play", variant="chess", computer_or_solo_or_anywhere="solo")
        reply = await alice.slash("move", move="e5")
        assert reply.private and "e5" in reply.text
        await alice.slash("move", move="e4")
        board = await alice.sees("1. e4")
        await alice.press("Flip", on=board)

`server.Discord` holds the state and injects faults. `users.SimulatedUser` acts as a person using Discord.
"""
