"""Shorter waits for a test: `@pytest.mark.timings(write_retry=0.01, matrix={"key_wait": 0})`."""

from dataclasses import replace

from bot.timings import Timings


def with_changes(value, changes):
    """A dictionary among the changes applies to the nested value of that name."""
    nested = {
        name: with_changes(getattr(value, name), new) for name, new in changes.items() if type(new) is dict
    }
    return replace(value, **changes | nested)


def timings_for(request, **defaults):
    """The bot's timings, changed by `defaults`, then by the marks of the test's module, then by its own."""
    timings = with_changes(Timings(), defaults)
    for mark in reversed(list(request.node.iter_markers("timings"))):
        timings = with_changes(timings, mark.kwargs)
    return timings
