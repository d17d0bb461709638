"""`matrix login` and `matrix reset-identity`."""

import asyncio
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from bot import config
from bot.adapters.matrix import account
from bot.adapters.matrix.key_store import KeyStore
from bot.chat.interfaces import PlatformError
from bot.config import ConfigError, MatrixConfig
from bot.hosting import logs
from bot.timings.matrix import MatrixTimings
from storage.database import InUse, sole_user

_say = partial(print, flush=True)


def login(options: Namespace) -> None:
    with _account(options) as (settings, key_store, timings):
        asyncio.run(account.log_in(settings, key_store, timings, options.client_uri, _say))


def reset_identity(options: Namespace) -> None:
    with _account(options) as (settings, key_store, timings):
        if not (options.yes or _agrees(settings.user)):
            raise ConfigError("Nothing was changed. To replace the keys, type yes or give --yes.")
        asyncio.run(account.reset_identity(settings, key_store, timings, _say))


def _agrees(user: str) -> bool:
    _say(
        f"This replaces the cross-signing keys of {user}, and cannot be undone.\n"
        "Everyone who has verified the account is warned that its identity has changed, its other\n"
        "devices become unverified, and its recovery key no longer verifies them.\n"
        "If a person uses this account, set MATRIX_RECOVERY_KEY instead.\n\n"
        "Type yes to replace the keys: ",
        end="",
    )
    return sys.stdin is not None and sys.stdin.readline().strip().lower() == "yes"


@contextmanager
def _account(options: Namespace) -> Iterator[tuple[MatrixConfig, KeyStore, MatrixTimings]]:
    """The bot must be stopped, since it writes the same files."""
    chosen = {"ODDBOARD_DB": str(options.db)} if options.db else {}
    settings = config.load(config.environment() | chosen)
    if settings.matrix is None:
        raise ConfigError(config.NO_MATRIX_USER)
    logs.start(settings.secrets, quiet=True)
    try:
        with sole_user(settings.db):
            yield settings.matrix, KeyStore(settings.matrix_store), settings.timings.matrix
    except InUse:
        raise ConfigError("The bot is running. Stop it, run this again, and then start it.") from None
    except PlatformError as error:
        raise ConfigError(str(error)) from None
