"""Discord's limits. discord.py checks few of them, and Discord rejects a whole message that breaks one."""

TEXT = 2000
ALT_TEXT = 1024
FILES = 10
CHOICES = 25
NAME = 32
LABEL = 100
"""A description, a completion's label or value, or a thread's name."""
CHOICE_LABEL = 80
"""Discord's limit for a button. Menu entries are cut to it too."""
OPTION_VALUE = 6000
TEXT_INPUT = 4000
CUSTOM_ID = 100
NONCE = 25
ROWS = 5
BUTTONS_A_ROW = 5


def length(text: str) -> int:
    """The length in UTF-16 units, which is never less than Discord's count."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clipped(text: str, limit: int) -> str:
    if length(text) <= limit:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * (limit - 1)].decode("utf-16-le", "ignore") + "…"
