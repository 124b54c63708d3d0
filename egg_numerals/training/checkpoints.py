"""All that an exact resume needs, in a file that loads without running any code."""

from copy import deepcopy
from dataclasses import asdict, dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from egg_numerals.errors import InputError
from egg_numerals.files import replacing
from egg_numerals.results import RunFolder


@dataclass
class Progress:
    """Where a run stands, between two epochs."""

    generation: int = 1
    phase: str = "play"
    epoch: int = 0  # Finished epochs of this phase.
    epochs_played: int = 0  # Over all generations.
    steps: int = 0
    smoothed_acc: float = 0.0
    streak: int = 0  # Evaluations in a row that were good enough to stop at.
    has_stopped: bool = False
    # What the last generation passed on: `rows` of the meanings, and their `messages`.
    lesson: dict[str, Tensor] = field(default_factory=dict)


class _EggCheckpoint(NamedTuple):
    """What EGG's CheckpointSaver pickles."""

    epoch: int
    model_state_dict: dict[str, Tensor]
    optimizer_state_dict: dict[str, Any]
    optimizer_scheduler_state_dict: Any


@dataclass
class Checkpoint:
    progress: Progress
    model_state_dict: dict[str, Tensor]
    optimizer_state_dict: dict[str, Any]
    temperature: float | None = None  # A callback may have annealed it.
    n_records: int = 0
    seconds: float = 0.0
    # The options that decide which meanings these agents were trained on.
    split: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, progress: Progress, game: nn.Module, optimizer: Optimizer) -> "Checkpoint":
        temperature = getattr(game.sender, "temperature", None)
        annealed = None if isinstance(temperature, Tensor) else temperature
        return deepcopy(cls(progress, game.state_dict(), optimizer.state_dict(), annealed))

    def restore_agents(self, game: Any) -> None:
        expected, found = (
            {name: list(weights.shape) for name, weights in state.items()}
            for state in (game.state_dict(), self.model_state_dict)
        )
        for name in expected | found:
            if expected.get(name) != found.get(name):
                raise InputError(
                    f"the checkpoint holds other agents: {name} is {found.get(name, 'absent')} "
                    f"there, and {expected.get(name, 'absent')} here"
                )
        game.load_state_dict(self.model_state_dict)
        if self.temperature is not None:
            game.sender.temperature = self.temperature

    def restore_optimizer(self, optimizer: Optimizer) -> None:
        saved = self.optimizer_state_dict["param_groups"]
        if len(saved) != len(optimizer.param_groups) or optimizer.defaults.keys() - saved[0].keys():
            raise InputError("the checkpoint was trained with another --optimizer")
        optimizer.load_state_dict(self.optimizer_state_dict)

    def save(self, path: Path) -> None:
        # Through memory, so that a full disk is an OSError that says so.
        content = BytesIO()
        torch.save({**vars(self), "progress": asdict(self.progress)}, content)
        with replacing(path) as draft:
            draft.write_bytes(content.getbuffer())

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        """Read a checkpoint of ours or of EGG's CheckpointSaver, or that of a run folder."""
        path = RunFolder(path).checkpoint_path if path.is_dir() else path
        if not path.is_file():
            raise InputError(f"there is no checkpoint at {path}")
        content = BytesIO(path.read_bytes())
        try:
            with torch.serialization.safe_globals(
                [(_EggCheckpoint, "egg.core.callbacks.Checkpoint")]
            ):
                saved = torch.load(content, map_location="cpu", weights_only=True)
            if isinstance(saved, _EggCheckpoint):
                progress = Progress(epoch=saved.epoch, epochs_played=saved.epoch)
                return cls(progress, saved.model_state_dict, saved.optimizer_state_dict)
            return cls(**{**saved, "progress": Progress(**saved["progress"])})
        except Exception as error:
            raise InputError(
                f"{path} is damaged, or is not a checkpoint ({type(error).__name__})"
            ) from error
