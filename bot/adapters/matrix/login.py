"""Logging in, as the same device whenever that device still exists."""

from __future__ import annotations

import asyncio
import logging
from contextlib import closing

from bot.adapters.matrix import avatar, credentials
from bot.adapters.matrix.client import MatrixClient, MatrixError
from bot.adapters.matrix.credentials import ask_for_token, is_accepted, try_grant, try_token
from bot.adapters.matrix.cross_signing import CrossSigner
from bot.adapters.matrix.discovery import locate
from bot.adapters.matrix.encryption import Encryption
from bot.adapters.matrix.key_store import Identity, KeyStore, OAuthGrant
from bot.chat.interfaces import PlatformError
from bot.config import MatrixConfig

log = logging.getLogger(__name__)


class Login:
    def __init__(
        self, client: MatrixClient, encryption: Encryption, settings: MatrixConfig, key_store: KeyStore
    ) -> None:
        self._client = client
        self._encryption = encryption
        self._settings = settings
        self._key_store = key_store
        self._signer = CrossSigner(client, key_store, settings.recovery_key)
        self._lock = asyncio.Lock()
        """A login and an attempt to sign both write the identity."""
        self._first = True
        self._gone: set[str] = set()
        """Devices that were signed out. Other clients would not take them back."""

    async def establish(self) -> None:
        """Leave the client logged in, with its device's keys published and, if that can be done, signed."""
        async with self._lock:
            identity = credentials.stored_identity(self._settings, self._key_store)
            grant = credentials.stored_grant(self._settings, self._key_store)
            await locate(self._client, self._settings, identity)
            if not self._settings.homeserver:
                identity.homeserver = self._client.homeserver
            if not await self._resume(identity, grant):
                await self._by_password(identity)
            await self._encryption.publish_keys()
            await self._signer.sign(self._encryption.fingerprint)
        if self._first:
            self._first = False
            self._client.background.start(self._signer.watch(self._lock))
            await avatar.set_if_missing(self._client)

    async def _resume(self, identity: Identity, grant: OAuthGrant | None) -> bool:
        """Go on with a token that still works."""
        client, settings = self._client, self._settings
        refusal = credentials.DEAD_TOKEN
        if settings.token and await is_accepted(try_token(client, settings, settings.token)):
            if await self._adopt(identity):
                return True
            refusal = credentials.FOREIGN_DEVICE
        if grant:
            refusal = credentials.DEAD_GRANT
            if await is_accepted(try_grant(client, grant, self._key_store)):
                self._gone |= {identity.device} - {client.device_id}
                if await self._adopt(identity):
                    return True
                refusal = credentials.LOST_DEVICE
        if identity.token and await self._by_last_token(identity):
            return True
        if settings.password is None:
            raise PlatformError(refusal)
        return False

    async def _by_last_token(self, identity: Identity) -> bool:
        try:
            await try_token(self._client, self._settings, identity.token)
        except MatrixError as error:
            if not error.logged_out:
                raise
            if not error.answer.get("soft_logout"):
                self._gone.add(identity.device)
            return False
        return await self._adopt(identity)

    async def _by_password(self, identity: Identity) -> None:
        usable = identity.device not in self._gone and self._key_store.holds(identity.user, identity.device)
        await ask_for_token(self._client, self._settings, identity.device if usable else "")
        # Saved at once, so that a failure in the next step does not make one more device at each try.
        identity.user, identity.token = self._client.user_id, self._client.access_token
        self._key_store.save(identity)
        if not await self._adopt(identity):
            self._gone.add(identity.device)
            await self._by_password(identity)
        log.info("Logged in to Matrix as %s, device %s.", identity.user, identity.device)

    async def _adopt(self, identity: Identity) -> bool:
        """Take up the client's device, unless others know it by keys that are not here."""
        user, device = self._client.user_id, self._client.device_id
        published = (await self._client.own_keys())["device_keys"].get(device)
        self._encryption.use(self._key_store.open(user, device), published=published is not None)
        if published and published["keys"].get(f"ed25519:{device}") != self._encryption.fingerprint:
            self._encryption.close()
            self._key_store.discard(user, device)
            return False
        before = identity.device
        if before != device and self._key_store.holds(user, before):
            store = self._key_store.open(user, before)
            with closing(store.database):
                self._encryption.inherit(store)
        identity.user, identity.device = user, device
        self._key_store.save(identity)
        if before != device and before in self._gone:
            self._key_store.discard(user, before)
        return True
