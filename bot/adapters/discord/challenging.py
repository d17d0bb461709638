"""Apps → Challenge on a person: a choice of game, each line of which is a `play` command."""

from __future__ import annotations

from bot.adapters.discord.client import Interaction
from bot.adapters.discord.people import named_in
from bot.adapters.discord.places import cannot_post
from bot.adapters.discord.slash import CHALLENGE_COMMAND, BadInteraction
from bot.chat.messages import COMPUTER_USER, Choice, Message, Privacy, Typed, parts
from rules import VARIANTS


async def choice_of_game(interaction: Interaction, user_id: str) -> Message:
    """Raises BadInteraction."""
    if why := await cannot_post(interaction):
        raise BadInteraction(why)
    mention = f"<@{user_id}>"
    opponent = (await named_in(interaction, [mention])).get(mention)
    if opponent is None:
        raise BadInteraction("Other bots cannot play. Challenge a person, or me to play the computer.")
    if opponent == COMPUTER_USER:
        word, question = "computer", "Which game do you want to play against the computer?"
    elif opponent.id == str(interaction.user.id):
        word, question = "solo", "That is you, so you would play both sides. Which game?"
    else:
        word, question = (
            mention,
            f"Which game do you want to play against {opponent.nickname or opponent.name}?",
        )
    return Message(
        parts(question, " To choose the clock or your colour too, use ", Typed(CHALLENGE_COMMAND), "."),
        privacy=Privacy.QUIET,
        menu=tuple(
            Choice(each.name, f"{CHALLENGE_COMMAND} {each.id} {word}", detail=each.summary)
            for each in VARIANTS
        ),
    )
