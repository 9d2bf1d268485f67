"""What the networks and the sentence embeddings share. Only backend and the modules that import it load TensorFlow."""
