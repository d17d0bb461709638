"""What the tests of the bot's account share: its settings, its files, its commands and its signatures."""

import asyncio
import base64
import json
import os
from dataclasses import replace
from unittest import mock

import vodozemac

from bot.adapters.matrix import MatrixAdapter
from bot.adapters.matrix.cross_signing import SigningKey
from bot.cli import main
from bot.config import load
from tests.support.matrix.auth_server import password_proof
from tests.support.paths import DATA

API = "/_matrix/client/v3"
STORAGE = json.loads((DATA / "secret_storage.json").read_text())


def configure(bot, **changes):
    bot.config = replace(bot.config, matrix=replace(bot.config.matrix, **changes))


def identity(bot):
    return json.loads((bot.config.matrix_store / "identity.json").read_text())


async def report(bot):
    return " ".join(each.text for each in await MatrixAdapter(bot.config, None).check())


async def failures(bot):
    return " ".join(each.text for each in await MatrixAdapter(bot.config, None).check() if not each.ok)


async def command(bot, *arguments):
    """The exit status of `oddboard matrix …` under the bot's settings, and no others."""
    names = ("homeserver", "user", "password", "token", "recovery_key")
    settings = {f"MATRIX_{name.upper()}": getattr(bot.config.matrix, name) for name in names}
    settings = {name: value for name, value in settings.items() if value}
    with (
        mock.patch("bot.config.environment", return_value=settings),
        mock.patch("bot.config.load", lambda env: replace(load(env), timings=bot.config.timings)),
        mock.patch("bot.hosting.logs.start"),
    ):
        return await asyncio.to_thread(main, ["matrix", *arguments, "--db", str(bot.config.db)])


def verify(signed, signer, user_id):
    """Check a signature with another library than the one that made it."""
    ((key_id, key),) = signer["keys"].items()
    bare = {name: value for name, value in signed.items() if name not in ("signatures", "unsigned")}
    message = json.dumps(bare, sort_keys=True, separators=(",", ":")).encode()
    signature = vodozemac.Ed25519Signature.from_base64(signed["signatures"][user_id][key_id])
    vodozemac.Ed25519PublicKey.from_base64(key).verify_signature(message, signature)


async def verified_master_key(player, device):
    """The bot's master key, after following its signatures down to the device as a client does."""
    bot = player.bot_id
    keys = await player.call("POST", "keys", "query", body={"device_keys": {bot: []}})
    master, signing = keys["master_keys"][bot], keys["self_signing_keys"][bot]
    verify(signing, master, bot)
    verify(keys["device_keys"][bot][device], signing, bot)
    return master["keys"]


class Owner:
    """A person who is logged in to the bot's account with a client of their own."""

    def __init__(self, homeserver, account):
        self._homeserver = homeserver
        self._account = account
        self.bot_id = account["user_id"]

    async def call(self, method, *segments, body=None):
        path = "/".join((API, *segments))
        return await self._homeserver.call(method, path, body, self._account["access_token"])

    async def master_key(self):
        keys = await self.call("POST", "keys", "query", body={"device_keys": {self.bot_id: []}})
        return keys["master_keys"].get(self.bot_id, {}).get("keys")

    async def reset_identity(self, storage=None):
        """Give the account new keys, or those that one of `STORAGE` holds. Returns the master key."""
        master, signing = (
            SigningKey(
                self.bot_id, usage, base64.b64decode(storage[name] + "=") if storage else os.urandom(32)
            )
            for usage, name in (("master", "master_seed"), ("self_signing", "signing_seed"))
        )
        keys = {"master_key": master.published, "self_signing_key": master.signed(signing.published)}
        await self.call(
            "POST", "keys/device_signing/upload", body={**keys, "auth": password_proof(self._account)}
        )
        return master.published["keys"]

    async def store(self, account_data):
        for name, content in account_data.items():
            await self.call("PUT", "user", self.bot_id, "account_data", name, body=content)
