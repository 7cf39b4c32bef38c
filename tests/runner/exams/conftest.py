import pytest

from tumorules.runner.demo.phantom import make_phantom


@pytest.fixture(scope="session")
def head():
    return make_phantom(spacing=(2.0, 2.0, 4.0))
