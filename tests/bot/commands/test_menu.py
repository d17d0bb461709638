"""Moving without typing: the Move button's lists, and completions."""

from dataclasses import replace

import pytest

from bot.chat.command_spec import Call
from rules import find_variant

POSITIONS = {
    "super": "4k5/P9/10/10/3p6/10/3C(N)1A4/10/10/4K5 w",
    "scacchocast": "4k3/8/8/8/8/8/8/R2QKBN1 w Q",
    "europan": "k13/14/14/14/14/14/14/5p8/14/7H6/14/14/14/3C3K6 w",
}


async def offered(site, message):
    """The lines at which all ways through the lists end."""
    assert 0 < len(message.menu) <= 25
    ends = [each.line for each in message.menu if not each.line.startswith("menu")]
    page = int(message.text[-1].partition("(list ")[2][:1] or 1)
    onward = [each for each in message.menu if each.line.startswith("menu")]
    for choice in [*onward, *(each for each in message.choices if each.label == f"List {page + 1}")]:
        said = await site.ok("alice", choice.line, stage=choice.stage, pressed=True)
        ends += await offered(site, said.replies[0])
    return ends


@pytest.mark.parametrize(("variant", "fen"), POSITIONS.items())
async def test_the_lists_lead_to_every_legal_move_once(site, variant, fen):
    await site.start_game(f'{variant} fen="{fen}"')
    (pieces,) = (await site.press("alice", site.posts[-1].message, "Move")).replies
    legal = find_variant(variant).position(fen).legal_moves()
    ends = await offered(site, pieces)
    assert sorted(line.split()[1] for line in ends) == sorted(move.coordinates for move in legal)


async def test_in_combination_chess_the_lists_add_a_step(site):
    await site.start_game("combination")
    message = site.posts[-1].message
    for label in ("Move", "Pawn on e2", "e3"):
        (message,) = (said := await site.press("alice", message, label)).replies
    assert "Your draft: e3" in said.text


async def test_the_move_button_is_for_the_player_to_move_in_that_position(site):
    await site.start_game()
    board = site.posts[-1].message
    for name in ("bob", "carol"):
        assert not (await site.press(name, board, "Move")).ok
    await site.ok("alice", "move e4")
    await site.ok("bob", "move e5")
    assert "moved on" in (await site.press("alice", board, "Move")).text


async def completions(venue, name, command, option, typed):
    request = replace(venue.one.request(name, ""), call=Call(command, {option: typed}))
    return [each.value for each in await venue.bot.suggest(request, option)]


async def test_moves_are_completed_by_their_start_or_the_pieces_name(venue, site):
    await site.start_game("super")
    assert await completions(venue, "alice", "move", "move", "Nc") == ["Nc3"]
    assert sorted(await completions(venue, "alice", "move", "move", "archer")) == ["Af3", "Ah3"]
    assert len(await completions(venue, "alice", "move", "move", "")) == len(
        find_variant("super").position().legal_moves()
    )
    assert await completions(venue, "bob", "move", "move", "") == []


async def test_a_turn_is_completed_step_by_step(venue, site):
    await site.start_game("combination")
    assert "e3,e4" in await completions(venue, "alice", "move", "move", "e3,e")
    await site.ok("alice", "step e3")
    assert (await completions(venue, "alice", "step", "step", ""))[:2] == ["done", "undo"]


async def test_games_challenges_clocks_and_choices_are_completed(venue, site):
    game = await site.start_game("armies")
    code = (await site.ok("carol", "play chess @bob")).posts[0].message.extra["challenge"]
    assert await completions(venue, "bob", "board", "game", "ali") == [game]
    assert await completions(venue, "bob", "accept", "code", "") == [code]
    assert await completions(venue, "bob", "setup", "choice", "") == ["me", "them"]
    assert await completions(venue, "bob", "play", "time", "5/") == ["5/15d"]
    assert await completions(venue, "bob", "play", "variant", "cwda") == ["armies"]
