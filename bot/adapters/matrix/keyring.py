"""The folder that holds the bot's Matrix identity: its login, its signing keys and its device's keys."""

from __future__ import annotations

import hashlib
import os
import secrets
from collections.abc import Collection
from pathlib import Path

import msgspec
import nio
from nio.store import MatrixStore, models

from bot.platform import PlatformError

SEED_BYTES = 32


def _seed() -> bytes:
    return secrets.token_bytes(SEED_BYTES)


class Identity(msgspec.Struct):
    user: str = ""
    device: str = ""
    token: str = ""
    """From the last login by password. MATRIX_TOKEN is never copied here."""
    master_seed: bytes = msgspec.field(default_factory=_seed)
    signing_seed: bytes = msgspec.field(default_factory=_seed)

    def __repr__(self) -> str:
        return f"Identity({self.user}, {self.device})"


class DeviceKeys(MatrixStore):  # type: ignore[misc]
    """nio's key store without its lists of trust: a bot talks to every device and can verify none."""

    def is_device_verified(self, device: nio.crypto.OlmDevice) -> bool:
        return False

    def is_device_blacklisted(self, device: nio.crypto.OlmDevice) -> bool:
        return False

    def is_device_ignored(self, device: nio.crypto.OlmDevice) -> bool:
        return True

    def erase(self, user_id: str, sender_keys: Collection[str]) -> None:
        """A user's devices, and the sessions that belong to these keys. nio itself only marks a device."""
        with self.database.bind_ctx(self.models), self.database.atomic():
            theirs = models.DeviceKeys.user_id == user_id
            models.Keys.delete().where(
                models.Keys.device.in_(models.DeviceKeys.select().where(theirs))
            ).execute()
            models.DeviceKeys.delete().where(theirs).execute()
            for sessions in (models.OlmSessions, models.MegolmInboundSessions):
                sessions.delete().where(sessions.sender_key.in_(list(sender_keys))).execute()


class Keyring:
    """Only its owner can read the folder or the files in it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._file = folder / "identity.json"

    def load(self) -> Identity:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=Identity)
        except FileNotFoundError:
            return Identity()
        except (OSError, msgspec.DecodeError) as error:
            raise PlatformError(
                f"Cannot read {self._file} ({type(error).__name__}). Check its owner, restore it from "
                f"a backup, or delete {self.folder} to start again as a new Matrix device."
            ) from None

    def save(self, identity: Identity) -> None:
        draft = self._private(self._file.with_suffix(".new"))
        with draft.open("wb") as file:
            file.write(msgspec.json.encode(identity))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._file)

    def holds(self, user: str, device: str) -> bool:
        return self._device_file(user, device).exists()

    def open(self, user: str, device: str) -> DeviceKeys:
        file = self._private(self._device_file(user, device))
        return DeviceKeys(user, device, str(self.folder), "oddboard", file.name)

    def discard(self, user: str, device: str) -> None:
        self._device_file(user, device).unlink(missing_ok=True)

    def _device_file(self, user: str, device: str) -> Path:
        return self.folder / f"device-{hashlib.sha256(f'{user} {device}'.encode()).hexdigest()[:12]}.db"

    def _private(self, file: Path) -> Path:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self.folder.chmod(0o700)
            file.touch()
            file.chmod(0o600)
        except (PermissionError, FileExistsError, NotADirectoryError):
            raise PlatformError(
                f"Cannot write the Matrix keys to {self.folder}. Make it a folder that the bot's user owns."
            ) from None
        return file
