from collections import Counter

import pytest
import torch
from scipy.stats import chisquare

from egg_numerals import data
from egg_numerals.errors import InputError
from egg_numerals.meanings import MeaningSpace

MEANINGS = torch.from_numpy(MeaningSpace(2, 5).counts)


def test_lists_of_objects_become_counts_and_back():
    counts = data.count_objects([[2, 0, 2], [1], []], n_kinds=3)
    assert counts.tolist() == [[1, 0, 2], [0, 1, 0], [0, 0, 0]]
    assert data.list_objects(counts, 4).tolist() == [[0, 2, 2, 3], [1, 3, 3, 3], [3, 3, 3, 3]]
    with pytest.raises(InputError, match="from 0 to 2, got 3"):
        data.count_objects([[3]], n_kinds=3)


def test_each_meaning_is_dealt_once_whatever_the_batch_size():
    batches = data.each_once(MEANINGS, data.count_rounds, batch_size=10)
    assert [len(batch[0]) for batch in batches] == [10, 10, 10, 5]
    assert torch.cat([batch[0] for batch in batches]).equal(MEANINGS)


def test_training_batches_are_full_and_pass_over_the_meanings_evenly():
    batches = list(data.RandomBatches(MEANINGS, data.count_rounds, batch_size=10, n_batches=7))
    assert {len(batch[0]) for batch in batches} == {10}
    times = Counter(tuple(row) for batch in batches for row in batch[0].tolist())
    assert list(times.values()) == [2] * 35


def test_training_batches_follow_the_need():
    need = torch.tensor([0.7, 0.2, 0.1])
    (batch,) = data.RandomBatches(torch.arange(3)[:, None], data.count_rounds, 5000, 1, need)
    assert chisquare(batch[0][:, 0].bincount(), [3500, 1000, 500]).pvalue > 0.01


def test_distractors_are_distinct_uniform_and_never_the_target():
    target = MEANINGS[17]
    _, labels, candidates, _ = data.SelectRounds(MEANINGS, 14)(target.repeat(3000, 1))
    assert (candidates[torch.arange(3000), labels] == target).all()
    rows = candidates @ torch.tensor([6, 1]) - 1
    assert all(len(set(row)) == 15 for row in rows.tolist())
    assert chisquare(rows.flatten().bincount()[torch.arange(35) != 17]).pvalue > 0.01
    assert chisquare(labels.bincount(minlength=15)).pvalue > 0.01


def test_a_pool_must_be_larger_than_the_distractors():
    assert data.SelectRounds(MEANINGS, 34)(MEANINGS)[2].shape == (35, 35, 2)
    with pytest.raises(InputError, match="35 meanings cannot give 35 distractors"):
        data.SelectRounds(MEANINGS, 35)


def test_sets_too_many_to_index_are_refused():
    with pytest.raises(InputError, match="30 kinds"):
        data.distinct_sets(torch.full((2, 30), 9))


@pytest.mark.parametrize("shape", [(1, 9), (3, 1), (4, 9)])
def test_neighbours_differ_by_one_object_in_one_or_two_kinds(shape):
    space = torch.from_numpy(MeaningSpace(*shape).counts)
    targets = space[space.sum(dim=1) > 2].repeat(5, 1)  # None is next to the empty set.
    changes = (data.Neighbours(space, 2)(targets) - targets.repeat(2, 1)).abs()
    assert changes.max() == 1
    assert set(changes.sum(dim=1).tolist()) == {1, min(2, shape[0])}


def test_neighbours_join_the_candidates_and_are_never_held_out():
    pool = MEANINGS[::2]
    near = data.Neighbours(pool, 30)
    counts, labels, candidates, _ = data.in_batch_rounds(pool, others=near)
    assert len(candidates) == 31 * len(pool)
    assert candidates[labels].equal(counts)
    assert candidates.unique(dim=0).equal(pool.unique(dim=0))
