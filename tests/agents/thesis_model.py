"""The thesis's equations, one set and one object at a time, as an oracle for `--preset thesis`.

It reads a game's weights by name, and shares no code with the package.
"""

import torch


def lstm(weights, name, x, state, end=""):
    hidden, memory = state
    own = {part: weights[f"{name}.{part}{end}"] for part in PARTS}
    gates = own["weight_ih"] @ x + own["bias_ih"] + own["weight_hh"] @ hidden + own["bias_hh"]
    i, f, g, o = gates.chunk(4)
    memory = torch.sigmoid(f) * memory + torch.sigmoid(i) * torch.tanh(g)
    return torch.sigmoid(o) * torch.tanh(memory), memory


PARTS = "weight_ih", "weight_hh", "bias_ih", "bias_hh"


def affine(weights, name, x):
    return weights[f"{name}.weight"] @ x + weights[f"{name}.bias"]


def objects_of(counts):
    return [kind for kind, count in enumerate(counts.tolist()) for _ in range(count)]


def encode(weights, name, counts):
    """Equation 3.3."""
    score = torch.cat([weights[f"{name}.score_{half}.weight"][0] for half in ("query", "object")])
    state = tuple(weights[f"{name}.first_state"][:, 0])
    for _ in counts:
        read = 0
        for kind in objects_of(counts):
            embedded = weights[f"{name}.embedding.weight"][kind]
            energy = score @ torch.cat([state[0], embedded]) + weights[f"{name}.score_query.bias"]
            read = read + torch.sigmoid(energy) * embedded
        state = lstm(weights, f"{name}.cell", read, state)
    return state


def speak(weights, counts, uniform):
    """Straight-through Gumbel at temperature 1, from `uniform` noise [position, vocab]."""
    state, previous = encode(weights, "sender.agent", counts), weights["sender.sos_embedding"]
    symbols, logits = [], []
    for noise in uniform:
        state = lstm(weights, "sender.cell", previous, state)
        logits.append(affine(weights, "sender.hidden_to_output", state[0]))
        soft = torch.softmax(logits[-1] - torch.log(-torch.log(noise)), dim=0)
        symbols.append((soft == soft.max()).to(soft) + soft - soft.detach())
        previous = weights["sender.embedding.weight"] @ symbols[-1]
    return torch.stack(symbols), torch.stack(logits)


def read(weights, message):
    state = tuple(weights["receiver.encoder.first_state"][:, 0, 0])
    for symbol in message:
        embedded = torch.relu(symbol @ weights["receiver.encoder.embedding.weight"])
        state = lstm(weights, "receiver.encoder.cell", embedded, state, "_l0")
    return state


def select_loss(weights, state, candidates, target):
    """Equation 3.5."""
    scores = [encode(weights, "receiver.agent.encoder", own)[0] @ state[0] for own in candidates]
    return -torch.log_softmax(torch.stack(scores), dim=0)[target]


def reconstruct_loss(weights, state, counts, name="receiver.agent"):
    """Equation 3.4. The decoder is fed its own choices; the last embedding is its first input."""
    loss, token = 0, -1
    for target in [*objects_of(counts), len(counts)]:
        previous = weights[f"{name}.embedding.weight"][token]
        state = lstm(weights, f"{name}.decoder", previous, state, "_l0")
        logits = affine(weights, f"{name}.output", state[0])
        loss, token = loss - torch.log_softmax(logits, dim=0)[target], logits.argmax()
    return loss
