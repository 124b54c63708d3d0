"""Drive the thesis author's own training step, from a checkout of EmergentNumerals (f794932).

That code keeps its options in a global that is filled on import, so `training.py` starts this file
once per measurement, and reads one JSON object from it.
"""

import json
import sys
import tempfile
import time
import warnings
from importlib import import_module
from itertools import count
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import torch

from egg_numerals.meanings import MeaningSpace, kind_names, split_space

STEPS_BETWEEN_VALIDATIONS = 125


def configure(checkout: str, game: str, space: MeaningSpace, seed: int):
    sys.path.insert(0, checkout)
    sys.modules["torchvision"] = Mock()  # Imported there, but used by the image game only.
    sys.argv[1:] = [
        "--device=-1",
        f"--seed={seed}",
        f"--num-words={space.n_kinds}",
        f"--max-len-word={space.max_count}",
        f"--max-msg-len={6 if game == 'set_select' else 8}",
        "--msg-vocsize=10",
        "--num-distractors=14",
    ]
    settings = import_module("utils.conf")
    settings.set_random_seed(seed)
    return settings.args


def dataset(game: str, space: MeaningSpace, rows: np.ndarray, rng: np.random.Generator):
    """Hand over sets as that code reads them: a line of shuffled letters each."""
    letters = np.array(kind_names(space.n_kinds))
    sets = space.counts[rng.permutation(rows)]
    lines = ["".join(rng.permutation(letters.repeat(counts))) for counts in sets]
    loaders = import_module("preprocesses.DataIterator")
    loader = loaders.ChooseDataset if game == "set_select" else loaders.FruitSeqDataset
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sets.txt"
        path.write_text("\n".join(lines))
        return loader(import_module("preprocesses.Voc").Voc(), dataset_file_path=path)


def main(checkout: str, game: str, n_kinds: int, threads: int, seed: int, goal: float) -> dict:
    """Time some steps if `goal` is 0, else train until that validation accuracy."""
    warnings.simplefilter("ignore")
    torch.set_num_threads(threads)
    space, rng = MeaningSpace(n_kinds, 9), np.random.default_rng(seed)
    args, split = configure(checkout, game, space, seed), split_space(space, "random", seed)
    name = "Set2Seq2Choice" if game == "set_select" else "Set2Seq2Seq"
    script = import_module(f"train_models.train_{name.lower()}")
    model = getattr(script, name)(n_kinds + 3)
    parts = [model.speaker, model.listener]
    if game == "set_reconstruct":
        parts = [model, model.speaker.decoder, model.listener]
    optimizers = [args.optimiser(part.parameters(), lr=args.learning_rate) for part in parts]
    training = dataset(game, space, rng.permutation(split.train)[:8000], rng)
    validation = dataset(game, space, split.validation[:1000], rng)

    seconds = []
    for step in count(1):
        start = time.perf_counter()
        script.train_epoch(model, training[step % len(training)], args.tau, *optimizers)
        seconds.append(time.perf_counter() - start)
        if not goal and step == 15:
            return {"seconds": float(np.median(seconds[3:]))}
        if goal and step % STEPS_BETWEEN_VALIDATIONS == 0:
            with torch.no_grad():
                accuracy = float(script.eval_model(model, validation)[0])
            print(f"  the author's code at step {step}: {accuracy:.1%}", file=sys.stderr)
            if accuracy >= goal:
                return {"seconds": sum(seconds), "steps": step}
    raise AssertionError("count() does not end")


if __name__ == "__main__":
    print(json.dumps(main(**json.loads(sys.argv[1]))))
