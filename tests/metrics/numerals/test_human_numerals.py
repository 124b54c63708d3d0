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


def test_most_systems_get_a_listed_base_and_none_a_wrong_one(languages):
    with (FOLDER / "bases.csv").open(encoding="utf-8") as file:
        listed = {row["language"]: row["base"].split() for row in csv.DictReader(file)}
    found = {name: base for name in listed if (base := read_numerals(languages[name]).base)}
    assert len(found) >= 0.85 * len(listed)
    assert {name: base for name, base in found.items() if str(base) not in listed[name]} == {}


def test_georgian_counts_in_twenties(languages):
    assert read_numerals(languages["Georgian"]).base == 20


def test_a_shuffled_system_has_no_base(languages):
    rng = np.random.default_rng(0)
    for language in languages.values():
        shuffled = replace(language, messages=rng.permutation(language.messages))
        assert read_numerals(shuffled).base is None


def test_round_numbers_at_the_end_of_a_list_change_no_base(languages):
    for language in languages.values():
        n_symbols, width = len(language.symbols), language.messages.shape[1]
        counts = np.array([100, 200, 1000, 10**4, 10**6, 10**9])[:, None]
        words = np.full((len(counts), width), PAD)
        words[:, 0] = n_symbols + np.arange(len(counts))
        longer = Language(
            np.vstack([language.meanings, counts]), np.vstack([language.messages, words])
        )
        assert read_numerals(longer).base == read_numerals(language).base
