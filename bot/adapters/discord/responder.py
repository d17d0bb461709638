"""Answering one interaction: in time, and never in public what was meant for one reader.

Discord fixes whether an answer is private at the first response, before a slow command has been judged.
So every deferral is private, and a public reply then follows as a message of its own.
"""

from __future__ import annotations

import discord

from bot.adapters.discord.posts import Post

_QUICK_UPLOAD = 512 * 1024
"""More bytes than this might not reach Discord before the first response is due."""


class Answer:
    """Every method raises FAULTS."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        pressed_on = interaction.message
        self._pressed = pressed_on is not None
        self._on_private_message = pressed_on is not None and pressed_on.flags.ephemeral
        self._thinking = False
        """Whether "Oddboard is thinking…" is showing."""
        self._filled = False
        """Whether that notice has been filled with a word that is not a reply."""
        self._given = False

    async def defer(self) -> None:
        if not self._interaction.response.is_done():
            await self._interaction.response.defer(ephemeral=True, thinking=not self._pressed)
            self._thinking = not self._pressed

    async def give(self, post: Post, *, replaces: bool = False) -> None:
        """With `replaces`, a first post takes the place of the private message pressed."""
        if sum(len(file.data) for file in post.files) > _QUICK_UPLOAD:
            await self.defer()
        if not self._given and replaces and post.private and self._on_private_message:
            await self._edit(post)
        else:
            await self._add(post)
        self._given = True

    async def close(self) -> None:
        """Leave no notice behind, and no private menu whose result is announced elsewhere."""
        await self.defer()
        if self._thinking or self._filled or (self._on_private_message and not self._given):
            await self._interaction.delete_original_response()

    async def _edit(self, post: Post) -> None:
        if self._interaction.response.is_done():
            await self._interaction.edit_original_response(**post.for_editing())
        else:
            await self._interaction.response.edit_message(**post.for_editing())
        self._thinking = False

    async def _add(self, post: Post) -> None:
        if not self._interaction.response.is_done():
            await self._interaction.response.send_message(**post.for_sending(), ephemeral=post.private)
        elif not self._thinking:
            await self._interaction.followup.send(**post.for_sending(), ephemeral=post.private)
        elif post.private:
            await self._edit(post)
        else:
            # The first follow-up would fill the private notice, so something else must fill it first.
            await self._edit(Post("Ready.", private=True))
            self._filled = True
            await self._add(post)
