import gc
import weakref

from pyaclmoa.bridge.collecting import THOROUGH_EVERY, cheap_collections


class Loop:
    def __init__(self):
        self.me = self


def old_garbage():
    """A cycle that was set aside before it became garbage."""
    loop = Loop()
    gc.collect()
    if any(each is loop for each in gc.get_objects()):  # That one was the thorough one.
        gc.collect()
    assert not any(each is loop for each in gc.get_objects())
    return weakref.ref(loop)


def test_garbage_that_was_set_aside_is_freed_within_a_long_run():
    with cheap_collections(), cheap_collections():
        garbage = old_garbage()
        for _ in range(THOROUGH_EVERY + 1):
            gc.collect()
        assert garbage() is None


def test_the_collector_is_left_as_it_was_found():
    hooks = list(gc.callbacks)
    with cheap_collections():
        garbage = old_garbage()
    gc.collect()
    assert garbage() is None
    assert gc.callbacks == hooks
