"""The thesis author's own model and training step, from a checkout of EmergentNumerals (f794932).

That code keeps its options in a global that is filled on import, so a process can hold one
`Author`. `in_new_process` gives each measurement its own.
"""

import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import torch

from egg_numerals.meanings import kind_names

N_SPECIAL_TOKENS = 3  # Padding, start and end come before the kinds.
STEPS_BETWEEN_VALIDATIONS = 125


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


class Author:
    """His pair, optimisers and data, for the space and the channel of our `options`."""

    def __init__(self, checkout, options):
        warnings.simplefilter("ignore")
        torch.set_num_threads(options.threads)
        sys.path.insert(0, str(checkout))
        sys.modules["torchvision"] = Mock()  # Imported there, but used by the image game only.
        sys.argv[1:] = [
            "--device=-1",
            f"--num-words={options.n_kinds}",
            f"--max-len-word={options.max_count}",
            f"--max-msg-len={options.max_len}",
            f"--msg-vocsize={options.vocab_size}",
            f"--num-distractors={options.train_distractors}",
        ]
        settings = import_module("utils.conf")
        settings.set_random_seed(options.random_seed)
        np.random.seed(options.random_seed)  # noqa: NPY002 (he draws distractors from it)
        self.options, self.args = options, settings.args
        self.selects = options.game == "set_select"
        name = "Set2Seq2Choice" if self.selects else "Set2Seq2Seq"
        self.script = import_module(f"train_models.train_{name.lower()}")
        self.model = getattr(self.script, name)(options.n_kinds + N_SPECIAL_TOKENS)
        self._rng = np.random.default_rng(options.random_seed)

    def optimizers(self, is_chain=False):
        model, args = self.model, self.args
        if self.selects and not is_chain:
            rates = {model.speaker: 1, model.listener: 1}
        else:
            decoder = model.speaker.decoder
            rates = {model: 1, decoder: args.speaker_ratio, model.listener: args.listener_ratio}
        return [args.optimiser(m.parameters(), lr=args.learning_rate * r) for m, r in rates.items()]

    def dataset(self, rows, at_most=8000):
        """Hand over sets as that code reads them: a line of sorted letters each."""
        letters = np.array(kind_names(self.options.n_kinds))
        sets = self.options.space.counts[self._rng.permutation(rows)[:at_most]]
        loaders = import_module("preprocesses.DataIterator")
        loader = loaders.ChooseDataset if self.selects else loaders.FruitSeqDataset
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "sets.txt"
            path.write_text("\n".join("".join(letters.repeat(counts)) for counts in sets))
            return loader(import_module("preprocesses.Voc").Voc(), dataset_file_path=path)

    def steps(self):
        """Train without end, and yield the seconds of each step."""
        training, optimizers = self.dataset(self.options.rows.train), self.optimizers()
        for step in count():
            start = time.perf_counter()
            batch = training[step % len(training)]
            self.script.train_epoch(self.model, batch, self.args.tau, *optimizers)
            yield time.perf_counter() - start


def time_steps(checkout, options, n_steps):
    steps = Author(checkout, options).steps()
    return [next(steps) for _ in range(n_steps)]


def train_to(checkout, options, goal):
    """Return the seconds and the steps until validation accuracy reaches `goal`."""
    author, seconds = Author(checkout, options), 0.0
    validation = author.dataset(options.rows.validation, at_most=1000)
    for step, taken in enumerate(author.steps(), 1):
        seconds += taken
        if step % STEPS_BETWEEN_VALIDATIONS == 0:
            with torch.no_grad():
                accuracy = float(author.script.eval_model(author.model, validation)[0])
            print(f"  the author's code at step {step}: {accuracy:.1%}", file=sys.stderr)
            if accuracy >= goal:
                break
    return seconds, step
