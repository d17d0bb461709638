"""The context menu commands: Apps → Challenge on a user, and Apps → Draw this position on a message."""

from collections.abc import Mapping
from typing import Any

from bot.adapters.discord.channels import cannot_post
from bot.adapters.discord.client import Interaction
from bot.adapters.discord.slash import CHALLENGE_COMMAND, DRAW_COMMAND
from bot.adapters.discord.users import mentioned_users
from bot.chat.command_spec import Call
from bot.chat.messages import COMPUTER_USER, Choice, Message, Privacy, Typed, parts
from rules import VARIANTS, Refusal


async def challenge_menu(interaction: Interaction, user_id: str) -> Message:
    """A menu of the games, each entry a `play` command against this user. Raises Refusal."""
    if why := await cannot_post(interaction):
        raise Refusal(why)
    mention = f"<@{user_id}>"
    opponent = (await mentioned_users(interaction, [mention])).get(mention)
    if opponent is None:
        raise Refusal("Other bots cannot play. Challenge a person, or me to play the computer.")
    if opponent == COMPUTER_USER:
        word, question = "computer", "Which game do you want to play against the computer?"
    elif opponent.id == str(interaction.user.id):
        word, question = "solo", "That is you, so you would play both sides. Which game?"
    else:
        name = opponent.nickname or opponent.name
        word, question = mention, f"Which game do you want to play against {name}?"
    text = parts(question, " To choose the clock or your colour too, use ", Typed(CHALLENGE_COMMAND), ".")
    menu = tuple(
        Choice(each.name, f"{CHALLENGE_COMMAND} {each.id} {word}", detail=each.summary) for each in VARIANTS
    )
    return Message(text, privacy=Privacy.QUIET, menu=menu)


def render_call(message: Mapping[str, Any]) -> Call:
    forwarded = [snapshot["message"] for snapshot in message.get("message_snapshots", [])]
    text = "\n".join(each["content"] for each in (message, *forwarded)).strip()
    if not text:
        raise Refusal("That message has no text. Pick one with a FEN, a list of pieces or a grid.")
    return Call(DRAW_COMMAND, {"fen": text})
