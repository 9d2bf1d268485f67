"""The ways in which two near copies can differ in meaning."""

from enum import IntFlag, auto


class Contrast(IntFlag):
    """Bits, because one pair can differ in several ways."""

    NEGATION = auto()
    OPPOSITE = auto()
    NUMBER = auto()
    SYMBOL = auto()
    NAME = auto()
    TERM = auto()
    DIRECTION = auto()
    REWORDED = auto()
    """Comes with another kind, when the texts differ in more than the contrast. That makes it less certain."""

    @property
    def names(self) -> list[str]:
        return [name.lower() for name, kind in Contrast.__members__.items() if kind in self]
