import keras
import numpy as np
import pytest
from keras import ops

from qastack.features.neural.linear import Linear
from qastack.features.neural.runtime import Precision, compiled, gradients
from qastack.models.networks import decomposable_attention, esim, siamese
from qastack.models.networks.recurrent import BiLSTM


def new_linear(inputs, outputs):
    return Linear.fresh(inputs, outputs, np.random.default_rng(inputs + outputs), Precision())


def normal(*shape):
    return np.random.default_rng(sum(shape)).standard_normal(shape, np.float32)


def presence(lengths, width):
    return (np.arange(width) < np.array(lengths)[:, None]).astype(np.float32)[..., None]


@pytest.mark.filterwarnings("ignore:Layer .* was passed an input with a mask")
def test_the_lstm_and_its_gradient_match_those_of_keras():
    ours = BiLSTM(3, 8, new_linear)
    words, present, upstream = keras.Variable(normal(3, 5, 3)), presence([5, 2, 1], 5), normal(3, 5, 8)
    theirs = keras.layers.Bidirectional(keras.layers.LSTM(4, return_sequences=True))
    theirs.build(words.shape)
    # Keras's last two gates come in the other order, and its forget bias starts at one too.
    order = np.arange(16).reshape(4, 4)[[0, 1, 3, 2]].ravel()
    for side, (layer, linear) in enumerate(
        ((theirs.forward_layer, ours.forward), (theirs.backward_layer, ours.backward))
    ):
        layer.cell.kernel.assign(linear.kernel.numpy()[:, order])
        layer.cell.recurrent_kernel.assign(ours.recurrent.numpy()[side][:, order])

    def their_states():
        return theirs(ops.convert_to_tensor(words), mask=ops.convert_to_tensor(present[..., 0] > 0)) * present

    np.testing.assert_allclose(ours(words, present), their_states(), atol=1e-5)
    found = gradients(lambda: ops.sum(ours(words, present) * upstream), [words, ours.recurrent])
    kernels = [layer.cell.recurrent_kernel for layer in (theirs.forward_layer, theirs.backward_layer)]
    expected = gradients(lambda: ops.sum(their_states() * upstream), [words, *kernels])
    np.testing.assert_allclose(found[0], expected[0], atol=1e-5)
    np.testing.assert_allclose(np.array(found[1])[..., order], expected[1:], atol=1e-5)


@pytest.mark.parametrize("kind", [siamese.Siamese, decomposable_attention.DecomposableAttention, esim.ESIM])
def test_padding_and_order_do_not_change_a_texts_vector(kind):
    body, words, lengths = kind.body(8, new_linear), normal(4, 7, 8), [4, 2, 1, 0]
    narrow = np.array(body(words[:, :4], presence(lengths, 4), 2))
    np.testing.assert_allclose(body(words, presence(lengths, 7), 2), narrow, atol=1e-5)
    swapped = body(np.roll(words, 2, axis=0), presence(np.roll(lengths, 2), 7), 2)
    np.testing.assert_allclose(np.roll(swapped, 2, axis=0), narrow, atol=1e-5)


@pytest.mark.parametrize("precision", [Precision("bfloat16"), Precision("bfloat16", True), Precision("float32", True)])
@pytest.mark.parametrize(("inputs", "outputs"), [(40, 24), (24, 40)])
def test_low_precision_stays_close_to_float32(precision, inputs, outputs):
    kernel, rows, upstream = normal(inputs, outputs), keras.Variable(normal(12, inputs)), normal(12, outputs)
    layer = Linear(kernel, np.zeros(outputs), precision)
    found = compiled(lambda: gradients(lambda: ops.sum(layer(rows) * upstream), [rows, layer.kernel]))()
    layer.freeze()
    found.append(compiled(lambda: layer(rows))())
    exact = upstream @ kernel.T, rows.numpy().T @ upstream, rows.numpy() @ kernel
    for approximate, expected in zip(found, exact, strict=True):
        assert np.linalg.norm(approximate - expected) < 0.02 * np.linalg.norm(expected)
