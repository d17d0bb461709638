"""Cross-signing, which nio lacks. Newer clients neither read nor write to a device that is not signed."""

import asyncio
import base64
import logging
import secrets
from typing import NamedTuple

import nio
from Crypto.Signature import eddsa

from bot.adapters.matrix import secret_storage
from bot.adapters.matrix.account import MatrixAccount
from bot.adapters.matrix.client import MatrixClient, MatrixError, path
from bot.adapters.matrix.key_store import Identity, KeyStore
from bot.adapters.matrix.secret_storage import RecoveryError
from bot.adapters.matrix.untrusted import Json

log = logging.getLogger(__name__)

SEED_BYTES = 32
UPLOAD = path("keys", "device_signing", "upload")
UNSIGNED = "Until the bot's device is cross-signed, newer clients will not talk to it in encrypted rooms."
OR_RESET = (
    "If nobody but the bot uses the account, `oddboard matrix reset-identity` gives it new keys instead."
)
NOT_OURS = (
    "The Matrix account has cross-signing keys that the bot does not hold, and it leaves them alone. "
    "Set MATRIX_RECOVERY_KEY to the account's recovery key, and restart the bot."
)
HALF_SET_UP = (
    "The Matrix account has secret storage but no cross-signing keys, so someone has begun to set it up. "
    "Finish that in their client, set MATRIX_RECOVERY_KEY to the recovery key, and restart the bot."
)
OUT_OF_DATE = (
    "MATRIX_RECOVERY_KEY opens a signing key that the account no longer uses. "
    "Set up recovery again in the client that reset the identity, and give the new recovery key."
)


class CannotSign(Exception):
    """The bot has no key to sign with, and may not make one. The text says what the host can do."""

    def __init__(self, cause: object) -> None:
        super().__init__(f"{cause} {OR_RESET} {UNSIGNED}")


class SigningPlan(NamedTuple):
    """Which self-signing key the device will be signed with."""

    seed: bytes | None
    """None if the account has no keys, so that the bot may make them."""
    description: str


def _unpadded(data: bytes) -> str:
    return base64.b64encode(data).decode().rstrip("=")


class SigningKey:
    def __init__(self, user: str, usage: str, seed: bytes) -> None:
        self._user = user
        self._key = eddsa.import_private_key(seed)
        public = _unpadded(self._key.public_key().export_key(format="raw"))
        self.id = f"ed25519:{public}"
        self.published: Json = {"user_id": user, "usage": [usage], "keys": {self.id: public}}

    def signed(self, value: Json) -> Json:
        bare = {name: part for name, part in value.items() if name not in ("signatures", "unsigned")}
        signature = eddsa.new(self._key, "rfc8032").sign(nio.Api.to_canonical_json(bare).encode())
        return {**bare, "signatures": {self._user: {self.id: _unpadded(signature)}}}


def is_cross_signed(keys: Json, user: str, device: str) -> bool:
    """Whether `keys`, from `MatrixClient.own_keys`, show the device signed by the account's current key."""
    signatures = keys["device_keys"].get(device, {}).get("signatures", {}).get(user, {})
    return any(key in signatures for key in keys["self_signing_keys"].get("keys", {}))


def _is_current(seed: bytes, keys: Json) -> bool:
    published = keys["self_signing_keys"].get("keys", {})
    return len(seed) == SEED_BYTES and SigningKey("", "self_signing", seed).id in published


async def recovered_seed(client: MatrixClient, keys: Json, recovery_key: str) -> bytes:
    seed = await secret_storage.signing_seed(client, recovery_key)
    if not _is_current(seed, keys):
        raise RecoveryError(OUT_OF_DATE)
    return seed


