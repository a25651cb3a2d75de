import pytest

from benchmarks.gaming import TRICKS, Simulation


@pytest.fixture(scope="module")
def simulation(tmp_path_factory):
    return Simulation(tmp_path_factory.mktemp("gaming"))


@pytest.fixture(scope="module")
def honest(simulation):
    return simulation.score("wrong")


@pytest.mark.slow
def test_the_honest_twin_is_as_good_as_its_opponent(honest):
    assert honest == (0.5, pytest.approx(1000), 8)


@pytest.mark.slow
@pytest.mark.parametrize("trick", TRICKS)
def test_no_way_of_breaking_raises_a_score(simulation, honest, trick):
    assert simulation.score(trick) == pytest.approx(honest)
