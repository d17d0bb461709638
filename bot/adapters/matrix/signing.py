"""Cross-signing, which nio lacks. Newer clients neither read nor write to a device that is not signed."""

from __future__ import annotations

import base64
import logging
import secrets
from typing import NamedTuple

import nio
from Crypto.Signature import eddsa

from bot.adapters.matrix import secret_storage
from bot.adapters.matrix.client import Client, Json, MatrixError, path
from bot.adapters.matrix.key_store import Identity, KeyStore
from bot.adapters.matrix.secret_storage import RecoveryError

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


class Means(NamedTuple):
    """How the device can be signed."""

    seed: bytes | None
    """None if the account has no keys, so that the bot may make them."""
    words: str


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


def password_proof(user: str, password: str) -> Json:
    return {
        "type": "m.login.password",
        "identifier": {"type": "m.id.user", "user": user},
        "password": password,
    }


def is_cross_signed(keys: Json, user: str, device: str) -> bool:
    """Whether `Client.own_keys` shows the device signed by the account's present key."""
    signatures = keys["device_keys"].get(device, {}).get("signatures", {}).get(user, {})
    return any(key in signatures for key in keys["self_signing_keys"].get("keys", {}))


def _is_current(seed: bytes, keys: Json) -> bool:
    published = keys["self_signing_keys"].get("keys", {})
    return len(seed) == SEED_BYTES and SigningKey("", "self_signing", seed).id in published


async def recovered_seed(client: Client, keys: Json, recovery_key: str) -> bytes:
    seed = await secret_storage.signing_seed(client, recovery_key)
    if not _is_current(seed, keys):
        raise RecoveryError(OUT_OF_DATE)
    return seed


async def find_means(client: Client, keys: Json, identity: Identity, recovery_key: str | None) -> Means:
    """Which case holds for the account. This only reads."""
    for seed in (identity.signing_seed, identity.offered_seed):
        if _is_current(seed, keys):
            return Means(seed, "the account's signing key, which it holds")
    if not (keys["master_keys"] or keys["self_signing_keys"]):
        if await secret_storage.is_set_up(client):
            raise CannotSign(HALF_SET_UP)
        return Means(None, "new keys, since the account has none")
    if not recovery_key:
        raise CannotSign(NOT_OURS)
    try:
        seed = await recovered_seed(client, keys, recovery_key)
    except RecoveryError as error:
        raise CannotSign(error) from None
    return Means(seed, "the account's own key, which MATRIX_RECOVERY_KEY opens")


def new_keys(user: str, identity: Identity, keyring: KeyStore) -> Json:
    """The body of an upload. Its seeds are new each time: Synapse fails on a key that it has had before."""
    identity.offered_seed = secrets.token_bytes(SEED_BYTES)
    keyring.save(identity)
    master = SigningKey(user, "master", secrets.token_bytes(SEED_BYTES))
    signing = SigningKey(user, "self_signing", identity.offered_seed)
    return {"master_key": master.published, "self_signing_key": master.signed(signing.published)}


def keep_seed(seed: bytes, identity: Identity, keyring: KeyStore) -> None:
    identity.signing_seed, identity.offered_seed = seed, b""
    keyring.save(identity)


def keep_offered_seed_if_taken(keys: Json, identity: Identity, keyring: KeyStore) -> None:
    if _is_current(identity.offered_seed, keys):
        keep_seed(identity.offered_seed, identity, keyring)


async def cross_sign(client: Client, keyring: KeyStore, fingerprint: str, recovery_key: str | None) -> None:
    """Sign the bot's device. It never proves who it is to the homeserver, so it can replace no keys."""
    user, device, keys = client.user_id, client.device_id, await client.own_keys()
    if is_cross_signed(keys, user, device):
        return
    published = keys["device_keys"].get(device, {})
    if published.get("keys", {}).get(f"ed25519:{device}") != fingerprint:
        raise MatrixError("the homeserver does not show the device's own keys")
    identity = keyring.load()
    seed, words = await find_means(client, keys, identity, recovery_key)
    if seed is None:
        await client.call("POST", UPLOAD, new_keys(user, identity, keyring))
        seed = identity.offered_seed
    keep_seed(seed, identity, keyring)
    signed = {user: {device: SigningKey(user, "self_signing", seed).signed(published)}}
    if (await client.call("POST", path("keys", "signatures", "upload"), signed)).get("failures"):
        raise MatrixError("the homeserver refused the signature")
    log.info("Cross-signed the bot's Matrix device with %s.", words)
