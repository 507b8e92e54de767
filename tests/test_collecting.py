import gc
import weakref

from pyaclmoa.bridge.collecting import THOROUGH_EVERY, cheap_collections


class Loop:
    def __init__(self):
        self.me = self


def old_garbage(tick):
    """A cycle that was set aside before it became garbage."""
    loop = Loop()
    for _ in range(2):  # The first collection may be the thorough one's turn.
        if any(each is loop for each in gc.get_objects()):
            gc.collect()
            tick()
    assert not any(each is loop for each in gc.get_objects())
    return weakref.ref(loop)


def test_garbage_that_was_set_aside_is_freed_within_a_long_run():
    with cheap_collections() as tick:
        garbage = old_garbage(tick)
        for _ in range(THOROUGH_EVERY + 1):
            gc.collect()
            tick()
        assert garbage() is None


def test_nothing_stays_aside_after_the_run():
    with cheap_collections() as tick:
        garbage = old_garbage(tick)
    gc.collect()
    assert garbage() is None
