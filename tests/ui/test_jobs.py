import threading
import time

from threecoin.ui.state.jobs import Jobs


def endless(progress):
    yield "rough"
    while True:
        progress(0.5)


def test_a_result_is_kept_until_its_key_changes():
    jobs, calls = Jobs(), []

    def work(_):
        calls.append(threading.current_thread())
        yield len(calls)

    assert [jobs.ask("sum", key, work, 30).result for key in "aab"] == [1, 1, 2]


def test_work_stops_when_it_is_replaced_or_no_longer_asked_for():
    jobs = Jobs()
    replaced, closed = jobs.ask("map", 1, endless, 0), jobs.ask("map", 2, endless, 0)
    assert replaced.finished.wait(30)
    assert not closed.finished.is_set()
    jobs.drop_unasked_since(time.monotonic() + 1)
    assert closed.finished.wait(30)
    assert closed.result == "rough"
