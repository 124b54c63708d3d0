import pytest
import tiny
import torch
from agents import thesis_model as oracle
from torch.nn.functional import cross_entropy
from torch.testing import assert_close

from egg_numerals import data
from egg_numerals.agents.supervised import SupervisedSender

COUNTS = torch.randint(1, 6, (40, 2), generator=torch.Generator().manual_seed(0))


def stirred(game="set_select", **options):
    """A game in float64, in which no weight hides behind its first value of zero."""
    game = tiny.experiment(game, preset="thesis", **options).make_game().double()
    for weights in game.parameters():
        weights.data += 0.5 * torch.randn_like(weights)
    return game, dict(game.named_parameters())


def with_noise(play):
    """Return what `play` returns, and the noise [row, position, vocab] that its sender drew."""
    torch.manual_seed(1)
    noise = [torch.rand(len(COUNTS), 10, dtype=torch.double) for _ in range(3)]
    torch.manual_seed(1)
    return play(), torch.stack(noise, dim=1)


def assert_same_gradients(module, loss, losses):
    assert_close(loss, expected := torch.stack(losses).mean())
    weights = list(module.parameters())
    assert_close(torch.autograd.grad(loss, weights), torch.autograd.grad(expected, weights))


@pytest.mark.parametrize("name", ["set_select", "set_reconstruct"])
def test_messages_loss_and_gradients_follow_the_equations(name):
    game, weights = stirred(name)
    labels, candidates = torch.randint(3, (40,)), torch.randint(1, 6, (40, 3, 2))
    selects = name == "set_select"
    batch = (COUNTS, labels, candidates, {}) if selects else data.ReconstructRounds(10)(COUNTS)
    (loss, logs), noise = with_noise(lambda: game(*batch))
    losses = []
    for row, counts in enumerate(COUNTS):
        message, _ = oracle.speak(weights, counts, noise[row])
        assert message.argmax(dim=1).equal(logs.message[row])
        state = oracle.read(weights, message)
        if selects:
            losses.append(oracle.select_loss(weights, state, candidates[row], labels[row]))
        else:
            losses.append(oracle.reconstruct_loss(weights, state, counts))
    assert_same_gradients(game, loss, losses)


def test_the_baseline_hands_both_states_from_the_encoder_to_the_decoder():
    game, weights = stirred("set_reconstruct", estimator="none")
    losses = [
        oracle.reconstruct_loss(weights, oracle.encode(weights, "sender", own), own, "receiver")
        for own in COUNTS
    ]
    assert_same_gradients(game, game(*data.ReconstructRounds(10)(COUNTS))[0], losses)


def test_a_pupil_is_fed_its_own_samples():
    game, weights = stirred()
    pupil, lesson = SupervisedSender(game.sender, False, fed="own"), torch.randint(10, (40, 3))
    (loss, _), noise = with_noise(lambda: pupil(COUNTS, lesson))
    losses = [
        cross_entropy(oracle.speak(weights, counts, own_noise)[1], target, reduction="sum")
        for counts, own_noise, target in zip(COUNTS, noise, lesson, strict=True)
    ]
    assert_same_gradients(pupil, loss, losses)


@pytest.mark.parametrize("estimator", ["gumbel", "reinforce"])
def test_embeddings_start_at_unit_size_and_beginnings_at_zero(estimator):
    sizes = {"hidden_size": 256, "embed_dim": 256, "estimator": estimator}
    weights = tiny.experiment("set_reconstruct", preset="thesis", **sizes).make_game().state_dict()
    *tokens, first_input = weights.pop("receiver.agent.embedding.weight")
    embeddings = [own for name, own in weights.items() if name.endswith("embedding.weight")]
    assert [own.std().item() for own in (*embeddings, *tokens)] == pytest.approx([1] * 8, abs=0.2)
    beginnings = [own for name, own in weights.items() if "first_state" in name or "sos" in name]
    assert [bool(own.any()) for own in (first_input, *beginnings)] == [False] * 4
    assert weights["sender.agent.score_object.weight"].abs().max() < 512**-0.5
