"""Hold `--preset thesis` to the author's code: the same weights, sets and noise, in float64."""

import argparse
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import torch
from torch.nn.functional import one_hot

from benchmarks.author import N_SPECIAL_TOKENS, Author, in_new_process
from egg_numerals import data
from egg_numerals.agents.modes import frozen
from egg_numerals.agents.supervised import SupervisedSender
from egg_numerals.config.defaults import resolve
from egg_numerals.training.coach import Coach
from egg_numerals.training.experiment import Experiment
from egg_numerals.training.process import start_engine

N_STEPS = 10
TOLERANCE = 1e-9
SETTINGS = {"preset": "thesis", "n_kinds": 3, "max_count": 7, "max_len": 5, "random_seed": 100}
PHASES = ("play", "chain", "learn", "warmup")


def as_ours(author, part=lambda weights: weights):
    """Arrange his weights, or a `part` of each such as its gradient, as our game names them."""
    his = {name: part(weights) for name, weights in author.model.named_parameters()}
    size, kinds = author.options.hidden_size, slice(N_SPECIAL_TOKENS, None)

    def lstm(ours, theirs, our_end="", their_end=""):
        names = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        return {f"{ours}.{n}{our_end}": his[f"{theirs}.lstm.{n}{their_end}"] for n in names}

    def first_state(theirs):
        return torch.stack([his[f"{theirs}.init_hidden"], his[f"{theirs}.init_cell"]])

    def set_encoder(ours, agent, encoder):
        score = his[f"{agent}.{encoder}.attn.attn.weight"]
        return lstm(f"{ours}.cell", f"{agent}.{encoder}") | {
            f"{ours}.embedding.weight": his[f"{agent}.embedding.weight"][kinds],
            f"{ours}.score_query.weight": score[:, :size],
            f"{ours}.score_object.weight": score[:, size:],
            f"{ours}.score_query.bias": his[f"{agent}.{encoder}.attn.attn.bias"],
            f"{ours}.first_state": first_state(f"{agent}.{encoder}"),
        }

    reader = "listener.msg_encoder" if author.selects else "listener.encoder"
    weights = {
        **set_encoder("sender.agent", "speaker", "encoder"),
        **lstm("sender.cell", "speaker.decoder"),
        "sender.embedding.weight": his["speaker.msg_embedding"].T,
        "sender.sos_embedding": his["speaker.decoder.init_input"][0],
        "sender.hidden_to_output.weight": his["speaker.decoder.out.weight"],
        "sender.hidden_to_output.bias": his["speaker.decoder.out.bias"],
        **lstm("receiver.encoder.cell", reader, "_l0", "_l0"),
        "receiver.encoder.embedding.weight": his["listener.msg_embedding"],
        "receiver.encoder.first_state": first_state(reader),
    }
    if author.selects:
        return weights | set_encoder("receiver.agent.encoder", "listener", "can_encoder")
    tokens = [*range(N_SPECIAL_TOKENS, len(his["listener.embedding"])), author.args.eos_index, 0, 1]
    embeddings = his["listener.embedding"][tokens], his["listener.decoder.init_input"]
    return weights | {
        **lstm("receiver.agent.decoder", "listener.decoder", "_l0"),
        "receiver.agent.embedding.weight": torch.cat(embeddings),
        "receiver.agent.output.weight": his["listener.decoder.out.weight"][tokens],
        "receiver.agent.output.bias": his["listener.decoder.out.bias"][tokens],
    }


def our_batch(author, batch):
    def counts(sets):
        n_tokens = author.options.n_kinds + N_SPECIAL_TOKENS
        return one_hot(sets["input"], n_tokens).sum(dim=0)[:, N_SPECIAL_TOKENS:]

    if not author.selects:
        max_objects = author.options.n_kinds * author.options.max_count
        return data.ReconstructRounds(max_objects)(counts(batch))
    targets = counts(batch["correct"])
    candidates = torch.stack([counts(sets) for sets in batch["candidates"]], dim=1)
    return targets, torch.full((len(targets),), batch["label"]), candidates, {}


def with_noise(batches):
    """Let each step draw the same Gumbel noise on both sides."""
    for step, batch in enumerate(batches):
        torch.manual_seed(step)
        yield batch


