import metric_oracles as oracle

from egg_numerals.languages import compositional, holistic
from egg_numerals.meanings import MeaningSpace

SPACE = MeaningSpace(2, 5)


def test_the_short_form_says_one_digit_per_count():
    assert compositional(SPACE).spelled()[SPACE.counts.tolist().index([4, 2])] == "4 2"


def test_the_named_form_is_the_language_of_the_thesis():
    spelled = [
        text.replace("6", "s").replace("7", "r")
        for text in compositional(SPACE, named=True).spelled()
    ]
    assert spelled == oracle.thesis_language("compositional").spelled()


def test_a_holistic_language_deals_out_the_same_messages_by_its_seed():
    first, again, other = (holistic(SPACE, seed, named=True).spelled() for seed in (0, 0, 1))
    assert first == again != other
    assert sorted(first) == sorted(compositional(SPACE, named=True).spelled())
