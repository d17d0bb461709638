"""Challenges: who may make or accept one, and what happens when one is made, accepted or closed."""

from bot.chat.limits import MAX_CHALLENGES, MAX_COMPUTER_GAMES, MAX_GAMES
from bot.chat.messages import Bold, Choice, Code, Message, Moment, Text, Typed, YesNo, lines, parts
from bot.chat.refusals import FormattedRefusal
from bot.delivery.announcement import Announcement
from bot.games import lifecycle
from bot.games.clocks import Clocks
from bot.games.game_with_players import GameWithPlayers, name_of, reachable, user_of
from bot.games.text import terms_words
from bot.runtime.transaction import Store, Transaction
from club.challenge import Challenge, Terms, seats
from club.people import Person
from club.training.lessons import course
from rules import Refusal
from storage.database import Tables

LAPSE_TIMER = "challenge"


def title(challenge: Challenge) -> Text:
    return Bold(challenge.terms.variant.name), " ", Code(challenge.code)


async def require_not_barred(tables: Tables, person: Person, community: int) -> None:
    if await tables.communities.bars(community, person):
        raise Refusal("An admin has barred you from new games here. Ask them to lift it.")


async def require_may_play(tables: Tables, person: Person, opponent: Person | None, community: int) -> None:
    """Refuse a game that a bar or a block forbids."""
    await require_not_barred(tables, person, community)
    if opponent is None:
        return
    if await tables.people.blocks(person.id, opponent.id):
        raise FormattedRefusal(
            "You have blocked ", name_of(opponent), ". To play them: ", Typed("unblock @name")
        )
    if await tables.people.blocks(opponent.id, person.id) or await tables.communities.bars(
        community, opponent
    ):
        raise FormattedRefusal(name_of(opponent), " cannot take a game with you here. Choose someone else.")


async def require_within_limits(tables: Tables, person: int, terms: Terms, *, challenging: bool) -> None:
    going = await tables.games.going(person)
    if len(going) >= MAX_GAMES:
        raise Refusal(f"You have {MAX_GAMES} games going, which is the limit. Finish one first.", "games")
    if terms.level and sum(game.against_computer for game in going) >= MAX_COMPUTER_GAMES:
        reason = f"You have {MAX_COMPUTER_GAMES} games against the computer, which is the limit."
        raise Refusal(f"{reason} Finish one first.", "games")
    if not challenging:
        return
    made = [each for each in await tables.challenges.of(person) if each.challenger == person]
    if len(made) >= MAX_CHALLENGES:
        raise Refusal(
            f"You have {MAX_CHALLENGES} challenges open, which is the limit. Withdraw one first.", "cancel"
        )


async def make(tx: Transaction, challenge: Challenge, challenger: Person, opponent: Person | None) -> None:
    await tx.tables.challenges.add(challenge)
    await tx.set_timer(LAPSE_TIMER, challenge.code, challenge.platform, challenge.lapses_at)
    await _announce(tx, challenge, _invitation(challenge, challenger, opponent))


async def accept(
    store: Store, clocks: Clocks, challenge: Challenge, person: Person, sent_at: float, *, limited: bool
) -> GameWithPlayers:
    """Start the challenge's game. `limited` is whether the limits on a person's games apply."""
    challenge.check_acceptor(person.id)
    if min(store.now(), sent_at) >= challenge.lapses_at:
        raise Refusal("That challenge has lapsed. Make a new one.", "play")
    challenger = await store.read.people.get(challenge.challenger, challenge.community)
    await require_may_play(store.read, person, challenger, challenge.community)
    if limited:
        await require_within_limits(store.read, person.id, challenge.terms, challenging=False)
    players = seats(challenger.id, person.id, challenge.color, store.rng)
    game = await lifecycle.prepare(
        store, challenge.terms, players, challenge.platform, challenge.community, challenge.code
    )
    async with store.transaction() as tx:
        await _remove(tx, challenge)
        return await lifecycle.start(clocks, tx, game, challenge.place, actor=person.id)


async def close(tx: Transaction, challenge: Challenge, *news: Text, to: Person | None = None) -> None:
    """Remove a challenge and say why."""
    await _remove(tx, challenge)
    notify = (user_of(to),) if to and reachable(to) else ()
    await _announce(tx, challenge, Message(parts(title(challenge), " · ", news), notify=notify))


async def lapse(store: Store, code: str) -> None:
    if challenge := await store.read.challenges.get(code):
        challenger = await store.read.people.get(challenge.challenger, challenge.community)
        async with store.transaction() as tx:
            await close(tx, challenge, name_of(challenger), "’s challenge has lapsed unanswered.")


def _invitation(challenge: Challenge, challenger: Person, opponent: Person | None) -> Message:
    code, terms = challenge.code, challenge.terms
    colors = (name_of(challenger), f" takes {challenge.color.label}") if challenge.color else "colours by lot"
    who = name_of(challenger), " challenges ", name_of(opponent) if opponent else "anyone"
    text = lines(
        (title(challenge), " · ", who, " to a rematch." if challenge.rematch_of else "."),
        terms.variant.summary,
        ("Terms: ", colors, f"; {terms_words(terms)}."),
        terms.fen and Code(terms.fen),
        ("It lapses on ", Moment(challenge.lapses_at), "."),
    )
    choices = (
        Choice("Accept", f"accept {code}", tone="main", answer=YesNo(True, challenge.opponent)),
        Choice("Decline", f"decline {code}", answer=YesNo(False, opponent.id))
        if opponent
        else Choice("Withdraw", f"cancel {code}", typed=""),
        Choice("How to play", f"rules {terms.variant_id}"),
        *([Choice("Learn it in ten minutes", f"learn {terms.variant_id}")] if course(terms.variant) else []),
    )
    return Message(
        text, notify=(user_of(opponent),) if opponent else (), choices=choices, extra={"challenge": code}
    )


async def _remove(tx: Transaction, challenge: Challenge) -> None:
    await tx.tables.challenges.remove(challenge.code)
    await tx.tables.timers.clear(LAPSE_TIMER, challenge.code)


async def _announce(tx: Transaction, challenge: Challenge, message: Message) -> None:
    await tx.announce(
        Announcement(message), platform=challenge.platform, stream=challenge.code, place=challenge.place
    )
