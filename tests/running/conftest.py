import pytest

import tripot
from batches import EXPERIMENT, tables


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    (folder / "study.toml").write_text(EXPERIMENT)
    tripot.run(folder / "study.toml", out=folder)
    assert len(tables(folder)) == 3
    return folder
