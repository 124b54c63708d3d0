import metric_oracles as oracle
import pytest

from egg_numerals.errors import InputError
from egg_numerals.languages import compositional
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics import language_with_topsim

SPACE = MeaningSpace(2, 8)


@pytest.mark.parametrize(("space", "named"), [(SPACE, False), (MeaningSpace(3, 4), True)])
@pytest.mark.parametrize("target", [1.0, 0.85, 0.725, 0.62, 0.45, 0.21, 0.0])
def test_the_language_has_the_requested_topsim_and_the_same_messages(space, named, target):
    language = language_with_topsim(space, target, seed=1, named=named)
    reached = oracle.topsim(language.meanings, language.messages.tolist())
    assert reached == pytest.approx(target, abs=0.005)
    assert sorted(language.spelled()) == sorted(compositional(space, named=named).spelled())


def test_the_seed_decides_the_language():
    first, again, other = (language_with_topsim(SPACE, 0.5, seed).spelled() for seed in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize(
    ("space", "target", "complaint"),
    [
        (SPACE, -0.9, "the nearest has"),
        (SPACE, 1.5, "between -1 and 1"),
        (MeaningSpace(4, 9), 0.5, "the limit is 2,000"),
        (MeaningSpace(1, 9), 0.5, "equally far apart"),
    ],
)
def test_an_impossible_request_is_refused(space, target, complaint):
    with pytest.raises(InputError, match=complaint):
        language_with_topsim(space, target)
