"""Print the ratios and timings of docs/performance.md. It needs an idle machine.

python -m benchmarks --author PATH/TO/EmergentNumerals
"""

import argparse
import os
import platform
import subprocess
import sys
from importlib.metadata import version

WITH_AUTHOR = ("parity", "learning", "training")
PARTS = (*WITH_AUTHOR, "populations", "defaults", "topsim", "measures", "features", "workers")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", action="append", choices=PARTS, help="repeatable (default: all)")
args, flags = parser.parse_known_args()
if flags and set(args.only or PARTS).isdisjoint(WITH_AUTHOR):
    parser.error(f"give {flags[0]} to the part itself: python -m benchmarks.{args.only[0]}")

print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}", end="")
print(f", torch {version('torch')}")
for part in args.only or PARTS:
    print(f"\n== {part}", flush=True)
    own_flags = flags if part in WITH_AUTHOR else []
    subprocess.run([sys.executable, "-m", f"benchmarks.{part}", *own_flags], check=True)
