import pytest
import torch
from scipy import ndimage

from egg_numerals.agents import Canvas
from egg_numerals.meanings import MeaningSpace

MEANINGS = torch.from_numpy(MeaningSpace(3, 4).counts)


@pytest.mark.parametrize("constant_area", [False, True])
def test_a_picture_shows_each_kind_as_so_many_separate_blobs(constant_area):
    pictures = Canvas(3, 4, constant_area)(MEANINGS)
    touching = [[1] * 3] * 3
    # Three kinds are pure red, green and blue.
    blobs = [[ndimage.label(ink > 0, touching)[1] for ink in picture] for picture in pictures]
    assert blobs == MEANINGS.tolist()


def test_places_are_seeded_and_drawn_afresh():
    canvas = Canvas(3, 4)
    first, second = canvas(MEANINGS), canvas(MEANINGS)
    torch.manual_seed(0)
    assert canvas(MEANINGS).equal(first)
    assert (first != second).flatten(1).any(dim=1).all()


def test_constant_area_hides_the_counts_from_the_ink():
    ink = Canvas(3, 4, constant_area=True)(MEANINGS).sum(dim=(2, 3))
    is_present = MEANINGS > 0
    shares = is_present / is_present.sum(dim=1, keepdim=True)
    torch.testing.assert_close(ink, ink[0].sum() * shares)

    usual = Canvas(3, 4)(MEANINGS).sum(dim=(1, 2, 3))
    assert torch.corrcoef(torch.stack([usual, MEANINGS.sum(dim=1)]))[0, 1] > 0.9
