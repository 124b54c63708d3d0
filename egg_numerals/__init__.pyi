from .config.definition import GameDefinition as GameDefinition
from .launch.command import run_command as run_command
from .launch.run import play as play
from .launch.trained import Run as Run
from .launch.trained import load_run as load_run
from .studies.folders import read_study as read_study
from .studies.runner import run_study as run_study

__version__: str
