"""What is measured of a trained pair, as it goes into records and the summary."""

from copy import deepcopy
from dataclasses import replace

import numpy as np

from egg_numerals import agents, metrics
from egg_numerals.agents.modes import in_mode
from egg_numerals.errors import InputError
from egg_numerals.languages import Language
from egg_numerals.meanings import need
from egg_numerals.metrics.generalisation import mean_by_count, saturation
from egg_numerals.metrics.score import score_notes
from egg_numerals.results import Record, as_plain, unused_name
from egg_numerals.training.experiment import Experiment

_BAND_EDGES = (0.2, 0.4, 0.6, 0.8)
_BANDS = ("below 0.2", "0.2-0.4", "0.4-0.6", "0.6-0.8", "0.8-1.0")
_N_DRAWN_LANGUAGES = 50
_MAX_DRAWN_MEANINGS = 100
# Records and summaries have these besides what is measured here.
_RESERVED = (
    "generation phase epoch steps mode engine seconds accuracy_ceiling callbacks run_dir shortfall"
)


def evaluate(experiment: Experiment, game: agents.Game) -> tuple[Record, Language | None]:
    """Return all measures of a pair, and its language if it has a channel."""
    measures, options = accuracies(experiment, game), experiment.options
    if not options.has_channel:
        return measures | {"distinct_messages": None, "topsim": None}, None
    splits = experiment.rows.names(experiment.space.size)
    language = replace(agents.language_of(game, experiment.meanings), splits=splits)
    measures |= _language_measures(experiment, language)
    if options.n_generations > 1:
        measures |= language_probabilities(experiment, game, language)
    for call, metric in experiment.own.metrics():
        value = metric(deepcopy(language))  # It might change the arrays.
        try:
            measures[unused_name(call.name, {*measures, *_RESERVED.split()})] = as_plain(value)
        except InputError as error:
            raise call.error(str(error)) from None
    return measures, language


def accuracies(experiment: Experiment, game: agents.Game) -> Record:
    """Score greedy play on the training and the test meanings."""
    definition, options = experiment.definition, experiment.options
    parts = {"train": experiment.rows.train, "test": experiment.rows.test}
    scored = {n: experiment.sample(rows, definition.max_scored(game)) for n, rows in parts.items()}
    with in_mode(game, training=False):
        scores = definition.score(game, experiment.meanings[np.concatenate(list(scored.values()))])

    measures: Record = {}
    by_count = {}
    n_train = len(scored["train"])
    for part, span in {"train": slice(n_train), "test": slice(n_train, None)}.items():
        counts, acc = experiment.space.counts[scored[part]], scores["acc"][span]
        for name, values in scores.items():
            measures[f"{part}_{name}"] = float(values[span].mean()) if len(counts) else None
        if options.prior != "uniform" and len(counts):
            measures[f"{part}_acc_by_need"] = float(need(counts, options.prior) @ acc)
        by_count[part] = mean_by_count(counts, acc, options.max_count)
    n_scored = {part: len(rows) for part, rows in scored.items()}
    return {**measures, "n_scored": n_scored, "acc_by_count": by_count}


def accuracy_ceiling(experiment: Experiment) -> float | None:
    """The best mean accuracy over the space, where there are fewer messages than meanings."""
    o = experiment.options
    is_enough = o.n_possible_messages >= o.space.size or not o.has_channel
    return None if is_enough else experiment.definition.best_accuracy(o.n_possible_messages)


def _language_measures(experiment: Experiment, language: Language) -> Record:
    scores = metrics.topsim_scores(language)
    notes = {f"topsim_{kind}": note for kind, note in score_notes(scores).items() if note}
    mean_length = need(language.meanings, experiment.options.prior) @ language.lengths
    return {
        "distinct_messages": metrics.distinct_share(language),
        "mean_length": round(float(mean_length), 9),
        "saturation": saturation(language),
        "topsim": {name: score.value for name, score in scores.items()},
        **notes,
    }


def language_probabilities(experiment: Experiment, game: agents.Game, greedy: Language) -> Record:
    """Figure 4.8: how the sender's probability is spread over languages of each topsim.

    Its probabilities of all languages sum to 1, so a band's share is the chance that a language
    drawn from it falls there. Topsim is Hamming+edit, and an undefined one is in the lowest band.
    """
    rows = experiment.sample(experiment.rows.train, _MAX_DRAWN_MEANINGS)
    meanings = experiment.meanings[rows].repeat(_N_DRAWN_LANGUAGES, 1)
    drawn = agents.language_of(game, meanings, sample=True).messages
    topsims = [
        metrics.topsim_score(experiment.space.counts[rows], messages).value or 0.0
        for messages in np.split(drawn, _N_DRAWN_LANGUAGES)
    ]
    shares = np.bincount(np.digitize(topsims, _BAND_EDGES), minlength=len(_BANDS)) / len(topsims)
    return {
        "log_probability": agents.log_probability(game, greedy.take(experiment.rows.train)),
        "topsim_bands": dict(zip(_BANDS, shares.tolist(), strict=True)),
    }
