"""Sets up logging to standard error, with every secret replaced by `[secret]`."""

import logging
from collections.abc import Sequence

_CHATTY = ("nio", "discord", "aiohttp.access", "peewee", "filelock")


class Redacting(logging.Formatter):
    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._secrets = sorted(secrets, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return text


def start(secrets: Sequence[str], *, quiet: bool = False) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Redacting(secrets))
    logging.basicConfig(level=logging.WARNING if quiet else logging.INFO, handlers=[handler])
    for library in _CHATTY:
        logging.getLogger(library).setLevel(logging.WARNING)
