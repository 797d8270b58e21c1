import threading
import time
from functools import partial
from itertools import islice
from types import SimpleNamespace

from tests.ui.headless import Page
from threecoin.hosts.streamlit import threads
from threecoin.ui.state import jobs
from threecoin.ui.views import starts

Jobs = partial(jobs.Jobs, threads.Threads())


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
    jobs.drop_unasked_since(time.monotonic() + 2)
    assert closed.finished.wait(30)
    assert closed.result == "rough"


def test_cancel_stops_the_work_and_it_stays_stopped():
    jobs = Jobs()
    job = jobs.ask("map", 1, endless, 0)
    job.cancelled = True
    stopped = job.finished.wait(5)  # sooner than it would count as abandoned
    assert (stopped, jobs.ask("map", 1, endless, 0)) == (True, job)


def test_long_jobs_take_turns():
    working, company = set(), []

    def work(progress):
        time.sleep(0.08)  # a short job needs no turn
        for _ in range(12):
            progress(0.5)
            working.add(threading.current_thread())
            time.sleep(0.01)
            company.append(len(working))
            working.remove(threading.current_thread())
        yield "done"

    for job in [Jobs().ask("map", 1, work, 0) for _ in range(3)]:
        assert job.finished.wait(30)
    assert company == [1] * 36


def test_a_long_run_shares_its_turns_with_its_own_visitors_map_only(monkeypatch):
    monkeypatch.setattr(threads, "_LONG_SECONDS", 0.1)

    def run(progress):
        while True:
            progress(0.5)
        yield

    def sharpening(progress):
        yield "rough"
        time.sleep(0.08)
        progress(0.5)
        yield "fine"

    ours, theirs = Jobs(), Jobs()
    running = ours.ask("run", 1, run, 0.2)
    waiting = theirs.ask("map", 1, sharpening, 0)
    assert ours.ask("map", 1, sharpening, 10).result == "fine"
    time.sleep(0.2)
    assert (running.busy, waiting.result, waiting.task.ahead, waiting.pause) == (True, "rough", 1, 250)
    ours.forget_all()
    assert waiting.finished.wait(30)


def test_only_public_work_is_shared_and_one_visitors_cancel_leaves_it_to_the_others():
    first, second, third = Jobs(), Jobs(), Jobs()
    ours, theirs = (jobs.ask("map", "saxony", endless, 0, public=True) for jobs in (first, second))
    assert ours.task is theirs.task is not third.ask("map", "saxony", endless, 0).task
    third.forget_all()
    first.cancel("map")
    assert not theirs.finished.wait(0.3)
    second.forget_all()
    assert theirs.finished.wait(5)


def test_in_a_crowd_the_map_begins_with_a_rougher_look_and_goes_on_as_it_would_alone(monkeypatch):
    def sides(crowd):
        monkeypatch.setattr(jobs, "_CROWD", crowd)
        tasks = []
        runner = SimpleNamespace(start=tasks.append, wait=lambda *_: None)
        visit = Page("model=gaussians&example=lesser-maximum", runner=runner).visit
        starts._map_job(visit).task.dropped = True  # so that the next visitor does not share it
        return [len(overview.cells.x) for overview in islice(tasks[-1].work(lambda _: None), 2)]

    alone, crowded = sides(10**6), sides(0)
    assert crowded[0] < crowded[1] == alone[0]
