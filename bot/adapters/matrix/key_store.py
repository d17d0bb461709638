"""The folder that holds the bot's Matrix identity: its login, its signing keys and its device's keys."""

import hashlib
import os
import sys
from collections.abc import Collection
from pathlib import Path
from typing import TypeVar

import filelock
import msgspec
import nio
from nio.store import MatrixStore, models

from bot.chat.interfaces import PlatformError

Stored = TypeVar("Stored", "Identity", "OAuthGrant")

UNWRITABLE = "Cannot write the Matrix keys to {}. Make it a folder that the bot's user owns."


class Identity(msgspec.Struct, omit_defaults=True):
    user: str = ""
    homeserver: str = ""
    """The homeserver's address as last discovered. It is used only if MATRIX_HOMESERVER is not set."""
    device: str = ""
    token: str = ""
    """From the last login by password. MATRIX_TOKEN is never copied here."""
    signing_seed: bytes = b""
    """The private part of a self-signing key. No master key is ever stored."""
    offered_seed: bytes = b""
    """The seed of a new key, saved before the upload in case that succeeds but the response is lost."""

    def __repr__(self) -> str:
        return f"Identity({self.user}, {self.device})"


class OAuthGrant(msgspec.Struct, frozen=True):
    """A browser login's tokens. They have their own file, as `check` may renew them while the bot runs."""

    user: str = ""
    client_id: str = ""
    access_token: str = ""
    refresh_token: str = ""

    def __repr__(self) -> str:
        return f"OAuthGrant({self.user})"


class DeviceKeys(MatrixStore):  # type: ignore[misc]
    """nio's store without its trust lists: a bot talks to every device and can verify none."""

    def is_device_verified(self, device: nio.crypto.OlmDevice) -> bool:
        return False

    def is_device_blacklisted(self, device: nio.crypto.OlmDevice) -> bool:
        return False

    def is_device_ignored(self, device: nio.crypto.OlmDevice) -> bool:
        return True

    def erase(self, user_id: str, sender_keys: Collection[str]) -> None:
        """Delete a user's devices and the sessions of `sender_keys`. nio only marks devices as deleted."""
        with self.database.bind_ctx(self.models), self.database.atomic():
            theirs = models.DeviceKeys.user_id == user_id
            devices = models.DeviceKeys.select().where(theirs)
            models.Keys.delete().where(models.Keys.device.in_(devices)).execute()
            models.DeviceKeys.delete().where(theirs).execute()
            for sessions in (models.OlmSessions, models.MegolmInboundSessions):
                sessions.delete().where(sessions.sender_key.in_(list(sender_keys))).execute()


class KeyStore:
    """Only its owner can read the folder or the files in it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._file = folder / "identity.json"
        self._grant_file = folder / "login.json"

    def load(self) -> Identity:
        return self._read(self._file, Identity)

    def save(self, identity: Identity) -> None:
        self._write(self._file, identity)

    def load_grant(self) -> OAuthGrant:
        return self._read(self._grant_file, OAuthGrant)

    def save_grant(self, grant: OAuthGrant) -> None:
        self._write(self._grant_file, grant)

    def grant_lock(self, timeout: float) -> filelock.BaseAsyncFileLock:
        """Held by whichever process is renewing the grant."""
        file = self._private(self.folder / "login.lock")
        return filelock.AsyncFileLock(file, timeout=timeout, mode=0o600, run_in_executor=False)

    def require_writable(self) -> None:
        self._private(self._grant_file.with_suffix(".new")).unlink()

    def holds(self, user: str, device: str) -> bool:
        return self._device_file(user, device).exists()

    def open(self, user: str, device: str) -> DeviceKeys:
        file = self._private(self._device_file(user, device))
        return DeviceKeys(user, device, str(self.folder), "oddboard", file.name)

    def discard(self, user: str, device: str) -> None:
        self._device_file(user, device).unlink(missing_ok=True)

    def _read(self, file: Path, kind: type[Stored]) -> Stored:
        try:
            return msgspec.json.decode(file.read_bytes(), type=kind)
        except (FileNotFoundError, NotADirectoryError):
            return kind()
        except (OSError, msgspec.DecodeError) as error:
            raise PlatformError(
                f"Cannot read {file} ({type(error).__name__}). Check its owner, restore it from "
                f"a backup, or delete {self.folder} to start again as a new Matrix device."
            ) from None

    def _write(self, target: Path, value: Identity | OAuthGrant) -> None:
        """Write atomically, and flush to the disk before returning."""
        draft = self._private(target.with_suffix(".new"))
        with draft.open("wb") as file:
            file.write(msgspec.json.encode(value))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
        if sys.platform != "win32":
            folder = os.open(self.folder, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def _device_file(self, user: str, device: str) -> Path:
        return self.folder / f"device-{hashlib.sha256(f'{user} {device}'.encode()).hexdigest()[:12]}.db"

    def _private(self, file: Path) -> Path:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self.folder.chmod(0o700)
            file.touch()
            file.chmod(0o600)
            # After `sudo oddboard check` the bot's own user must still be able to read the file.
            if sys.platform != "win32" and (owner := self.folder.stat().st_uid) != file.stat().st_uid:
                os.chown(file, owner, -1)
        except (PermissionError, FileExistsError, NotADirectoryError):
            raise PlatformError(UNWRITABLE.format(self.folder)) from None
        return file
