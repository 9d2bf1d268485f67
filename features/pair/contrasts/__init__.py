"""Keeps near copies apart when the little that differs changes their meaning. See docs/contrasts.md."""

from .comparing import contrasts
from .kinds import Contrast
from .tolerance import capped, guarded, tolerated_kinds

__all__ = ["Contrast", "capped", "contrasts", "guarded", "tolerated_kinds"]
