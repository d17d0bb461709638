"""Discord's part of `oddboard check`."""

import pytest

from bot.adapters.discord import DiscordAdapter
from bot.config import Config
from tests.support.discord.standin import world


async def findings(discord, **settings):
    config = Config(**{"discord_token": discord.token} | settings)
    return await DiscordAdapter(config, host=None).check()


async def test_check_passes_without_serving(discord):
    found = await findings(discord)
    assert [finding.ok for finding in found] == [True, True]
    assert not (discord.gateway.identified or discord.commands)


@pytest.mark.parametrize(
    ("scopes", "denied", "ok", "said"),
    [
        ([], 0, False, "add the scope bot and the permissions View Channel, Send Messages"),
        (["bot"], world.ATTACH_FILES, False, "add: Attach Files."),
        (["bot"], world.CREATE_THREADS, True, "add: Create Public Threads."),
        (["bot"], 0, True, "every permission"),
    ],
)
async def test_check_covers_the_default_install_settings(discord, scopes, denied, ok, said):
    settings = {
        "scopes": ["applications.commands", *scopes],
        "permissions": str(world.BOT_PERMISSIONS & ~denied),
    }
    discord.application["integration_types_config"]["0"] = {"oauth2_install_params": settings}
    assert all(each.ok for each in await findings(discord))
    discord.application["install_params"] = settings
    [finding] = [each for each in await findings(discord) if "install settings" in each.text]
    assert (finding.ok, said in finding.text) == (ok, True)


async def test_check_says_what_to_fix(discord):
    async def faults(**settings):
        return " ".join(finding.text for finding in await findings(discord, **settings) if not finding.ok)

    assert "Reset Token" in await faults(discord_token="wrong-secret")
    assert "names no Discord server" in await faults(allow=frozenset({"example.org"}))
    discord.server.permissions &= ~world.CREATE_THREADS
    assert await faults() == ""
    discord.server.permissions &= ~world.ATTACH_FILES
    assert "lacks: Attach Files." in await faults()
    discord.server.has_bot = False
    assert "oauth2/authorize" in await faults()
    discord.application["bot_require_code_grant"] = True
    assert "Code Grant" in await faults()
    discord.application["interactions_endpoint_url"] = "https://example.org"
    assert "Interactions Endpoint URL" in await faults()
    discord.down = True
    assert "Cannot reach Discord" in await faults()
