"""`matrix login` and `matrix reset-identity`."""

import asyncio
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from bot import config
from bot.adapters.matrix import account_commands
from bot.adapters.matrix.account import MatrixAccount
from bot.chat.interfaces import PlatformError
from bot.config import ConfigError
from bot.hosting import logs
from storage.database import InUse, sole_user

_say = partial(print, flush=True)


def login(options: Namespace) -> None:
    with _account(options) as account:
        asyncio.run(account_commands.log_in(account, options.client_uri, _say))


def reset_identity(options: Namespace) -> None:
    with _account(options) as account:
        if not (options.yes or _agrees(account.settings.user)):
            raise ConfigError("Nothing was changed. To replace the keys, type yes or give --yes.")
        asyncio.run(account_commands.reset_identity(account, _say))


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
def _account(options: Namespace) -> Iterator[MatrixAccount]:
    """The configured account. The bot must be stopped, since it writes the same files."""
    chosen = {"ODDBOARD_DB": str(options.db)} if options.db else {}
    settings = config.load(config.environment() | chosen)
    if settings.matrix is None:
        raise ConfigError(config.NO_MATRIX_USER)
    logs.start(settings.secrets, quiet=True)
    try:
        with sole_user(settings.db):
            yield MatrixAccount(settings.matrix, settings)
    except InUse:
        raise ConfigError("The bot is running. Stop it, run this again, and then start it.") from None
    except PlatformError as error:
        raise ConfigError(str(error)) from None
