"""What is measured of a trained pair, as it goes into records and the summary."""

from copy import deepcopy
from dataclasses import replace

import numpy as np

from egg_numerals import agents, metrics
from egg_numerals.errors import InputError
from egg_numerals.languages import Language
from egg_numerals.meanings import need
from egg_numerals.metrics.generalisation import saturation
from egg_numerals.metrics.score import score_notes
from egg_numerals.metrics.summary import summary_measures
from egg_numerals.metrics.topographic import band_shares
from egg_numerals.reports.words import MEASURES
from egg_numerals.results import Record, as_plain, mean_of, unused_name
from egg_numerals.training.accuracy import accuracies
from egg_numerals.training.experiment import Experiment

_N_EXAMPLES = 5
_N_DRAWN_LANGUAGES = 50
_MAX_DRAWN_MEANINGS = 100
# Records and summaries have these besides what is measured here.
_RESERVED = {
    *"generation phase epoch mode engine callbacks run_dir shortfall examples".split(),  # noqa: SIM905
    *(key.partition(".")[0] for key in MEASURES),
}


def evaluate(experiment: Experiment, game: agents.Game) -> tuple[Record, list[Language]]:
    """Return all measures of the agents, and each sender's language.

    The measures of a population's languages are means over its senders.
    """
    measures = accuracies(experiment, game)
    if not experiment.options.has_channel:
        return measures | {"distinct_messages": None, "topsim": None}, []
    splits = experiment.rows.names(experiment.space.size)
    languages, by_sender = [], []
    for _ in agents.in_turn(game.sender):
        languages.append(replace(agents.language_of(game, experiment.meanings), splits=splits))
        by_sender.append(_of_a_sender(experiment, game, languages[-1], taken=measures))
    measures |= mean_of(by_sender)
    if len(languages) > 1:
        readings = [{key: own["numerals"][key] for key in ("code", "base")} for own in by_sender]
        measures["numerals"] |= max(readings, key=readings.count)  # A mean base is no base.
        if "abbreviation" in measures:
            measures["abbreviation"]["by_need"]["p_value"] = None  # Nor is a mean p-value one.
        measures["agreement"] = metrics.agreement(languages)
    return measures, languages


def examples(language: Language) -> list[Record]:
    """Return the messages for the first few counts of the first kind, with one of each other."""
    counts = language.meanings
    shown = language.take(np.flatnonzero((counts[:, 1:] == 1).all(axis=1))[:_N_EXAMPLES])
    rows = zip(shown.meanings.tolist(), shown.messages.tolist(), shown.lengths, strict=True)
    return [{"meaning": own, "message": message[:length]} for own, message, length in rows]


def _of_a_sender(
    experiment: Experiment, game: agents.Game, language: Language, taken: Record
) -> Record:
    measures = _language_measures(experiment, language)
    if experiment.options.n_generations > 1:
        measures |= language_probabilities(experiment, game, language)
    for call, metric in experiment.own.metrics():
        value = metric(deepcopy(language))  # It might change the arrays.
        name = unused_name(call.name, {*taken, *measures, *_RESERVED})
        try:
            measures[name] = as_plain(value)
        except InputError as error:
            raise call.error(str(error)) from None
    return measures


def _language_measures(experiment: Experiment, language: Language) -> Record:
    scores = metrics.topsim_scores(language)
    notes = {f"topsim_{kind}": note for kind, note in score_notes(scores).items() if note}
    mean_length = need(language.meanings, experiment.options.prior) @ language.lengths
    return {
        "mean_length": round(float(mean_length), 9),
        "saturation": saturation(language),
        "topsim": {name: score.value for name, score in scores.items()},
        **notes,
        **summary_measures(language),
    }


def language_probabilities(experiment: Experiment, game: agents.Game, greedy: Language) -> Record:
    """Figure 4.8: how the sender's probability is spread over languages of each topsim.

    Its probabilities of all languages sum to 1, so a band's share is the chance that a language
    drawn from it falls there. Topsim is Hamming+edit.
    """
    rows = experiment.sample(experiment.rows.train, _MAX_DRAWN_MEANINGS)
    meanings = experiment.meanings[rows].repeat(_N_DRAWN_LANGUAGES, 1)
    drawn = agents.language_of(game, meanings, sample=True).messages
    counts = experiment.space.counts[rows]
    topsims = [metrics.topsim(counts, own) for own in np.split(drawn, _N_DRAWN_LANGUAGES)]
    return {
        "log_probability": agents.log_probability(game, greedy.take(experiment.rows.train)),
        "topsim_bands": band_shares(topsims, np.ones(len(topsims))),
    }
