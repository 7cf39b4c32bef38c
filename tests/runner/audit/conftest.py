import shutil

import pytest

import tumorules
from tests.runner.audit import blocks


@pytest.fixture(scope="session")
def blocks_run(tmp_path_factory):
    """The result and the run folder of the blocks. Tests must not change either."""
    folder = tmp_path_factory.mktemp("blocks")
    exam, pack = blocks.save(folder)
    return tumorules.segment(exam, folder / "out", pack=pack), folder / "out"


@pytest.fixture
def out(blocks_run):
    return blocks_run[1]


@pytest.fixture
def copied(out, tmp_path):
    """A copy of the run folder, with the exam beside it."""
    return shutil.copytree(out.parent, tmp_path / "copy") / "out"
