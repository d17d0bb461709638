"""Renewing the tokens of a login that was made in the browser."""

from __future__ import annotations

import asyncio

from msgspec.structs import replace

from bot.adapters.matrix.client import MatrixError
from bot.adapters.matrix.key_store import Grant, KeyStore
from bot.adapters.matrix.oauth import Declined, LoginService
from bot.chat.interfaces import PlatformError


class Renewal:
    """A refresh token works once, and a second use may end the login.

    So the file is the only record of it, and one task of one process at a time reads, spends and replaces it.
    """

    def __init__(self, homeserver: str, keyring: KeyStore) -> None:
        self._homeserver = homeserver
        self._keyring = keyring
        self._turn = asyncio.Lock()

    async def __call__(self, refused: str) -> str:
        """The access token that follows the refused one."""
        try:
            async with self._turn, self._keyring.grant_lock():
                grant = self._keyring.load_grant()
                if grant.access_token == refused:
                    grant = await self._refreshed(grant)
                    # If this fails, the old refresh token is still good, as no new token has been used.
                    self._keyring.save_grant(grant)
                return grant.access_token
        except OSError as error:
            reason = error.strerror or "another process is using it"
            raise MatrixError(f"the login in {self._keyring.folder} cannot be saved ({reason})") from None
        except PlatformError as error:
            raise MatrixError(f"the login cannot be renewed. {str(error).rstrip('.')}") from None

    async def _refreshed(self, grant: Grant) -> Grant:
        try:
            service = await LoginService.of(self._homeserver)
            tokens = await service.refresh(grant.client_id, grant.refresh_token)
        except (Declined, PlatformError):
            raise MatrixError("the homeserver has ended the bot's login", 401) from None
        return replace(
            grant, access_token=tokens.access_token, refresh_token=tokens.refresh_token or grant.refresh_token
        )
