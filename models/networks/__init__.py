"""Neural learners on one text or a pair. `projection` and `cross_encoder` are imported without loading TensorFlow."""
