"""A worker process: it reads jobs from its input and writes answers to its output, as lines of JSON.

Its first line is `"ready"`, or `"compiling"` and then that. The line `"halt"` cuts the job under way short.
"""

import json
import os
import sys
import threading
from queue import SimpleQueue
from typing import Any

from engine.loading import load_engine
from rules import Color, RulesError, find_variant

NICENESS = 5
"""Workers run at a lower priority, so that the bot stays responsive on few cores."""
COMPILING, READY, HALT = "compiling", "ready", "halt"


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    jobs: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    load_engine(lambda: _say(COMPILING))
    _say(READY)
    while True:
        try:
            _say({"answer": _answer(*jobs.get())})
        except RulesError as refusal:
            _say({"refusal": refusal.reason})


def _say(value: object) -> None:
    print(json.dumps(value), flush=True)


def _listen(jobs: SimpleQueue[Any]) -> None:
    """Queue the jobs. When the bot ends, even by SIGKILL, the input closes and the worker exits at once."""
    for line in sys.stdin:
        from engine.player import halt, resume

        if (job := json.loads(line)) == HALT:
            halt()
        else:
            resume()
            jobs.put(job)
    os._exit(0)


def _answer(task: str, variant_id: str, fen: str, seen: list[str], arguments: dict[str, Any]) -> object:
    from engine.analysis import analyse
    from engine.draws import accepts_draw
    from engine.player import choose

    position, *earlier = map(find_variant(variant_id).position, (fen, *seen))
    if task == "draw":
        return accepts_draw(position, Color(arguments.pop("color")), seen=earlier, **arguments)
    if task == "analysis":
        return analyse(position, **arguments)
    return choose(position, seen=earlier, **arguments)


if __name__ == "__main__":
    main()
