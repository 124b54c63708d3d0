import math
from dataclasses import replace

import metric_oracles as oracle
import numpy as np
import pytest

from egg_numerals import metrics
from egg_numerals.languages import Language, as_language, compositional, holistic
from egg_numerals.meanings import MeaningSpace

SMALL = MeaningSpace(2, 5)
SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]


def sampled_language(seed):
    """Rows drawn with replacement, as a game's logs are."""
    language = oracle.noisy_language(MeaningSpace(3, 3), seed)
    return language.take(np.random.default_rng(seed).integers(len(language), size=90))


@pytest.mark.parametrize("seed", range(5))
def test_entropies_match_counting(seed):
    language = sampled_language(seed)
    meanings, messages = list(map(tuple, language.meanings)), language.spelled()
    pairs = list(zip(meanings, messages, strict=True))
    of_meanings, of_messages, of_pairs = map(oracle.entropy, (meanings, messages, pairs))
    assert {n: s.value for n, s in metrics.information_scores(language).items()} == pytest.approx(
        {
            "message_entropy": of_messages,
            "mutual_information": of_meanings + of_messages - of_pairs,
            "ambiguity": of_pairs - of_messages,
            "distinct_messages": len(set(messages)) / len(set(pairs)),
        }
    )


def test_table_4_4_has_two_shared_messages():
    language = oracle.thesis_language("table_4_4")
    assert metrics.distinct_share(language) == 33 / 35
    assert metrics.ambiguity(language) == pytest.approx(4 / 35)
    assert metrics.ambiguity(holistic(SMALL)) == 0


def test_long_rows_do_not_overflow_into_one_another():
    assert metrics.entropy(np.eye(128, dtype=np.int64)) == pytest.approx(7)


@pytest.mark.parametrize("seed", range(3))
def test_scores_agree_with_egg(seed):
    theirs = pytest.importorskip("egg.core.language_analysis")
    torch = pytest.importorskip("torch")
    language = sampled_language(seed)
    language = replace(language, messages=language.messages + 1, symbols=())  # EGG's bosdis skips 0
    meanings, messages = torch.tensor(language.meanings), torch.tensor(language.messages)
    expected = {
        metrics.message_entropy: theirs.calc_entropy(messages),
        metrics.mutual_information: theirs.mutual_info(meanings, messages),
        metrics.posdis: theirs.Disent.posdis(meanings, messages),
        metrics.bosdis: theirs.Disent.bosdis(meanings, messages, vocab_size=5),
    }
    assert {metric: metric(language) for metric in expected} == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_scores_agree_with_emlangkit(seed):
    theirs = pytest.importorskip("emlangkit").metrics
    language = sampled_language(seed)
    pair = language.messages, language.meanings
    expected = {
        metrics.message_entropy: theirs.compute_entropy(language.messages),
        metrics.mutual_information: theirs.compute_mutual_information(*pair),
        metrics.posdis: theirs.compute_posdis(*pair),
        metrics.bosdis: theirs.compute_bosdis(*pair),
    }
    assert {metric: metric(language) for metric in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("messages", "posdis", "bosdis", "exclusivity", "orthogonality"),
    [
        (["ax", "ay", "bx", "by"], 1, 1, 1, 1),
        (["ax", "ay", "xb", "yb"], 1 / 3, 1, 0.5, 0.5),  # the words change places
        (["ax", "ax", "bx", "bx"], 1, 1, 0.5, 1),  # the second kind is not said
        (["ax", "ay", "by", "bx"], 0.5, 0.5, 0.5, 0.5),  # the second symbol depends on both
    ],
)
def test_disentanglement_of_small_languages(messages, posdis, bosdis, exclusivity, orthogonality):
    language = as_language(SQUARE, messages)
    scores = [metrics.posdis, metrics.bosdis, metrics.mutual_exclusivity, metrics.orthogonality]
    expected = [posdis, bosdis, exclusivity, orthogonality]
    assert [score(language) for score in scores] == pytest.approx(expected)


@pytest.mark.parametrize("named", [False, True])
def test_only_the_compositional_language_has_both_properties_of_section_3_3(named):
    for score in (metrics.mutual_exclusivity, metrics.orthogonality):
        assert score(compositional(SMALL, named=named)) == 1
        assert score(oracle.thesis_language("table_4_2")) < 0.8
        assert score(holistic(SMALL, named=named)) < 0.6


def test_one_hot_blocks_count_as_one_kind_each():
    language = sampled_language(0)
    one_hots = np.eye(4)[language.meanings].reshape(len(language), -1)
    actual = metrics.disentanglement_scores(Language(one_hots, language.messages))
    assert actual == metrics.disentanglement_scores(language)


def test_undefined_disentanglement_gives_its_reason():
    constant = as_language(SMALL.counts, ["aa"] * 35)
    assert math.isnan(metrics.posdis(constant))
    assert "varies" in metrics.disentanglement_scores(constant)["bosdis"].reason
    one_kind = metrics.disentanglement_scores(compositional(MeaningSpace(1, 9)))
    assert one_kind["posdis"].reason == "there is only one kind"
    assert one_kind["mutual_exclusivity"].value == 1
