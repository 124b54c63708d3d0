"""Print every ratio and timing of docs/performance.md. It needs an idle machine.

python -m benchmarks --author PATH/TO/EmergentNumerals
"""

import argparse
import os
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

PARTS = ("training", "topsim", "features", "workers")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", action="append", choices=PARTS, help="repeatable (default: all)")
args, training_flags = parser.parse_known_args()

print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}", end="")
print(f", torch {version('torch')}")
for part in args.only or PARTS:
    print(f"\n== {part}", flush=True)
    script = Path(__file__).with_name(f"{part}.py")
    subprocess.run([sys.executable, script, *training_flags * (part == "training")], check=True)
