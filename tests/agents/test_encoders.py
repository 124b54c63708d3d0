import pytest
import torch
from torch.testing import assert_close

from egg_numerals.agents import LinearEncoder, SetEncoder
from egg_numerals.data import count_objects
from egg_numerals.errors import InputError


def attend_to_each(encoder, objects):
    """Equation 3.3, one object at a time, with one affine layer on [query; object]."""
    weight = torch.cat([encoder.score_query.weight[0], encoder.score_object.weight[0]])
    query, memory = encoder.first_state
    for _ in range(encoder.n_kinds):
        read = 0
        for kind in objects:
            embedded = encoder.embedding.weight[kind]
            score = weight @ torch.cat([query[0], embedded]) + encoder.score_query.bias
            read = read + torch.sigmoid(score) * embedded
        query, memory = encoder.cell(read[None], (query, memory))
    return encoder.norm(query)[0]


@pytest.mark.parametrize("layer_norm", [True, False])
@pytest.mark.parametrize("embed_dim", [2, 16])
def test_count_encoder_equals_attention_over_the_objects(layer_norm, embed_dim):
    encoder = SetEncoder(4, embed_dim, 6, layer_norm).double()
    torch.nn.init.normal_(encoder.first_state)
    sets = [torch.randint(4, (size,)).tolist() for size in (1, 2, 9, 30)]
    on_counts = encoder(count_objects(sets, 4))
    one_by_one = torch.stack([attend_to_each(encoder, objects) for objects in sets])
    assert_close(on_counts, one_by_one)

    direction, parameters = torch.randn_like(on_counts), list(encoder.parameters())
    assert_close(
        torch.autograd.grad(on_counts, parameters, direction),
        torch.autograd.grad(one_by_one, parameters, direction),
    )


def test_linear_encoder_maps_the_concatenated_one_hot_counts():
    encoder = LinearEncoder(2, 3, 5, layer_norm=False)
    expected = encoder.linear(torch.tensor([[0.0, 0, 1, 0, 0, 1, 0, 0]]))
    assert_close(encoder(torch.tensor([[2, 1]])), expected)


def test_a_wrong_shape_is_named():
    with pytest.raises(InputError, match=r"expected counts \[batch, 4\], got \[2, 3\]"):
        SetEncoder(4, 2, 2)(torch.ones(2, 3))


@pytest.mark.parametrize("max_count", [9, 299])
def test_tuned_attention_starts_near_a_half_however_large_the_counts(max_count):
    torch.manual_seed(0)
    encoder = SetEncoder(20, 16, 48, init="tuned", max_count=max_count)
    attention = encoder.score_object(encoder.embedding.weight).sigmoid()
    assert (attention - 0.5).abs().max() < 0.15
