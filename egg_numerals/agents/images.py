"""Sets as pictures of scattered shapes, and an encoder that sees nothing but the pixels."""

from colorsys import hsv_to_rgb
from math import ceil, sqrt

import torch
from torch import Tensor, nn

from egg_numerals.agents.encoders import AuxInput, check_counts, normaliser
from egg_numerals.data import list_objects

_CELL = 10  # Pixels along the square that holds at most one object.
_FEATURES_PER_CELL = (_CELL / 4) ** 2
_PICTURES_AT_ONCE = 256  # An evaluation asks for thousands.
_USUAL_AREA = 18.0
_CONSTANT_AREA = 44.0


def _painting_orders() -> Tensor:
    """Rank a cell's pixels [shape, centre, pixel]: a shape of area n covers the first n."""
    centres = torch.cartesian_prod(*[torch.tensor([-1.0, 0.0, 1.0])] * 2) + (_CELL - 1) / 2
    pixels = torch.cartesian_prod(*[torch.arange(_CELL)] * 2)
    y, x = (pixels - centres[:, None]).abs().unbind(dim=-1)
    disc, square, diamond = x.hypot(y), x.maximum(y), x + y
    cross, wide, tall = square + 3 * x.minimum(y), x.maximum(2 * y), y.maximum(2 * x)
    outlines = torch.stack([disc, square, diamond, cross, wide, tall])
    return (outlines + disc / 100).argsort(dim=-1, stable=True).argsort(dim=-1).float()


class Canvas(nn.Module):
    """Paint each object in its kind's colour and shape, with a fresh place and size.

    With `constant_area`, every picture holds the same ink, in equal shares for the kinds in it.
    """

    orders: Tensor
    colours: Tensor

    def __init__(self, n_kinds: int, max_count: int, constant_area: bool = False) -> None:
        super().__init__()
        self.n_kinds, self.constant_area = n_kinds, constant_area
        self.n_cells = ceil(sqrt(1.5 * n_kinds * max_count))
        hues = torch.tensor([hsv_to_rgb(kind / n_kinds, 1, 1) for kind in range(n_kinds)]).float()
        # The last row is for empty cells.
        colours = torch.cat([hues / hues.sum(dim=1, keepdim=True), torch.zeros(1, 3)])
        self.register_buffer("colours", colours, persistent=False)
        self.register_buffer("orders", _painting_orders(), persistent=False)

    def forward(self, counts: Tensor) -> Tensor:
        """Map counts [batch, kind] to pictures [batch, colour, height, width]."""
        check_counts(counts, self.n_kinds)
        objects = list_objects(counts, self.n_cells**2)
        kinds = objects.gather(1, torch.rand(objects.shape, device=counts.device).argsort(dim=1))
        n_shapes, n_centres, _ = self.orders.shape
        orders = self.orders[kinds % n_shapes, torch.randint_like(kinds, n_centres)]
        ink = (self._areas(counts, kinds)[..., None] - orders).clamp(0, 1)
        cells = (ink[..., None] * self.colours[kinds][:, :, None]).view(
            len(counts), self.n_cells, self.n_cells, _CELL, _CELL, 3
        )
        side = self.n_cells * _CELL
        return cells.transpose(2, 3).reshape(len(counts), side, side, 3).permute(0, 3, 1, 2)

    def _areas(self, counts: Tensor, kinds: Tensor) -> Tensor:
        sizes = 0.5 + torch.rand(kinds.shape, device=kinds.device)
        if not self.constant_area:
            return _USUAL_AREA * sizes
        totals = sizes.new_zeros(len(kinds), self.n_kinds + 1).scatter_add(1, kinds, sizes)
        n_present = (counts > 0).sum(dim=1, keepdim=True)
        return _CONSTANT_AREA * sizes / totals.gather(1, kinds) / n_present


class ImageEncoder(nn.Module):
    """Paint the set on `canvas`, and encode the picture with a small convolutional network."""

    def __init__(
        self, canvas: Canvas, hidden_size: int, layer_norm: bool = True, *, init: str = "torch"
    ) -> None:
        super().__init__()
        self.canvas = canvas
        # Without biases the background stays silent, and does not drown the few objects.
        self.features = nn.Sequential(
            nn.Conv2d(3, 16, kernel_size=4, stride=2, padding=1, bias=False),
            nn.ReLU(),
            nn.Conv2d(16, 32, kernel_size=4, stride=2, padding=1, bias=False),
            nn.ReLU(),
        )
        self.project = nn.Sequential(
            nn.Linear(32, hidden_size), nn.Tanh(), nn.Linear(hidden_size, hidden_size)
        )
        self.norm = normaliser(hidden_size, layer_norm)
        if init == "tuned":
            for weights in self.features.parameters():
                nn.init.kaiming_normal_(weights)
            # Biases would outweigh the pictures, and every set would get the same message.
            for layer in ("0", "2"):
                nn.init.zeros_(self.project.get_parameter(f"{layer}.bias"))

    def forward(self, counts: Tensor, aux_input: AuxInput = None) -> Tensor:
        """Map counts [batch, kind] to [batch, hidden]."""
        pieces = counts.split(_PICTURES_AT_ONCE)
        totals = [self.features(self.canvas(piece)).sum(dim=(2, 3)) for piece in pieces]
        pooled = torch.cat(totals) / _FEATURES_PER_CELL
        return self.norm(self.project(pooled))
