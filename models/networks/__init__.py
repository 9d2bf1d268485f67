"""Neural learners on pairs of texts. `projection` can be imported without loading TensorFlow."""

from ...features import neural  # noqa: F401  (chooses the back end before any module here imports Keras)
