"""Emergent numerals: set games, iterated learning and language metrics for EGG."""

# Each name loads on first use, since some need torch.
lazy from egg_numerals.config.definition import GameDefinition
lazy from egg_numerals.launch.command import run_command
lazy from egg_numerals.launch.run import play
lazy from egg_numerals.launch.trained import Run, load_run
lazy from egg_numerals.studies.folders import read_study
lazy from egg_numerals.studies.runner import run_study

__version__ = "0.2.0"
__all__ = ["GameDefinition", "Run", "load_run", "play", "read_study", "run_command", "run_study"]
