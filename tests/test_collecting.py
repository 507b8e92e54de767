import gc
import weakref

from support import output, python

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


def test_javas_heap_stays_small_though_old_garbage_keeps_coming():
    code = """
import jpype, pyaclmoa as acl
learner = acl.ActiveLearner()
learner.learn([{"x": 0}, {"x": 1}], ["a", "b"])
learner.predict({"x": 0})
kept = jpype.JClass("java.util.ArrayDeque")()
for _ in range(300):  # Each array lives long enough to grow old.
    kept.add(jpype.JByte[5_000_000])
    if kept.size() > 10:
        kept.removeFirst()
    learner.predict({"x": 0})
print(jpype.JClass("java.lang.Runtime").getRuntime().totalMemory())
"""
    assert int(output(python(code))) < 700_000_000
