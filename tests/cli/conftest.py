import pytest
import walker_bag


@pytest.fixture(scope="session")
def bag(tmp_path_factory):
    return walker_bag.write(tmp_path_factory.mktemp("bag") / "walker.bag")


@pytest.fixture(scope="session")
def short_bag(tmp_path_factory):
    return walker_bag.write(tmp_path_factory.mktemp("bag") / "short.bag", range(3))
