"""Loading the compiled engine into this process. Call `load_engine` before importing `engine.player`.

`python -m engine.loading` compiles the engine, unless that has been done.
"""

import gc
import importlib
import os
from collections.abc import Callable

from engine.cache import compiling_notice, note_compiled


def load_engine(on_compiling: Callable[[], object] = lambda: None) -> None:
    """`on_compiling` is called once, and only if the cache lacks something."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start a busy thread for each core.
    gc.disable()  # Loading makes little garbage, and looking for it would take a third of the time.
    try:
        from numba.core import event

        class FirstCompilation(event.Listener):  # type: ignore[misc]
            pending = True

            def on_start(self, _: object) -> None:
                if self.pending:
                    self.pending = False
                    gc.enable()
                    on_compiling()

            def on_end(self, _: object) -> None:
                pass

        with event.install_listener("numba:compile", FirstCompilation()):
            importlib.import_module("engine.player")
    finally:
        gc.freeze()
        gc.enable()
    note_compiled()


if __name__ == "__main__":
    load_engine(lambda: print(compiling_notice(), flush=True))
