"""Run the benchmarks, each in a process of its own: `python -m benchmarks [NAME ...]`."""

import subprocess
import sys

NAMES = ("perft", "search", "chat_move", "combination", "picture", "whole_move", "flood", "soak")


def main(names: list[str]) -> int:
    if unknown := [name for name in names if name not in NAMES]:
        print(f"There is no benchmark {unknown[0]}. Choose from: {', '.join(NAMES)}.", file=sys.stderr)
        return 2
    failed = False
    for name in names or NAMES:
        print(f"\n== {name}", flush=True)
        failed |= bool(subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
