import pytest
import torch

from egg_numerals import engine


def pytest_configure(config):
    config.addinivalue_line("markers", "egg: needs real EGG as the engine")
    torch.set_num_threads(1)


def pytest_report_header():
    return f"engine: {engine.NAME}"


def pytest_runtest_setup(item):
    if item.get_closest_marker("egg") and engine.NAME != "egg":
        pytest.skip("needs real EGG, and the engine is the built-in one")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
