"""A crowd's result does not depend on how many threads share it."""

import threading

import pytest

from engine import DataError, Simulation
from engine.core import threads
from tests.support import ROOT

GRAPH = {
    "parameters": {"speed": 0},
    "root": {
        "states": {"still": "idle", "going": {"clip": "walk"}},
        "transitions": [
            {"from": "still", "to": "going", "when": "speed > 0.2"},
            {"from": "going", "to": "still", "when": "speed < 0.1"},
        ],
    },
    "ik": [{"feet": "auto"}],
}


def played(monkeypatch, count):
    monkeypatch.setenv("FELLWALK_THREADS", str(count))
    walker = {
        "model": str(ROOT / "data/models/hero.glb"),
        "animator": {"graph": GRAPH},
        "character": {},
        "agent": {"wander": 5},
    }
    entities = {f"e{n}": walker | {"transform": {"position": [n - 5, "ground", n % 3]}} for n in range(11)}
    entities["hill"] = {"terrain": {"heights": [[0, 1, 0], [2, 3, 1], [0, 2, 0]], "size": [40, 40]}}
    heard = []
    with Simulation.from_yaml("entities:", overrides={"entities": entities}) as sim:
        for _ in range(240):
            sim.step()
            heard += [(event.name, event.entity.name) for event in sim.world.events.latest]
        return sim.state_hash(), heard


def test_the_hash_and_the_events_are_the_same_for_any_number(monkeypatch):
    monkeypatch.setattr(threads, "LEAST_SHARE", 2)
    alone = played(monkeypatch, 1)
    assert len({entity for name, entity in alone[1] if name == "state_exited"}) > 6
    assert played(monkeypatch, 2) == played(monkeypatch, 5) == alone


@pytest.mark.parametrize("rows, shares", [(0, 1), (499, 1), (500, 2), (100_000, 3)])
def test_shares_cover_the_rows_in_order_and_few_rows_use_no_thread(monkeypatch, rows, shares):
    monkeypatch.setenv("FELLWALK_THREADS", "3")
    together = threading.Barrier(shares)

    def work(_, first, end):
        together.wait(60)
        return range(first, end), threading.current_thread()

    parts = threads.in_shares(7, 7 + rows, work)
    assert [row for part, _ in parts for row in part] == list(range(7, 7 + rows))
    assert [thread is threading.current_thread() for _, thread in parts] == [True] + [False] * (shares - 1)


def test_a_share_whose_thread_never_runs_is_done_by_the_caller(monkeypatch):
    monkeypatch.setenv("FELLWALK_THREADS", "3")
    monkeypatch.setattr(threads, "_idle", [])
    monkeypatch.setattr(threading.Thread, "start", lambda _: None)
    calls = [threads.in_shares(0, 750, lambda *share: share, is_brief=True) for _ in range(50)]
    assert calls[0] == [(0, 0, 250), (1, 250, 500), (2, 500, 750)]
    assert calls[-1][0][2] > 650  # and it has learnt to keep most of the rows
    assert all(a[2] == b[1] < b[2] == c[1] < c[2] == 750 for a, b, c in calls)


def test_a_count_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv("FELLWALK_THREADS", "many")
    with pytest.raises(DataError, match="FELLWALK_THREADS"):
        threads.in_shares(0, 1000, lambda *_: None)


@pytest.mark.parametrize("failing", [0, 2])
def test_an_error_is_raised_once_every_share_has_ended_and_the_threads_go_on(monkeypatch, failing):
    monkeypatch.setenv("FELLWALK_THREADS", "3")
    together, has_failed, ended = threading.Barrier(3), threading.Event(), []

    def work(share, first, end):
        together.wait(60)
        if share == failing:
            has_failed.set()
            raise KeyError(share)
        ended.append(has_failed.wait(60))

    with pytest.raises(KeyError, match=str(failing)):
        threads.in_shares(0, 1000, work)
    assert ended == [True, True]
    running = threading.active_count()
    assert threads.in_shares(0, 1000, lambda share, *_: share) == [0, 1, 2]
    assert threading.active_count() <= running
