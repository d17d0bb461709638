"""Moves, positions and questions in the forms in which people bring them to the chat."""

import pytest

from rules import VARIANTS
from rules.guide import guide


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)
async def test_advice_has_one_bullet_for_each_point(chat, variant):
    _, *bullets = (await chat.ok(f"alice: /rules {variant.id} advice")).text.splitlines()
    assert len(bullets) == len(guide(variant).advice) > 1
    assert all(bullet.startswith("• ") and bullet.endswith(".") for bullet in bullets)
