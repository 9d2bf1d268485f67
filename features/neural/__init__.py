"""What the networks and the sentence embeddings share. Only runtime, linear and bert load TensorFlow."""

import os

# Keras reads this once, on import, and a user's keras.json may name another back end.
os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
# Otherwise every step maps its working memory afresh, and loses much of its time to page faults.
os.environ.setdefault("TF_CPU_ALLOCATOR_USE_BFC", "true")
# XLA keeps to 256-bit vectors unless told, even where the processor has AVX-512.
os.environ.setdefault("XLA_FLAGS", "--xla_cpu_prefer_vector_width=512")
