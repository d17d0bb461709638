"""Builds a turn from steps, in a draft that only its player sees."""

import re
import zlib
from dataclasses import replace

from bot.chat.messages import Choice, Code, Privacy, Text, Typed, lines
from bot.chat.refusals import FormattedRefusal
from bot.commands.common.show_board import draft_of, draw_game
from bot.dispatch import Context, Replies
from bot.dispatch.errors import refusal_reply
from bot.games import text as game_text
from bot.games.game_with_players import GameWithPlayers
from bot.tasks import off_loop
from club.game import Game
from club.training.deeds import is_mate
from rules import Draft, Move, Refusal, RulesError

ENDS_TURN = re.compile(r"(?:^|[\s,;]+)(?:done|end|end turn)[.!]?$", re.IGNORECASE)
_UNDO = ("undo", "back")


async def build(
    ctx: Context,
    reply: Replies,
    seated: GameWithPlayers,
    text: str,
    *,
    may_end: bool,
    mark: str | None = None,
) -> Move | None:
    """Apply the steps in `text` to the sender's draft. Return the turn if it is to be played; else show it.

    It is played if the text ends in “done”, or with `may_end` if nothing can be added. `mark` comes from a
    button, and identifies the draft that the button was made for.
    """
    game = seated.game
    stored = await draft_of(ctx, game)
    if mark not in (None, _mark(stored)):
        raise Refusal("Your draft has changed since that picture, so I did nothing.", f"step game={game.id}")
    steps, told_to_end = ENDS_TURN.subn("", text.partition(" · ")[0])
    draft = await off_loop(_edited, game, stored, steps)
    problem, spent, can_finish = await off_loop(lambda: (draft.problem, draft.spent, draft.can_finish()))
    if problem and (told_to_end or (may_end and not can_finish)):
        raise FormattedRefusal(
            await off_loop(_why_unfinished, game, draft),
            stored.coordinates
            and ("\nYour draft is still ", Code(stored.san), ". ", Typed("step undo"), " takes a step back."),
            secret=bool(stored.coordinates),
        )
    if problem is None and (told_to_end or (may_end and steps.lower() not in _UNDO)):
        turn = await off_loop(draft.finish)
        if told_to_end or spent or ctx.person.preferences.end_turns_at_once or await off_loop(is_mate, turn):
            return turn
    if draft.coordinates != stored.coordinates:
        async with ctx.transaction() as tx:
            await tx.tables.drafts.replace(game.id, game.stage, stored.coordinates, draft.coordinates)
            await tx.tables.questions.lapse(ctx.person.id, game.id)
    await _show_draft(ctx, reply, seated, draft, can_finish)
    return None


def _edited(game: Game, draft: Draft, steps: str) -> Draft:
    if steps.lower() in _UNDO:
        if not draft.coordinates:
            raise Refusal("Your draft has no step to undo.", "step STEP")
        return draft.undo()
    try:
        return draft.add(steps) if steps else draft
    except RulesError as refusal:
        # The whole turn typed out again, the drafted steps included, is the same turn.
        try:
            whole = game.position().draft().add(steps)
        except RulesError:
            raise refusal from None
        if not whole.coordinates.startswith(f"{draft.coordinates},"):
            raise
        return whole


def _why_unfinished(game: Game, draft: Draft) -> Text:
    """Why the draft is not a legal turn, with suggestions that would make it one."""
    try:
        if draft.can_finish():
            draft.finish()
        game.position().read(draft.coordinates)
    except RulesError as refusal:
        return refusal_reply(refusal).text
    return draft.problem


def _mark(draft: Draft) -> str:
    """A short checksum of the draft's steps."""
    return f"{zlib.crc32(draft.coordinates.encode()):x}"


async def _show_draft(
    ctx: Context, reply: Replies, seated: GameWithPlayers, draft: Draft, can_finish: bool
) -> None:
    game, left = seated.game, f"{draft.halves_left} of {draft.halves_total} halves left"
    choices: list[Choice] = []
    advice: Text = None
    so_far: Text = "Your draft is empty."
    if not can_finish:
        advice = f"No legal turn goes on from here. {draft.problem} Undo the step."
    elif not draft.spent:
        choices.append(game_text.button("Add a step", "menu", game, tone="main", typed="step STEP"))
    if draft.coordinates:
        choices.append(game_text.button("Undo", f"step undo draft={_mark(draft)}", game, typed="step undo"))
        if draft.problem is None:
            done = f"step done draft={_mark(draft)}"
            choices.append(game_text.button("End turn", done, game, tone="main", typed="step done"))
        so_far = "Your draft: ", Code(draft.san), f" ({draft.words})."
        advice = advice or draft.problem or "It is not played until you end the turn."

    lost = (*game.lost_pieces, *(piece for action in draft.actions for _, piece in action.removed))
    halves = draft.halves_left, draft.halves_total
    picture = await draw_game(
        ctx,
        seated,
        lambda scene: replace(scene, diagram=draft.diagram, actions=draft.actions, lost=lost, halves=halves),
        alt=f"{game.turn.label}’s draft: {draft.words or 'no step yet'}. {left}.",
    )
    text = lines((game_text.heading(game), " · ", so_far, f" {left}."), advice)
    reply.say(text, picture=picture, privacy=Privacy.SECRET, choices=tuple(choices), replaces=True)
