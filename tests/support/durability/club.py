"""Joins the Discord stand-in's server and a Matrix room in a club."""

import re


async def form_club(discord, owner, room, channel=None):
    """`owner` is the room's creator."""
    admin = discord.person("admin", admin=True, channel=channel)
    await admin.slash("club invite")
    invited = await admin.sees("The code is")
    code = re.search(r"The code is (\w+)", invited.text)[1]
    await owner.say(room, f"!club join {code}")
    await owner.next_message(room, containing="is now in a club")
