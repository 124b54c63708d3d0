"""What happens between two generations' play."""

from dataclasses import dataclass, fields
from math import ceil

from egg_numerals.config.flags import checked
from egg_numerals.config.options import Options


@dataclass(frozen=True)
class Schedule:
    """The flags of the same names say what each field means."""

    n_generations: int
    bottleneck: float = 0.5
    transmission: str = "greedy"
    reset: str = "both"
    learn_epochs: int = 40
    learn_batch_size: int = 128
    warmup_epochs: int = 3
    learn_input: str = "target"
    warmup_messages: str = "sample"

    def __post_init__(self) -> None:
        checked(vars(self))

    @classmethod
    def of(cls, options: Options) -> Schedule:
        return cls(**{field.name: getattr(options, field.name) for field in fields(cls)})

    def renews(self, agent: str) -> bool:
        return self.reset in (agent, "both")

    def lesson_size(self, n_meanings: int) -> int:
        return max(1, round(self.bottleneck * n_meanings))

    def lesson_batches(self, n_meanings: int) -> int:
        """Return the steps of one pass over what is passed on of `n_meanings`."""
        return ceil(self.lesson_size(n_meanings) / self.learn_batch_size)
