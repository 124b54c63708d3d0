"""Small languages as researchers save theirs. The right values come from SciPy and editdistance."""

import json
import re
import shlex
from pathlib import Path

import pytest

from egg_numerals.cli import main
from egg_numerals.results import flatten

FIELD = Path(__file__).parents[1] / "data" / "field"
CASES = json.loads((FIELD / "expected.json").read_text())
# Those with two sensible readings, and the flag that gives the one that was meant.
REFUSED = {
    "stray_space.csv": "--symbols characters",
    "log_columns.csv": "--meaning_columns concept",
    "one_symbol_ids.csv": "--symbols spaces",
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_file_from_the_field_gives_the_right_values(capsys, case):
    command = ["analyze", str(FIELD / case["file"]), "--json", *shlex.split(case["flags"])]
    if flag := REFUSED.get(case["file"]):
        assert case["may_refuse"]
        with pytest.raises(SystemExit, match="2"):
            main(command)
        assert re.search(rf"{flag}\b(?!,\w)", capsys.readouterr().err)
        command += flag.split()
    main(command)
    report = flatten(json.loads(capsys.readouterr().out))
    for key, value in case["right"].items():
        assert report[key] == (pytest.approx(value, abs=1e-6) if type(value) is float else value)
