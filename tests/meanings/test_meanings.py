from itertools import product

import numpy as np
import pytest

from egg_numerals.errors import InputError
from egg_numerals.meanings import MeaningSpace, kind_names, need, split_space


def test_a_space_holds_every_set_but_the_empty_one():
    space = MeaningSpace(3, 2)
    assert space.counts.tolist() == [list(c) for c in product(range(3), repeat=3) if any(c)]
    assert space.size == 26


@pytest.mark.parametrize("shape", [(30, 1000), (10**9, 1), (7, 9), (0, 3)])
def test_an_impossible_space_is_refused(shape):
    with pytest.raises(InputError, match=f"--n_kinds {shape[0]}"):
        MeaningSpace(*shape)


def test_kind_names_stay_distinct_past_z():
    assert kind_names(28)[-3:] == ("Z", "A2", "B2")


@pytest.mark.parametrize("name", ["random", "interpolate", "extrapolate", "combinations"])
def test_a_split_is_a_seeded_partition(name):
    space = MeaningSpace(3, 9)
    split, again, other = (split_space(space, name, seed) for seed in (1, 1, 2))
    assert sorted([*split.train, *split.validation, *split.test]) == list(range(999))
    assert split.train.tolist() == again.train.tolist() != other.train.tolist()
    assert set(split.names(999)[split.validation]) == {"validation"}


def test_the_random_split_is_80_10_10():
    split = split_space(MeaningSpace(4, 9), "random", 0)
    assert [len(split.train), len(split.validation), len(split.test)] == [7999, 1000, 1000]


def test_with_no_split_validation_is_the_training_meanings():
    split = split_space(MeaningSpace(2, 5), "none", 0)
    assert split.validation.tolist() == split.train.tolist() == list(range(35))
    assert set(split.names(35)) == {"train"}
    assert len(split.test) == 0


def unseen_counts(space, name, seed):
    split = split_space(space, name, seed)
    seen = space.counts[np.concatenate([split.train, split.validation])]
    return [set(range(space.max_count + 1)) - set(column) for column in seen.T]


@pytest.mark.parametrize("seed", range(5))
def test_structured_splits_hide_the_counts_that_they_name(seed):
    space = MeaningSpace(2, 9)
    assert unseen_counts(space, "extrapolate", seed) == [{8, 9}, {8, 9}]
    first, second = unseen_counts(space, "interpolate", seed)
    assert first == second
    assert len(first) == 1
    assert first < set(range(2, 9))
    assert sorted(map(len, unseen_counts(space, "combinations", seed))) == [0, 1]


@pytest.mark.parametrize(
    ("shape", "name"), [((1, 3), "random"), ((2, 2), "interpolate"), ((1, 9), "combinations")]
)
def test_a_split_with_nothing_to_hold_out_is_refused(shape, name):
    with pytest.raises(InputError, match=f"--split {name}"):
        split_space(MeaningSpace(*shape), name, 0)


def test_need_falls_with_the_square_of_each_count():
    counts = np.array([[1, 0], [2, 1], [2, 3]])
    assert need(counts, "inverse_square") == pytest.approx(np.array([36, 9, 1]) / 46)
    assert need(counts, "uniform") == pytest.approx([1 / 3] * 3)
