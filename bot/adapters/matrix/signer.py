"""Keeping the bot's device cross-signed while it runs. Nothing that fails here stops the service."""

from __future__ import annotations

import asyncio
import logging

from bot.adapters.matrix.client import Client, MatrixError
from bot.adapters.matrix.key_store import KeyStore
from bot.adapters.matrix.signing import UNSIGNED, CannotSign, cross_sign

log = logging.getLogger(__name__)

ATTEMPT_SECONDS = 20
RETRY_SECONDS = 30.0
REVIEW_SECONDS = 600.0
"""How often the bot looks whether the identity was reset in another client."""


class Signer:
    def __init__(self, client: Client, keyring: KeyStore, recovery_key: str | None) -> None:
        self._client = client
        self._keyring = keyring
        self._recovery_key = recovery_key
        self._fingerprint = ""
        self._complaint = ""
        self._settled = False
        """Whether an attempt for this device has had an answer, be it that the bot has no key."""

    async def sign(self, fingerprint: str) -> None:
        """After a login."""
        self._fingerprint, self._settled = fingerprint, False
        await self._attempt()

    async def watch(self, between_logins: asyncio.Lock) -> None:
        while True:
            await asyncio.sleep(REVIEW_SECONDS if self._settled else RETRY_SECONDS)
            async with between_logins:
                await self._attempt()

    async def _attempt(self) -> None:
        try:
            async with asyncio.timeout(ATTEMPT_SECONDS):
                await cross_sign(self._client, self._keyring, self._fingerprint, self._recovery_key)
        except CannotSign as error:
            self._settled = True
            self._complain(str(error))
        except Exception as error:
            if not self._settled:
                self._complain(
                    f"Could not cross-sign the bot's Matrix device: {_reason(error)}. The bot serves, and "
                    f"keeps trying. If this lasts, tell the homeserver's admin. {UNSIGNED}"
                )
        else:
            self._settled, self._complaint = True, ""

    def _complain(self, text: str) -> None:
        if text != self._complaint:
            log.warning("%s", text)
        self._complaint = text


def _reason(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "the homeserver did not answer in time"
    return str(error) if isinstance(error, MatrixError | OSError) else type(error).__name__
