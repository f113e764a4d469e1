import pytest


@pytest.fixture(scope="session", autouse=True)
def private_seed(tmp_path_factory):
    """Tests never read or make the secret seed of whoever runs them, and theirs never changes."""
    data = tmp_path_factory.mktemp("data")
    (data / "grader").mkdir()
    (data / "grader" / "reinforcement-learning.seed").write_text("5eed" * 16)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(data))
        yield
