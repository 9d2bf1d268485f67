"""Leak-safe, four-layer stacking for duplicate questions and other text pairs."""

from lazy_loader import attach_stub

# The public names are listed in __init__.pyi. Each loads on first use, so that help and the workers start quickly.
__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
