"""The worst cases of Combination Chess: telling mate, offering steps in check, and listing every turn.

The peer for mate is the plain way to tell it, by trying every turn.
An ordinary turn is measured in `benchmarks.chat_move`.
"""

import time
from collections.abc import Callable, Mapping
from functools import partial

from rules import Ending, Illegal, Position, find_variant

GAME = find_variant("combination")
ROUNDS = 3
TARGET_SECONDS = 1
HOME = "14/14/14/14/14/PPPPPPPPPPPPPP"
MATES = {
    "at home": f"ebansdckdsnabe/pppppp2pppppp/8E2B2/14/5N1CND4/6B7/7D6/{HOME}/E1A1S2K1S1A2 b",
    "at home, again": f"ebansdckdsnabe/pppp1pppp1pppp/9B1E2/10B3/3E2NN6/4D4C4/5D8/{HOME}/2A1S2K1S1A2 b",
    # These two came of shuffling all 56 pieces so as to make the search try as many plans as possible.
    "in the open": (
        "14/5Kb1A3sp/Sp2E2dsp3S/3n4BP1p2/C6a6/P3p1N5p1/A3E7p1/7Pe1p1D1/P5p3p2k/3Pe2P2Bpp1/4Np3PPPP1/"
        "4b2n1PPPcP/4p2a3D1d/14 b"
    ),
    "in the open, again": (
        "14/1p1a1PA2Pp1PP/3P2AP2SD1P/2B5P3s1/1p4a5s1/4P4e2Ep/P4n2p1e2p/8D4P/6PKS2k1p/3P3p2b2n/7Bdpp1C1/"
        "8ppppEc/5N2PN1bd1/14 b"
    ),
}
BESET = (
    "2dNd3dN4/N1N4d2d3/1Nd3Nd1N4/N1N1NNd2dN2d/7N1NN3/d8NNd1N/d7N1Nd2/d5K3d3/12d1/14/N1d6d4/1N6N4k/"
    "2N3d2dd3/dNN2ddd1d1N2 w"
)
"""The slowest mate found by shuffling 27 Knights and 27 Dukes. It has far too many turns to try."""
NARROW_ESCAPE = (
    "14/2AS1pDp1nb2E/2pn1p2es4/2P1D3kB2Pp/6P3p3/2PN1p3Pde2/P4pP3cbP1/7a1s1a2/1N1p2dS2P2C/1Pp8K2/"
    "p5Pp1p1A1P/1p12/1B1P4E1P3/14 b"
)
MIDDLE_GAME = (
    "e1a1s1dk1s1a1e/pp2ppp1pp1ppp/2pp3p2p3/4n3c5/1b7n1b2/6d7/14/14/3D10/1B7N1B2/4N2C6/2PP3P2P3/"
    "PP2PPP1PP1PPP/E1A1S2KDS1A1E w"
)
TOO_OPEN = "13k/14/14/14/3N2N2N4/14/7D2E3/3N2N2N4/5D8/4C3E5/3N2N2N4/14/14/K13 w"


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def best_of(works: Mapping[str, Callable[[], object]]) -> dict[str, float]:
    """The least CPU time of each function over several rounds, in which they run in turn."""
    runs = [{name: seconds(work) for name, work in works.items()} for _ in range(ROUNDS)]
    return {name: min(run[name] for run in runs) for name in works}


def tell_mate(fen: str) -> None:
    outcome = GAME.position(fen).outcome()
    if outcome is None or outcome.ending is not Ending.CHECKMATE:
        raise AssertionError(f"{fen} is not mate")


def try_every_turn(fen: str) -> None:
    if GAME.position(fen).perft(1):
        raise AssertionError(f"{fen} has a legal turn")


def refuse(position: Position) -> None:
    try:
        position.legal_moves()
    except Illegal:
        return
    raise AssertionError(f"{position.fen} was listed")


def report_mates() -> None:
    for name, fen in MATES.items():
        times = best_of({"search": partial(tell_mate, fen), "peer": partial(try_every_turn, fen)})
        ratio = times["peer"] / times["search"]
        taken = f"{times['search'] * 1e3:.1f} ms (target under {TARGET_SECONDS} s)"
        print(f"Mate {name}: {taken}, {ratio:.0f}× as fast as trying every turn")
    beset = best_of({"search": partial(tell_mate, BESET)})["search"]
    print(f"Mate among 54 Knights and Dukes: {beset * 1e3:.1f} ms (target under {TARGET_SECONDS} s)")
    draft = GAME.position(NARROW_ESCAPE).draft()
    print(f"The {len(draft.steps())} steps that can answer a hard check: {seconds(draft.steps) * 1e3:.0f} ms")


def report_listing() -> None:
    start = time.process_time()
    moves = GAME.position(MIDDLE_GAME).legal_moves()
    print(f"Listing the {len(moves):,} outcomes of a middle game: {time.process_time() - start:.1f} s")
    print(f"Refusing to list more than 200,000: {seconds(partial(refuse, GAME.position(TOO_OPEN))):.1f} s")


def main() -> None:
    report_mates()
    report_listing()


if __name__ == "__main__":
    main()