def worst(ours, theirs):
    """The largest difference between like tensors, as a share of the largest entry."""
    assert ours.keys() == theirs.keys()
    errors = [(ours[n] - theirs[n]).abs().max() / (theirs[n].abs().max() + 1e-30) for n in theirs]
    return float(torch.stack(errors).nan_to_num(nan=1.0).max())


def compare(checkout, game_name, phase):
    """Return the differences in a first step and, through our Trainer, after `N_STEPS`."""
    torch.set_default_dtype(torch.float64)
    is_chain = phase != "play"
    options = resolve(game_name, SETTINGS | {"n_generations": 1 + is_chain, "no_cuda": True})
    author = Author(checkout, options)
    model, optimizers = author.model, author.optimizers(is_chain)
    for weights in model.parameters():  # No first state or input may hide behind its zeros.
        weights.data += 0.02 * torch.randn_like(weights)
    dataset = author.dataset(options.rows.train)
    batches = [dataset[step % len(dataset)] for step in range(N_STEPS)]
    rounds = [our_batch(author, batch) for batch in batches]

    start_engine(options)
    experiment = Experiment(options)
    game = trained = experiment.make_game()
    game.load_state_dict(as_ours(author))
    script = "train_set2seq2choice_il" if author.selects else "train_set2seq2seq_3phases"
    chains = import_module(f"train_models.{script}")
    if phase == "learn":
        trained = SupervisedSender(game.sender, False, options.learn_input)
        lessons = [torch.randint(options.vocab_size, (options.max_len, len(r[0]))) for r in rounds]
        rounds = [(r[0], said.T, None, {}) for r, said in zip(rounds, lessons, strict=True)]

    def his_step(step, batch):
        if phase == "learn":
            chains.args.num_spklearn_iter, chains.args.print_freq = 1, 2
            lesson = [batch], [lessons[step]], [torch.ones_like(lessons[step])]
            chains.speaker_learning_phase(model, *optimizers[:2], *lesson)
        elif is_chain:
            model.speaker.train(phase != "warmup")
            chains.train_epoch(model, batch, *optimizers)
        else:
            author.script.train_epoch(model, batch, author.args.tau, *optimizers)

    differences = {} if is_chain else first_step(author, game, batches[0], rounds[0])
    start = {name: weights.clone() for name, weights in game.state_dict().items()}
    for step, batch in enumerate(with_noise(batches)):
        his_step(step, batch)
    is_frozen = game.sender if phase == "warmup" else torch.nn.Identity()
    with frozen(is_frozen, is_greedy=options.warmup_messages == "greedy"):
        play = replace(
            experiment.play_phase(), data=with_noise(rounds), n_epochs=1, validation=None
        )
        Coach(0).train(game, play, trained)
    ours, theirs = (
        {name: weights - start[name] for name, weights in state.items()}
        for state in (game.state_dict(), as_ours(author, torch.Tensor.detach))
    )
    assert any(change.any() for change in theirs.values())
    return differences | {f"change of the weights in {N_STEPS} steps": worst(ours, theirs)}


def first_step(author, game, his_batch, batch):
    said = []
    with author.model.speaker.register_forward_hook(lambda *call: said.append(call[2][0])):
        torch.manual_seed(0)
        his_loss = author.model(his_batch)[0].mean()
    torch.manual_seed(0)
    loss, logs = game(*batch)
    (his_loss + loss).backward()
    gradients = {name: weights.grad for name, weights in game.named_parameters()}
    return {
        "symbols that differ": int((logs.message != said[0].argmax(dim=2).T).sum()),
        "loss": abs(loss.item() / his_loss.item() - 1),
        "gradients": worst(gradients, as_ours(author, lambda weights: weights.grad)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--author", type=Path, help="a checkout of EmergentNumerals at f794932")
    checkout = parser.parse_known_args()[0].author
    if checkout is None:
        print("No --author was given, so there is nothing to compare with.")
        return
    largest = 0.0
    for game in ("set_select", "set_reconstruct"):
        for phase in PHASES:
            for name, difference in in_new_process(compare, checkout, game, phase).items():
                print(f"{game:<16} {phase:<7} {name:<36} {difference:.2g}", flush=True)
                largest = max(largest, difference)
    if largest > TOLERANCE:
        sys.exit(f"a relative difference is above {TOLERANCE}")


if __name__ == "__main__":
    main()
