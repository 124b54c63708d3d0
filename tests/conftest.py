import pytest
import torch
from matplotlib.figure import Figure

from egg_numerals import engine
from egg_numerals.reports import page


def pytest_configure(config):
    config.addinivalue_line("markers", "egg: needs real EGG as the engine")
    config.addinivalue_line("markers", "drawn(name): draw all charts, or the figures of one name")
    torch.set_num_threads(1)


def pytest_report_header():
    return f"engine: {engine.NAME}"


def pytest_runtest_setup(item):
    if item.get_closest_marker("egg") and engine.NAME != "egg":
        pytest.skip("needs real EGG, and the engine is the built-in one")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(autouse=True)
def blank_charts(request, monkeypatch):
    """Drawing takes most of a tiny run's time, so only some tests do it."""
    drawn, savefig = request.node.get_closest_marker("drawn"), Figure.savefig
    if drawn and not drawn.args:
        return

    def save(figure, to, **how):
        is_drawn = drawn and drawn.args[0] in to.name
        return savefig(figure, to, **how) if is_drawn else to.write_text("blank")

    monkeypatch.setattr(Figure, "savefig", save)
    monkeypatch.setitem(page._template().globals, "as_svg", lambda chart: "")
