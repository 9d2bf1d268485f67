"""The simplest thing that a user could do instead: TF-IDF with logistic regression."""

import numpy as np
import pyarrow as pa


def baseline_probabilities(training_texts: pa.Array, labels: np.ndarray, texts: pa.Array) -> np.ndarray:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    # Words and their pairs. A Chinese character and a mark each count as a word, so that every text has some.
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"[^\W\u3040-\u9fff]+|\S|^$")
    model = LogisticRegression(C=10, solver="liblinear", dual=True, random_state=0)
    model.fit(words.fit_transform(training_texts.to_pylist()), labels)
    return model.predict_proba(words.transform(texts.to_pylist()))[:, 1]
