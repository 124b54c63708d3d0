"""All that an exact resume needs, in a file that loads without running any code."""

from copy import deepcopy
from dataclasses import asdict, dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from egg_numerals.errors import InputError, RunError
from egg_numerals.files import replacing
from egg_numerals.migrations import format_1_agents
from egg_numerals.training.optimizers import optimizer_name

# An optimiser that goes on from a checkpoint still obeys these flags.
_SET_BY_FLAGS = "betas", "weight_decay"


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

    def divergence(self) -> RunError:
        return RunError(
            f"training turned NaN or infinite at step {self.steps} ({self.phase} phase of "
            f"generation {self.generation}): try a lower --lr, or --grad_norm"
        )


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
    # Those of the run, as far as they are known. A file of EGG's has none.
    options: dict[str, Any] = field(default_factory=dict)
    buffers: dict[str, Tensor] = field(default_factory=dict)  # Those that a state_dict omits.

    @classmethod
    def of(cls, progress: Progress, game: nn.Module, optimizer: Optimizer) -> Checkpoint:
        temperature = getattr(game.sender, "temperature", None)
        annealed = (
            None
            if temperature is None or isinstance(temperature, nn.Parameter)
            else float(temperature)
        )
        state = game.state_dict()
        buffers = {name: values for name, values in game.named_buffers() if name not in state}
        return deepcopy(cls(progress, state, optimizer.state_dict(), annealed, buffers=buffers))

    def restore_agents(self, game: Any) -> None:
        lazy = {name for name, weights in game.named_parameters() if nn.parameter.is_lazy(weights)}
        expected, found = (
            {name: list(weights.shape) for name, weights in state.items() if name not in lazy}
            for state in (game.state_dict(), self.model_state_dict)
        )
        for name in expected | found:
            if expected.get(name) != found.get(name):
                raise InputError(
                    f"the checkpoint holds other agents: {name} is {found.get(name, 'absent')} "
                    f"there, and {expected.get(name, 'absent')} here"
                )
        game.load_state_dict(self.model_state_dict)
        for name, values in game.named_buffers():
            if name in self.buffers and self.buffers[name].shape == values.shape:
                values.copy_(self.buffers[name])
        if self.temperature is not None:
            game.sender.temperature = self.temperature

    def restore_optimizer(self, optimizer: Optimizer) -> None:
        saved, groups = self.optimizer_state_dict["param_groups"], optimizer.param_groups
        if (then := optimizer_name(saved)) != (now := optimizer_name(groups)):
            raise InputError(
                f"the checkpoint was trained with another --optimizer: {then}, not {now}"
            )
        if [len(group["params"]) for group in saved] != [len(group["params"]) for group in groups]:
            raise InputError("the checkpoint trained other weights, or at rates of other parts")
        # A later version of an optimiser may have settings that the saved one lacked.
        merged = [
            group | {name: value for name, value in old.items() if name not in _SET_BY_FLAGS}
            for group, old in zip(groups, saved, strict=True)
        ]
        optimizer.load_state_dict({**self.optimizer_state_dict, "param_groups": merged})

    def save(self, path: Path) -> None:
        # Through memory, so that a full disk is an OSError that says so.
        content = BytesIO()
        torch.save(_without_numpy({**vars(self), "progress": asdict(self.progress)}), content)
        with replacing(path) as draft:
            draft.write_bytes(content.getbuffer())

    @classmethod
    def load(cls, path: Path) -> Checkpoint:
        """Read a checkpoint of ours or of EGG's CheckpointSaver."""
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
            if "split" in saved:
                groups, weights = (
                    saved["optimizer_state_dict"]["param_groups"],
                    saved["model_state_dict"],
                )
                known = saved.pop("split") | {"optimizer": optimizer_name(groups)}
                saved["options"] = known | format_1_agents(weights)
            return cls(**{**saved, "progress": Progress(**saved["progress"])})
        except Exception as error:
            raise InputError(
                f"{path} is damaged, or is not a checkpoint ({type(error).__name__})"
            ) from error


def _without_numpy(value: Any) -> Any:
    """A callback may set a rate to one of NumPy's numbers, which a safe load would refuse."""
    if isinstance(value, dict):
        value.update({name: _without_numpy(own) for name, own in value.items()})
    elif isinstance(value, list) or type(value) is tuple:
        return type(value)(map(_without_numpy, value))
    return value.item() if isinstance(value, np.generic) else value
