"""`learnability`: teach languages to fresh agents, and compare how they learn."""

import argparse
import sys
import time
from pathlib import Path

from egg_numerals.config.flags import add_flags
from egg_numerals.errors import InputError
from egg_numerals.files import holding, make_folder, refuse_foreign
from egg_numerals.studies.learnability import LEARNERS, enrol, teach_all, unused_flags
from egg_numerals.studies.learnability_languages import DESIGNS
lazy from egg_numerals.studies import learnability_results as results

_GAME_FLAGS = """
    n_kinds max_count split split_seed prior representation pooling constant_area n_distractors
    train_distractors near_distractors head decoder_input preset hidden_size embed_dim random_seed
    n_epochs batches_per_epoch batch_size optimizer lr lr_decay grad_norm no_cuda vocab_size norm
    init sender_cell_state sender_first_input sender_embedding reader_first_state reader_activation
    decoder_cell_state decoder_first_input spare_tokens adam_beta2 weight_decay bf16 encoder loss
    cell receiver_cell encoder_rate generator_rate output_rate head_rate learn_input
""".split()  # noqa: SIM905


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "languages",
        nargs="+",
        metavar="LANGUAGE",
        help=f"a run folder, a table, topsim=X, or one of {', '.join(DESIGNS)}",
    )
    add("--learner", action="append", choices=LEARNERS, help="repeatable (default: all three)")
    add("--seeds", type=int, default=10, metavar="N", help="default: %(default)s")
    add("--criterion", type=float, default=0.8, metavar="X", help="a training accuracy (0.8)")
    add("--out", type=Path, metavar="FOLDER", help="resumes (default: a new folder under runs/)")
    add("--workers", type=int, metavar="N", help="pupils at once (default: one per core)")
    add_flags(parser, only=_GAME_FLAGS)


def run(args: argparse.Namespace) -> None:
    if not 1 <= args.seeds <= 1000:
        raise InputError(f"--seeds {args.seeds}: must be from 1 to 1,000")
    if not 0 < args.criterion <= 1:
        raise InputError(f"--criterion {args.criterion}: must be above 0 and at most 1")
    folder = args.out or Path("runs") / time.strftime("learnability-%Y%m%d-%H%M%S")
    refuse_foreign(folder, ["*"], lambda _: (folder / "pupils").is_dir())
    given = {name: value for name, value in vars(args).items() if name in _GAME_FLAGS}
    pupils = enrol(args.languages, args.learner or list(LEARNERS), args.seeds, folder, given)
    for note in unused_flags(pupils, given):
        print(f"note: {note}", file=sys.stderr)
    with holding(folder):
        make_folder(folder / "pupils")
        teach_all(pupils, args.workers)

    curves = results.read_curves(pupils)
    table = results.criterion_table(curves, args.criterion)
    table.save(folder / "table")
    results.save_curves(curves, folder)
    print(table.text(), end="")
    print(f"wrote the table, curves.csv and the figures in {folder}", file=sys.stderr)
