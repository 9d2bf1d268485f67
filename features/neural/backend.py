"""Keras on TensorFlow. Import both from here: Keras chooses its back end once in a process, as it is imported."""

import os
import sys
import warnings

from ...errors import InputError
from .environment import environment

_REMEDY = "Use qastack in a process of its own, as its commands are, or choose --config fast, which has no networks."

if "keras" not in sys.modules and (asked := os.environ.get("KERAS_BACKEND", "")) not in ("", "tensorflow"):
    warnings.warn(f"qastack's networks put Keras on TensorFlow in this process, not on {asked}.", stacklevel=1)

with environment(KERAS_BACKEND="tensorflow", TF_CPP_MIN_LOG_LEVEL=os.environ.get("TF_CPP_MIN_LOG_LEVEL", "2")):
    import keras

    if (chosen := keras.backend.backend()) != "tensorflow":
        raise InputError(
            f"qastack's networks need Keras on TensorFlow, and here it already runs on {chosen}. {_REMEDY}"
        )
    import tensorflow as tf

ops = keras.ops

__all__ = ["keras", "ops", "tf"]
