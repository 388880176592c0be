from multiprocessing import spawn

from tripot.running.spawning import main_hidden


def children_import_main():
    return any("main" in key for key in spawn.get_preparation_data("child"))


def test_main_is_hidden_until_the_last_pool_closes_whatever_the_order(monkeypatch):
    monkeypatch.setattr("__main__.__file__", "study.py", raising=False)
    first, second = main_hidden(), main_hidden()
    first.__enter__(), second.__enter__()
    first.__exit__(None, None, None)
    assert not children_import_main()
    second.__exit__(None, None, None)
    assert children_import_main()
