"""The bridge to Java: start the JVM on first use, and translate its errors."""

import ctypes
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import jpype

from pyaclmoa.bridge.runtime import PLUGIN_JAR, REMEDY, Java, find_java, jvm_options, moa_jar

_LEARNER_PACKAGES = {
    **dict.fromkeys(("ACLStream", "ALPaced", "ALBatchRandom", "MVC"), "active"),
    "RollingEnsemble": "meta",
}
_FORKED = (
    "Java cannot run in a forked child of a process that has used it: "
    'start workers with multiprocessing.get_context("spawn"), or use compare(n_jobs=...).'
)
_starting = threading.Lock()
_owner: int | None = None


def java_class(name: str) -> Any:
    """The Java class of that name. Starts the JVM if need be."""
    start()
    return jpype.JClass(name)


def moa_class(name: str) -> Any:
    """One of the plugin's learners, such as "ALPaced", for CapyMOA's `MOAClassifier`.

    >>> moa_class("ALPaced")().budgetOption.getValue()
    0.1
    """
    if name not in _LEARNER_PACKAGES:
        raise ValueError(f"The plugin has no {name!r}: use one of {', '.join(_LEARNER_PACKAGES)}.")
    return java_class(f"moa.classifiers.{_LEARNER_PACKAGES[name]}.{name}")


def start() -> None:
    """Make sure that a JVM with MOA and the plugin runs in this process."""
    global _owner
    if _owner is None:
        with _starting:
            if _owner is None:
                _join_running_jvm() if jpype.isJVMStarted() else _start_jvm()
                _owner = os.getpid()
    if _owner != os.getpid():
        raise OSError(_FORKED)


@contextmanager
def java_errors(context: str = "") -> Iterator[None]:
    """Turn a Java exception into a one-line OSError or ValueError that starts with `context`."""
    try:
        yield
    except jpype.JException as error:
        causes = [error]
        while cause := causes[-1].getCause():
            causes.append(cause)
        if isinstance(causes[-1], jpype.JClass("java.lang.OutOfMemoryError")):
            remedy = 'give it more, as in CAPYMOA_JVM_ARGS="-Xmx16g"'
            raise OSError(f"{context}Java ran out of memory: {remedy}.") from error
        if isinstance(causes[-1], jpype.JClass("java.io.NotSerializableException")):
            cause = f"MOA cannot copy a learner that holds {causes[-1].getMessage()}"
            raise ValueError(f"{context}{cause}: use it by itself, not inside another.") from error
        # The plugin words its refusals for users; MOA wraps its own in vaguer ones.
        refusal = jpype.JClass("java.lang.IllegalArgumentException")
        explained = isinstance(causes[-1], refusal) or len(causes) > 1
        message = (explained and causes[-1].getMessage()) or causes[-1].toString()
        unreadable = isinstance(causes[-1], jpype.JClass("java.io.IOException"))
        first_line = str(message).strip().splitlines()[0]
        raise (OSError if unreadable else ValueError)(context + first_line) from error


def _start_jvm() -> None:
    java = find_java()
    library, options = _library_of(java), jvm_options(java)
    jpype.addClassPath(PLUGIN_JAR)
    jpype.addClassPath(moa_jar())
    on_interrupt = signal.getsignal(signal.SIGINT)
    # -Xrs leaves Ctrl-C and kill to Python, whichever thread starts the JVM.
    jpype.startJVM(library, *options, "-Xrs", interrupt=False)
    if threading.current_thread() is not threading.main_thread():
        # At exit Java waits for the thread that started it, unless that becomes a daemon.
        jpype.JClass("java.lang.Thread").detach()
        jpype.JClass("java.lang.Thread").attachAsDaemon()
    elif on_interrupt is not None:
        signal.signal(signal.SIGINT, on_interrupt)


def _join_running_jvm() -> None:
    """Add our jars to a JVM that CapyMOA or the user started.

    MOA looks classes up through the system class loader, which only JVMTI can extend.
    """
    if _threads_were_left_behind():
        raise OSError(_FORKED)
    system = jpype.JClass("java.lang.System")
    java = Java(Path(str(system.getProperty("java.home"))), str(system.getProperty("java.version")))
    java.require_recent()
    machine, tools = ctypes.c_void_p(), ctypes.c_void_p()
    library = ctypes.CDLL(_library_of(java))
    library.JNI_GetCreatedJavaVMs(ctypes.byref(machine), 1, ctypes.byref(ctypes.c_int()))
    get_env, add_to_system_class_loader_search, jvmti_1_2 = 6, 150, 0x30010200
    _call(machine, get_env, ctypes.pointer(tools), ctypes.c_int(jvmti_1_2))
    for jar in (PLUGIN_JAR, moa_jar()):
        _call(tools, add_to_system_class_loader_search, ctypes.c_char_p(os.fsencode(jar)))


def _library_of(java: Java) -> str:
    """The library that JPype would load from that Java, which differs by operating system."""
    before, os.environ["JAVA_HOME"] = os.environ.get("JAVA_HOME"), str(java.home)
    try:
        with suppress(jpype.JVMNotFoundException):
            # JPype turns to any other Java if this one has no library.
            if Path(library := jpype.getDefaultJVMPath()).is_relative_to(java.home.resolve()):
                return str(library)
    finally:
        os.environ.pop("JAVA_HOME") if before is None else os.environ.update(JAVA_HOME=before)
    raise OSError(f"The Java in {java.home} has no JVM library: unset JAVA_HOME or {REMEDY}.")


def _threads_were_left_behind() -> bool:
    """Whether Java was started before a fork. Only Linux forks by default, and only it can tell."""
    names = []
    for thread in Path("/proc/self/task").glob("*/comm"):
        with suppress(OSError):  # The thread has just ended.
            names.append(thread.read_bytes())
    return bool(names) and not any(name.startswith((b"VM Thread", b"Finalizer")) for name in names)


def _call(interface: ctypes.c_void_p, slot: int, *arguments: Any) -> None:
    """Call the function in a slot of a JNI-style table, as numbered in jni.h and jvmti.h."""
    table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
    signature = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, *map(type, arguments))
    if code := signature(table[slot])(interface, *arguments):
        raise OSError(
            f"The running JVM refused the plugin (code {code}): "
            "call pyaclmoa before anything else starts Java."
        )
