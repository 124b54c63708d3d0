"""39 human systems from CoSiNuS, which are kept beside the repository and not in it."""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from egg_numerals.languages import PAD, Language, read_languages
from egg_numerals.metrics.numerals import read_numerals

FOLDER = Path(__file__).resolve().parents[4] / "shared" / "data" / "cosinus"

pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason=f"no CoSiNuS data in {FOLDER}")


@pytest.fixture(scope="module")
def languages():
    return read_languages(FOLDER / "numerals.csv", "language")


@pytest.fixture(scope="module")
def bases(languages):
    return {name: read_numerals(language).base for name, language in languages.items()}


def test_most_systems_get_a_listed_base_and_none_a_wrong_one(bases):
    with (FOLDER / "bases.csv").open(encoding="utf-8") as file:
        listed = {row["language"]: row["base"].split() for row in csv.DictReader(file)}
    found = {name: base for name in listed if (base := bases[name])}
    assert len(found) >= 0.85 * len(listed)
    assert {name: base for name, base in found.items() if str(base) not in listed[name]} == {}


def test_georgian_counts_in_twenties(bases):
    assert bases["Georgian"] == 20


def test_a_shuffled_system_has_no_base(languages):
    rng = np.random.default_rng(0)
    for language in list(languages.values())[::3]:
        shuffled = replace(language, messages=rng.permutation(language.messages))
        assert read_numerals(shuffled).base is None


def test_round_numbers_at_the_end_of_a_list_change_no_base(languages, bases):
    for name, language in list(languages.items())[1::3]:
        n_symbols, width = len(language.symbols), language.messages.shape[1]
        counts = np.array([100, 200, 1000, 10**4, 10**6, 10**9])[:, None]
        words = np.full((len(counts), width), PAD)
        words[:, 0] = n_symbols + np.arange(len(counts))
        longer = Language(
            np.vstack([language.meanings, counts]), np.vstack([language.messages, words])
        )
        assert read_numerals(longer).base == bases[name]
