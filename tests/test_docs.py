"""The manual's snippets print what it says, its commands are accepted, and its links work."""

import re
import shlex
from functools import partial
from importlib import import_module
from io import StringIO
from pathlib import Path

import pytest

from egg_numerals.arguments import ArgumentParser
from egg_numerals.cli import COMMANDS
from egg_numerals.config.defaults import resolve
from egg_numerals.config.definition import definition_of, find_game
from egg_numerals.launch.command import parse
from egg_numerals.studies.grids import read_grid

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GRIDS = sorted(ROOT.glob("games/*/*.json"))


def found(pattern):
    return [
        pytest.param(page, match, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, match in enumerate(re.findall(pattern, page.read_text("utf-8"), re.M | re.S))
    ]


@pytest.mark.parametrize(("page", "code"), found(r"^```python\n(.*?)^```"))
def test_a_snippet_prints_what_the_page_says(tmp_path, monkeypatch, page, code):
    """That is the comment after each `print`, or else the block that follows the snippet."""
    monkeypatch.chdir(tmp_path)
    printed = StringIO()
    names = {"__name__": "snippet", "print": partial(print, file=printed)}
    exec(code, names)
    after = page.read_text("utf-8").partition(code)[2]
    block = re.match(r"```\n\n```text\n(.*?)\n```", after, re.S)
    said = block[1].split("\n") if block else re.findall(r"print\(.*\)  # (.*)", code)
    assert printed.getvalue().splitlines() == said
    assert len(names) > 3


@pytest.mark.parametrize(("page", "line"), found(r"^python -m (egg_numerals.*?[^\\])$"))
def test_a_command_is_accepted(page, line):
    module, *words = shlex.split(line.replace("\\\n", " ").replace("[--json]", ""))
    if module.startswith("egg_numerals.games."):
        game = module.rpartition(".")[2]
        given = parse(find_game(game), words)
        assert definition_of(resolve(game, given)).idle_flags(given) == []
    else:
        parser = ArgumentParser()
        import_module(COMMANDS[words[0]][0]).add_arguments(parser)
        assert parser.parse_known_args(words[1:])[1] == []
    grids = [word for word in words if word.startswith("games/") and "GRID" not in word]
    assert {ROOT / grid for grid in grids} <= set(GRIDS)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("path", GRIDS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_ready_grid_holds_runs_that_can_work(path):
    for cell in read_grid(path):
        assert resolve(cell.game, cell.flags).game == path.parent.name
        assert len(cell.seeds) >= 3
