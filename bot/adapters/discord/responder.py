"""Responds to one interaction: defers it, sends or edits messages, and keeps private replies private.

The first response fixes whether the answer is ephemeral, and a slow command is deferred before that is known.
So every deferral is ephemeral, and a public reply then follows as a separate message.
"""

import discord

from bot.adapters.discord.payloads import MessagePayload

_QUICK_UPLOAD = 512 * 1024
"""More bytes than this might not reach Discord before the first response is due."""


class InteractionResponder:
    """Every method raises REQUEST_ERRORS."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        pressed_on = interaction.message
        self._pressed = pressed_on is not None
        self._on_private_message = pressed_on is not None and pressed_on.flags.ephemeral
        self._thinking = False
        """Whether "Oddboard is thinking…" is showing."""
        self._has_placeholder = False
        """Whether that notice was replaced by a placeholder, which `close` must delete."""
        self._sent = False

    async def defer(self) -> None:
        if not self._interaction.response.is_done():
            await self._interaction.response.defer(ephemeral=True, thinking=not self._pressed)
            self._thinking = not self._pressed

    async def send(self, payload: MessagePayload, *, replaces: bool = False) -> None:
        """With `replaces`, a first private payload replaces the private message whose button was pressed."""
        if sum(len(file.data) for file in payload.files) > _QUICK_UPLOAD:
            await self.defer()
        if not self._sent and replaces and payload.private and self._on_private_message:
            await self._edit(payload)
        else:
            await self._add(payload)
        self._sent = True

    async def close(self) -> None:
        """Delete a leftover notice or placeholder, or a private menu whose press got no reply."""
        await self.defer()
        if self._thinking or self._has_placeholder or (self._on_private_message and not self._sent):
            await self._interaction.delete_original_response()

    async def _edit(self, payload: MessagePayload) -> None:
        if self._interaction.response.is_done():
            await self._interaction.edit_original_response(**payload.for_editing())
        else:
            await self._interaction.response.edit_message(**payload.for_editing())
        self._thinking = False

    async def _add(self, payload: MessagePayload) -> None:
        if not self._interaction.response.is_done():
            await self._interaction.response.send_message(**payload.for_sending(), ephemeral=payload.private)
        elif not self._thinking:
            await self._interaction.followup.send(**payload.for_sending(), ephemeral=payload.private)
        elif payload.private:
            await self._edit(payload)
        else:
            # Discord would put the first follow-up in the private notice, so a placeholder goes there first.
            await self._edit(MessagePayload("Ready.", private=True))
            self._has_placeholder = True
            await self._add(payload)
