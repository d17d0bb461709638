"""The `oddboard` command with discord.py pointed at a stand-in: `python -m …launcher URL ARGUMENT…`."""

import sys

from bot.cli import main
from tests.support.discord.standin.loopback import only_loopback, pointed_at

if __name__ == "__main__":
    with only_loopback(), pointed_at(sys.argv[1]):
        sys.exit(main(sys.argv[2:]))
