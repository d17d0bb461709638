from bot.backoff import Backoff


def test_pauses_double_up_to_the_longest_however_many_failures_there_are():
    pauses = [Backoff(0.5, 10).pause(failures) for failures in (0, 1, 2, 4, 5, 10**6)]
    assert pauses == [0.5, 1, 2, 8, 10, 10]
