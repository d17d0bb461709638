"""A worker process: it reads jobs from its input and writes answers to its output, as lines of JSON."""

import json
import os
import sys
import threading
from queue import SimpleQueue
from typing import Any

from engine.draws import accepts_draw
from engine.player import choose
from rules import Color, RulesError, find_variant

NICENESS = 5
"""Workers run at a lower priority, so that the bot stays responsive on few cores."""


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    jobs: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    while True:
        job = json.loads(jobs.get())
        try:
            reply = {"answer": _answer(*job)}
        except RulesError as refusal:
            reply = {"refusal": refusal.reason}
        print(json.dumps(reply), flush=True)


def _listen(jobs: SimpleQueue[str]) -> None:
    """Queue the jobs. When the bot ends, even by SIGKILL, the input closes and the worker exits at once."""
    for line in sys.stdin:
        jobs.put(line)
    os._exit(0)


def _answer(task: str, variant_id: str, fen: str, arguments: dict[str, Any]) -> object:
    position = find_variant(variant_id).position(fen)
    if task == "draw":
        return accepts_draw(position, Color(arguments.pop("color")), **arguments)
    return choose(position, **arguments)


if __name__ == "__main__":
    main()
