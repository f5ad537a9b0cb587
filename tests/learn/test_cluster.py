"""A real Dask scheduler and two worker processes, on loopback."""

import os
import signal
import threading

import pytest
from distributed import Client, LocalCluster

from ullgram import Settings, evaluate_dictionary, format_grammar, learn_grammar, using_workers
from ullgram.corpus import arrays


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


def finished_tasks(client):
    return client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)


def test_commands_give_the_local_result(client, english_lines, ullgram, tmp_path):
    text, remote = tmp_path / "text.txt", ("--scheduler", client.scheduler.address)
    text.write_text("\n".join(english_lines))
    for command in (
        ("learn", text, "-o", tmp_path / "dict"),
        ("parse", tmp_path / "dict", "--input", text, "--format", "ull"),
    ):
        local = ullgram(*command).stdout, (tmp_path / "dict" / "4.0.dict").read_text()
        before = finished_tasks(client)
        there = ullgram(*command, *remote).stdout, (tmp_path / "dict" / "4.0.dict").read_text()
        assert there == local
        assert finished_tasks(client) > before


def test_counting_and_evaluation_give_the_local_result(client, english, tmp_path, monkeypatch):
    monkeypatch.setattr(arrays, "SHARD_TOKENS", 500)
    results = []
    for scheduler in (None, client.scheduler.address):
        monkeypatch.setenv("ULLGRAM_CACHE", str(tmp_path / str(len(results))))
        with using_workers(scheduler=scheduler):
            grammar = format_grammar(learn_grammar(english, Settings("mst-discrim")))
            results.append((grammar, evaluate_dictionary("fragment", ["link-S"]).as_json()))
    assert results[0] == results[1]


def test_a_worker_killed_midway_changes_nothing(client, english, monkeypatch):
    monkeypatch.setattr(arrays, "SHARD_TOKENS", 500)
    victim = min(client.run(os.getpid).values())
    midway, killed_at, done = finished_tasks(client) + 60, [], threading.Event()

    def kill():
        while not done.wait(0.005):
            if (count := finished_tasks(client)) >= midway:
                os.kill(victim, signal.SIGKILL)
                killed_at.append(count)
                return

    killer = threading.Thread(target=kill)
    killer.start()
    try:
        with using_workers(scheduler=client.scheduler.address):
            grammar = learn_grammar(english)
    finally:
        done.set()
        killer.join()
    assert killed_at and killed_at[0] < finished_tasks(client)
    assert grammar == learn_grammar(english)


def test_an_address_without_a_scheduler(ullgram):
    result = ullgram("parse", "tiny", "a dog", "--scheduler", "nonsense://", status=1)
    assert "no Dask scheduler answers" in result.stderr