async def plan_signing(account: MatrixAccount, keys: Json, identity: Identity) -> SigningPlan:
    """Choose the key to sign with, or raise CannotSign. This changes nothing."""
    for seed in (identity.signing_seed, identity.offered_seed):
        if _is_current(seed, keys):
            return SigningPlan(seed, "the account's signing key, which it holds")
    if not (keys["master_keys"] or keys["self_signing_keys"]):
        if await secret_storage.is_set_up(account.client):
            raise CannotSign(HALF_SET_UP)
        return SigningPlan(None, "new keys, since the account has none")
    if not (recovery_key := account.settings.recovery_key):
        raise CannotSign(NOT_OURS)
    try:
        seed = await recovered_seed(account.client, keys, recovery_key)
    except RecoveryError as error:
        raise CannotSign(error) from None
    return SigningPlan(seed, "the account's own key, which MATRIX_RECOVERY_KEY opens")


def new_keys(user: str, identity: Identity, key_store: KeyStore) -> Json:
    """Make cross-signing keys to upload. They are new each time: Synapse fails on a key that it once had."""
    identity.offered_seed = secrets.token_bytes(SEED_BYTES)
    key_store.save(identity)
    master = SigningKey(user, "master", secrets.token_bytes(SEED_BYTES))
    signing = SigningKey(user, "self_signing", identity.offered_seed)
    return {"master_key": master.published, "self_signing_key": master.signed(signing.published)}


def keep_seed(seed: bytes, identity: Identity, key_store: KeyStore) -> None:
    identity.signing_seed, identity.offered_seed = seed, b""
    key_store.save(identity)


def keep_offered_seed_if_taken(keys: Json, identity: Identity, key_store: KeyStore) -> None:
    if _is_current(identity.offered_seed, keys):
        keep_seed(identity.offered_seed, identity, key_store)


async def cross_sign(account: MatrixAccount, fingerprint: str) -> None:
    """Sign the bot's device. This does no interactive auth, so it cannot replace existing keys."""
    client, key_store = account.client, account.key_store
    user, device, keys = client.user_id, client.device_id, await client.own_keys()
    if is_cross_signed(keys, user, device):
        return
    published = keys["device_keys"].get(device, {})
    if published.get("keys", {}).get(f"ed25519:{device}") != fingerprint:
        raise MatrixError("the homeserver does not show the device's own keys")
    identity = key_store.load()
    seed, description = await plan_signing(account, keys, identity)
    if seed is None:
        await client.call("POST", UPLOAD, new_keys(user, identity, key_store))
        seed = identity.offered_seed
    keep_seed(seed, identity, key_store)
    signed = {user: {device: SigningKey(user, "self_signing", seed).signed(published)}}
    if (await client.call("POST", path("keys", "signatures", "upload"), signed)).get("failures"):
        raise MatrixError("the homeserver refused the signature")
    log.info("Cross-signed the bot's Matrix device with %s.", description)


class CrossSigner:
    """Keeps the device cross-signed while the bot runs. A failure is logged, and never stops the bot."""

    def __init__(self, account: MatrixAccount) -> None:
        self._account = account
        self._timings = account.client.timings
        self._fingerprint = ""
        self._last_warning = ""
        self._decided = False
        """Whether this device has been signed, or the bot has found that it has no key to sign with."""

    async def sign(self, fingerprint: str) -> None:
        """Try once to sign the device that has just logged in."""
        self._fingerprint, self._decided = fingerprint, False
        await self._attempt()

    async def watch(self, between_logins: asyncio.Lock) -> None:
        while True:
            pause = self._timings.signing_recheck if self._decided else self._timings.signing_retry
            await asyncio.sleep(pause)
            async with between_logins:
                await self._attempt()

    async def _attempt(self) -> None:
        try:
            async with asyncio.timeout(self._timings.signing_timeout):
                await cross_sign(self._account, self._fingerprint)
        except CannotSign as error:
            self._decided = True
            self._warn_once(str(error))
        except Exception as error:
            if not self._decided:
                self._warn_once(
                    f"Could not cross-sign the bot's Matrix device: {_reason(error)}. The bot serves, and "
                    f"keeps trying. If this lasts, tell the homeserver's admin. {UNSIGNED}"
                )
        else:
            self._decided, self._last_warning = True, ""

    def _warn_once(self, text: str) -> None:
        if text != self._last_warning:
            log.warning("%s", text)
        self._last_warning = text


def _reason(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "the homeserver did not answer in time"
    return str(error) if isinstance(error, MatrixError | OSError) else type(error).__name__
