"""Challenges: who may make or accept one, and what happens when one is made, accepted or closed."""

from collections.abc import Collection

from msgspec.structs import replace

from bot.chat.limits import MAX_CHALLENGES, MAX_COMPUTER_GAMES, MAX_GAMES
from bot.chat.messages import Choice, Code, Message, Moment, Text, Typed, YesNo, lines, parts
from bot.chat.refusals import FormattedRefusal
from bot.delivery.announcement import Announcement
from bot.games import lifecycle, open_challenges
from bot.games.clocks import Clocks
from bot.games.game_with_players import GameWithPlayers, name_of, reachable, user_of
from bot.games.open_challenges import Seeker
from bot.games.text import challenge_title, terms_words
from bot.runtime.transaction import Store, Transaction
from club.challenge import Challenge, Terms, by_color
from club.people import Person, Seat
from club.training.lessons import course
from rules import Refusal
from storage.database import Tables

LAPSE_TIMER = "challenge"


async def require_not_barred(tables: Tables, person: Person, communities: Collection[int]) -> None:
    """The first of `communities` is where the person is."""
    if await tables.communities.bars(communities, person):
        here = await tables.communities.bars(list(communities)[:1], person)
        where = "here" if here else "in the other community"
        raise Refusal(f"An admin has barred you from new games {where}. Ask them to lift it.")


async def require_may_play(
    tables: Tables, person: Person, opponent: Person | None, communities: Collection[int]
) -> None:
    """Refuse a game that a block forbids, or a bar in any of its communities."""
    await require_not_barred(tables, person, communities)
    if opponent is None:
        return
    if await tables.people.blocks(person.id, opponent.id):
        raise FormattedRefusal(
            "You have blocked ", name_of(opponent), ". To play them: ", Typed("unblock @name")
        )
    if await tables.people.blocks(opponent.id, person.id) or await tables.communities.bars(
        communities, opponent
    ):
        raise FormattedRefusal(name_of(opponent), " cannot take a game with you here. Choose someone else.")


async def require_joined(tables: Tables, one: Seat, other: Seat, *, anywhere: bool) -> None:
    """Refuse a game between communities that share no club, or for the lobby, unless both are open to it."""
    first, second = [await tables.communities.get(seat.community) for seat in (one, other)]
    if anywhere and not (first.rules.lobby and second.rules.lobby):
        raise Refusal("That game is for the lobby, which an admin has since closed. Make a new one.", "play")
    if not (anywhere or second.id in first.fellows):
        raise Refusal("Your two communities no longer share a club, so you cannot play each other.", "play")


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
    """Store a challenge, and post it wherever it can be accepted, but for the lobby."""
    tables = tx.tables
    await tables.challenges.add(challenge)
    await tx.set_timer(LAPSE_TIMER, challenge.code, challenge.seat.platform, challenge.lapses_at)
    message = _invitation(challenge, challenger, opponent)
    if opponent:
        return await _announce(tx, challenge, message, opponent)
    waiting = await open_challenges.matching(tables, challenge, challenger)
    await _announce(tx, challenge, _pointing_to(message, waiting) if waiting else message, None)
    for member in await open_challenges.club_audience(tables, challenge, challenger):
        others = replace(message, choices=tuple(c for c in message.choices if c.label != "Withdraw"))
        await tx.announce(
            Announcement(others), platform=member.platform, stream=challenge.code, place=member.place
        )
    await open_challenges.notify(tx, challenge, challenger)


async def accept(
    store: Store,
    clocks: Clocks,
    challenge: Challenge,
    person: Person,
    seat: Seat,
    sent_at: float,
    *,
    limited: bool,
) -> GameWithPlayers:
    """Start the challenge's game. `limited` is whether the limits on a person's games apply."""
    challenge.check_acceptor(person.id)
    if min(store.now(), sent_at) >= challenge.lapses_at:
        raise Refusal("That challenge has lapsed. Make a new one.", "play")
    challenger = await store.read.people.get(challenge.seat.account, challenge.community)
    await require_joined(store.read, challenge.seat, seat, anywhere=challenge.anywhere)
    await require_may_play(store.read, person, challenger, (seat.community, challenge.community))
    if limited:
        await require_within_limits(store.read, person.id, challenge.terms, challenging=False)
    players = by_color(challenger.id, person.id, challenge.color, store.rng)
    game = await lifecycle.prepare(
        store, challenge.terms, players, challenge.community, challenge.code, anywhere=challenge.anywhere
    )
    seats = {challenger.id: challenge.seat, person.id: seat}
    async with store.transaction() as tx:
        await _remove(tx, challenge)
        return await lifecycle.start(clocks, tx, game, challenge.seat.place, seats, actor=person.id)


async def close(tx: Transaction, challenge: Challenge, *news: Text, to: Person | None = None) -> None:
    """Remove a challenge and say why."""
    await _remove(tx, challenge)
    await _announce(tx, challenge, Message(parts(challenge_title(challenge), " · ", news)), to)


async def lapse(store: Store, code: str) -> None:
    if challenge := await store.read.challenges.get(code):
        challenger = await store.read.people.get(challenge.seat.account, challenge.community)
        async with store.transaction() as tx:
            await close(tx, challenge, name_of(challenger), "’s challenge has lapsed unanswered.")


def _pointing_to(message: Message, waiting: Seeker) -> Message:
    code, name = waiting.challenge.code, waiting.person.name
    news = f"{name} is already waiting for this game: {terms_words(waiting.challenge.terms)}."
    choice = Choice(f"Play {name} now", f"accept {code}", tone="main")
    return replace(message, text=lines(message.text, news), choices=(*message.choices, choice))


def _invitation(challenge: Challenge, challenger: Person, opponent: Person | None) -> Message:
    code, terms = challenge.code, challenge.terms
    colors = (name_of(challenger), f" takes {challenge.color.label}") if challenge.color else "colours by lot"
    anyone = "anyone, here or in the lobby" if challenge.anywhere else "anyone"
    who = name_of(challenger), " challenges ", name_of(opponent) if opponent else anyone
    text = lines(
        (challenge_title(challenge), " · ", who, " to a rematch." if challenge.rematch_of else "."),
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
    return Message(text, choices=choices, extra={"challenge": code})


async def _remove(tx: Transaction, challenge: Challenge) -> None:
    await tx.tables.challenges.remove(challenge)
    await tx.tables.timers.clear(LAPSE_TIMER, challenge.code)


async def _announce(tx: Transaction, challenge: Challenge, message: Message, to: Person | None) -> None:
    """Post at both seats, and notify `to` at theirs."""
    theirs = challenge.invited if to and to.id == challenge.opponent else challenge.seat
    for seat in {each.place: each for each in challenge.seats}.values():
        here = to and reachable(to) and theirs and theirs.place == seat.place
        copy = replace(message, notify=(user_of(to),) if to and here else ())
        await tx.announce(Announcement(copy), platform=seat.platform, stream=challenge.code, place=seat.place)
