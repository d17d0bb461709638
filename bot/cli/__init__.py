"""The `oddboard` command. Exit 0 on success, 1 for input that is refused, 2 for wrong usage."""

import importlib
import io
import os
import sys
from collections.abc import Sequence

from bot.cli.arguments import parser
from bot.config import ConfigError
from rules import Refusal
from storage.session import StorageError, require_sqlite

REFUSED = 1
INTERRUPTED = 130
USE_THE_DATABASE = ("run", "chat", "check", "backup", "restore")


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:] if arguments is None else arguments
    options = parser(*arguments[:1]).parse_args(arguments)
    # Imported by name, so that counting moves does not load the chat libraries.
    module, function = options.handler.split(":")
    try:
        if function in USE_THE_DATABASE:
            require_sqlite()
        status: int | None = getattr(importlib.import_module(f"bot.cli.{module}"), function)(options)
        sys.stdout.flush()
    except (Refusal, ConfigError, StorageError) as error:
        return _refuse(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _refuse(
            f"Cannot use {error.filename or 'that file'}: {error.strerror or error}. Check the path."
        )
    except KeyboardInterrupt:
        return INTERRUPTED
    return status or 0


def _refuse(reason: str) -> int:
    print(f"oddboard: {reason}", file=sys.stderr)
    return REFUSED
