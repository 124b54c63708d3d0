"""`--grow_from`: a new run whose first agents take the weights of a trained pair."""

from collections.abc import Callable
from pathlib import Path

from egg_numerals.agents import Game
from egg_numerals.agents.growth import take_over
from egg_numerals.launch.sources import options_of
from egg_numerals.meanings import MeaningSpace
from egg_numerals.training.experiment import Experiment


def grown_game(experiment: Experiment, note: Callable[[str], None]) -> Game:
    """Return new agents with all of the trained weights that fit them."""
    o, game = experiment.options, experiment.make_game()
    checkpoint, then = options_of(Path(o.grow_from))
    trained = checkpoint.model_state_dict
    if (then["game"], then["head"]) != (o.game, o.head):  # Like names would be a coincidence.
        heads = {w for w, role in game.parameter_roles().items() if role == "head"}
        names = {name for name, weights in game.named_parameters() if weights in heads}
        trained = {name: weights for name, weights in trained.items() if name not in names}
    old = MeaningSpace(then["n_kinds"], then["max_count"])
    if fresh := take_over(game, trained, old, o.space):
        parts = dict.fromkeys(name.rpartition(".")[0] for name in fresh)
        note(f"--grow_from {o.grow_from} has no weights that fit {', '.join(parts)}: those are new")
    return game
