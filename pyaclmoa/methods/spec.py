"""What the specs of strategies and learners have in common."""

from dataclasses import asdict, dataclass, fields
from typing import Any, ClassVar

from pyaclmoa.bridge.jvm import java_class


@dataclass(frozen=True)
class Spec:
    """A method with its options, which are the dataclass's fields."""

    family: ClassVar[str]

    @property
    def name(self) -> str:
        """The family's name, with the options that are not its defaults."""
        changed = [
            f"{option.name}={getattr(self, option.name)}"
            for option in fields(self)
            if getattr(self, option.name) != option.default
        ]
        return f"{self.family}({', '.join(changed)})" if changed else self.family

    @property
    def stored(self) -> Any:
        """The spec as JSON: a name, or the name of its class and its options."""
        options = asdict(self)
        return {**options, "type": type(self).__name__} if options else self.name


def from_stored(stored: Any, *kinds: type[Spec]) -> Any:
    """The name or the object that `Spec.stored` gave. Only these kinds are ever made."""
    if isinstance(stored, str):
        return stored
    options = dict(stored)
    return {kind.__name__: kind for kind in kinds}[options.pop("type")](**options)


def short_name(name: object) -> str:
    return str(name).strip().lower().replace("_", "-")


def moa_object(command: str, kind: str) -> Any:
    return java_class("moa.options.ClassOption").cliStringToObject(command, java_class(kind), None)
