"""Reading the self-signing key from secret storage, where clients keep it under the recovery key."""

import asyncio
import base64
import hashlib
import hmac
import operator
from functools import reduce

from Crypto.Cipher import AES
from Crypto.Hash import SHA256
from Crypto.Protocol.KDF import HKDF

from bot.adapters.matrix.client import MatrixClient, path
from bot.adapters.matrix.untrusted import Json

ALGORITHM = "m.secret_storage.v1.aes-hmac-sha2"
DEFAULT_KEY = "m.secret_storage.default_key"
MASTER, SELF_SIGNING = "m.cross_signing.master", "m.cross_signing.self_signing"
BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
KEY_HEADER, KEY_BYTES, KEY_CHARACTERS = b"\x8b\x01", 32, 48
MAX_ITERATIONS = 10_000_000

MISTYPED = (
    "MATRIX_RECOVERY_KEY is not a recovery key, or has a typing mistake. "
    "Copy it again: it is 12 groups of 4 characters, and begins with Es."
)
WRONG = (
    "MATRIX_RECOVERY_KEY is not this account's present recovery key. "
    "Give the latest one, or make a new one in a client that is logged in to the bot's account."
)
WRONG_PHRASE = (
    "MATRIX_RECOVERY_KEY is neither a recovery key nor this account's security phrase. Copy either one again."
)
NOT_STORED = (
    "MATRIX_RECOVERY_KEY cannot be used, since the account's secret storage holds no signing key. "
    "Set up recovery in a client that is logged in to the bot's account, or remove the setting."
)
DAMAGED = (
    "MATRIX_RECOVERY_KEY cannot be used, since the account's secret storage is in no known format. "
    "Set up recovery again in a client that is logged in to the bot's account."
)


class RecoveryError(Exception):
    """The text says why MATRIX_RECOVERY_KEY is of no use, and what to do."""


async def is_set_up(client: MatrixClient) -> bool:
    """Whether someone has made secret storage for the account. Clients delete an entry by emptying it."""
    return any([await _entry(client, name) for name in (DEFAULT_KEY, MASTER, SELF_SIGNING)])


async def signing_seed(client: MatrixClient, recovery_key: str) -> bytes:
    """The private part of the self-signing key. The master key is never fetched for this."""
    copies = (await _entry(client, SELF_SIGNING)).get("encrypted")
    if not copies or not isinstance(copies, dict):
        raise RecoveryError(NOT_STORED)
    failures = []
    for key_id, copy in copies.items():
        description = await _entry(client, f"m.secret_storage.key.{key_id}")
        try:
            return await asyncio.to_thread(read_seed, recovery_key, description, copy)
        except RecoveryError as error:
            failures.append(error)
    raise min(failures, key=lambda error: str(error) == DAMAGED)


def read_seed(recovery_key: str, description: Json, copy: Json) -> bytes:
    """Decrypt one copy of the self-signing key. Its own MAC shows whether the recovery key is right."""
    if description.get("algorithm") != ALGORITHM:
        raise RecoveryError(DAMAGED)
    try:
        key = _decoded(recovery_key) or _from_phrase(recovery_key, description.get("passphrase"))
        derived = HKDF(key, KEY_BYTES, bytes(32), SHA256, num_keys=2, context=SELF_SIGNING.encode())
        cipher_key, mac_key = map(bytes, derived)
        iv, encrypted, mac = (_from_base64(copy[name]) for name in ("iv", "ciphertext", "mac"))
        if not hmac.compare_digest(hmac.digest(mac_key, encrypted, "sha256"), mac):
            raise RecoveryError(WRONG if _decoded(recovery_key) else WRONG_PHRASE)
        cipher = AES.new(cipher_key, AES.MODE_CTR, nonce=b"", initial_value=iv)
        seed = _from_base64(cipher.decrypt(encrypted).decode())
    except (KeyError, TypeError, ValueError, AttributeError):
        raise RecoveryError(DAMAGED) from None
    if len(seed) != KEY_BYTES:
        raise RecoveryError(DAMAGED)
    return seed


async def _entry(client: MatrixClient, name: str) -> Json:
    return await client.get_if_set(path("user", client.user_id, "account_data", name))


def _decoded(text: str) -> bytes | None:
    """Decode a recovery key, ignoring all kinds of spaces. Returns None if it is malformed."""
    digits = [BASE58.find(each) for each in text if each.isprintable() and each != " "]
    if len(digits) != KEY_CHARACTERS or -1 in digits:
        return None
    data = reduce(lambda number, digit: number * 58 + digit, digits).to_bytes(KEY_BYTES + 4).lstrip(b"\0")
    valid = data.startswith(KEY_HEADER) and reduce(operator.xor, data) == 0
    return data[len(KEY_HEADER) : -1] if valid else None


def _from_phrase(phrase: str, params: Json | None) -> bytes:
    """Some clients let people choose a phrase, from which the key is derived."""
    if params is None:
        raise RecoveryError(MISTYPED)
    if params["algorithm"] != "m.pbkdf2" or params["iterations"] > MAX_ITERATIONS:
        raise RecoveryError(DAMAGED)
    size = params.get("bits", 256) // 8
    return hashlib.pbkdf2_hmac("sha512", phrase.encode(), params["salt"].encode(), params["iterations"], size)


def _from_base64(text: str) -> bytes:
    """Decode base64 with or without padding, since clients differ."""
    return base64.b64decode(text + "=" * (-len(text) % 4))
