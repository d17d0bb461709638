"""Logging in, as the same device whenever that device still exists."""

import asyncio
import logging
from contextlib import closing

from bot.adapters.matrix import avatar
from bot.adapters.matrix.account import DEAD_GRANT, DEAD_TOKEN, FOREIGN_DEVICE, LOST_DEVICE, MatrixAccount
from bot.adapters.matrix.client import MatrixError, is_accepted
from bot.adapters.matrix.cross_signing import CrossSigner
from bot.adapters.matrix.discovery import locate
from bot.adapters.matrix.encryption import Encryption
from bot.adapters.matrix.key_store import Identity, OAuthGrant
from bot.chat.interfaces import PlatformError

log = logging.getLogger(__name__)


class Login:
    def __init__(self, account: MatrixAccount, encryption: Encryption) -> None:
        self._account = account
        self._client, self._settings, self._key_store = account.client, account.settings, account.key_store
        self._encryption = encryption
        self._signer = CrossSigner(account)
        self._lock = asyncio.Lock()
        """Keeps logins and signing attempts apart, since both write the identity file."""
        self._first = True
        self._gone: set[str] = set()
        """Devices that were signed out. Their ids are not reused, since other clients would reject them."""

    async def establish(self) -> None:
        """Log in, publish the device's keys, and cross-sign the device if possible."""
        async with self._lock:
            identity, grant = self._account.stored_identity(), self._account.stored_grant()
            await locate(self._account, identity)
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
        """Log in with an existing token. Returns False if the password must be used instead."""
        settings, refusal = self._settings, DEAD_TOKEN
        if settings.token and await is_accepted(self._account.use_token(settings.token)):
            if await self._adopt(identity):
                return True
            refusal = FOREIGN_DEVICE
        if grant:
            refusal = DEAD_GRANT
            if await is_accepted(self._account.use_grant(grant)):
                self._gone |= {identity.device} - {self._client.device_id}
                if await self._adopt(identity):
                    return True
                refusal = LOST_DEVICE
        if identity.token and await self._by_last_token(identity):
            return True
        if settings.password is None:
            raise PlatformError(refusal)
        return False

    async def _by_last_token(self, identity: Identity) -> bool:
        try:
            await self._account.use_token(identity.token)
        except MatrixError as error:
            if not error.logged_out:
                raise
            if not error.answer.get("soft_logout"):
                self._gone.add(identity.device)
            return False
        return await self._adopt(identity)

    async def _by_password(self, identity: Identity) -> None:
        usable = identity.device not in self._gone and self._key_store.holds(identity.user, identity.device)
        await self._account.use_password(identity.device if usable else "")
        # Saved at once, so that a failure in the next step does not make one more device at each try.
        identity.user, identity.token = self._client.user_id, self._client.access_token
        self._key_store.save(identity)
        if not await self._adopt(identity):
            self._gone.add(identity.device)
            await self._by_password(identity)
        log.info("Logged in to Matrix as %s, device %s.", identity.user, identity.device)

    async def _adopt(self, identity: Identity) -> bool:
        """Load the keys of the client's device. Returns False if it has published keys that the bot lacks."""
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
