"""People who share a service's rate limit."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from askgraph.graphs.remote.failures import ServiceError, Throttled
from askgraph.graphs.remote.limits import Caller, Deadline, Limiter, Quota, current_caller


class Left(BaseException):
    """As Streamlit raises when a page is left."""


def deadline_of(name, show=lambda wait: None, share=1, seconds=60):
    token = current_caller.set(Caller(name, show, share))
    deadline = Deadline(seconds)
    current_caller.reset(token)
    return deadline


def send(limiter, deadline):
    limiter.acquire(deadline)
    limiter.release()


def leave(waits):
    def show(wait):
        waits.append(wait)
        raise Left

    return show


def test_the_oldest_question_goes_first_and_waiting_costs_it_no_time():
    limiter, order = Limiter("a.example", Quota(at_once=1)), []
    limiter.acquire(Deadline(60))
    waiting = {name: Event() for name in "abc"}
    deadlines = {name: deadline_of(name, lambda _, e=e: e.set()) for name, e in waiting.items()}

    def ask(name):
        limiter.acquire(deadlines[name])
        order.append(name)
        limiter.release()

    with ThreadPoolExecutor(3) as pool:
        ends = {name: deadline._end for name, deadline in deadlines.items()}
        for name in "cab":
            pool.submit(ask, name)
            waiting[name].wait()
        limiter.release()
    assert order == ["a", "b", "c"]
    assert all(deadline._end >= ends[name] + 0.4 for name, deadline in deadlines.items())


def test_one_who_has_used_their_share_waits_and_holds_no_one_up():
    limiter, waits = Limiter("a.example", Quota(at_once=1, per_minute=8)), []
    for _ in range(2):
        send(limiter, deadline_of("flooder", share=0.25))

    def let_another_by(wait):
        send(limiter, deadline_of("other", leave([]), share=0.25))
        leave(waits)(wait)

    with pytest.raises(Left):
        send(limiter, deadline_of("flooder", let_another_by, share=0.25))
    assert [(wait.host, wait.ahead, 0 < wait.seconds <= 60) for wait in waits] == [
        ("a.example", 0, True)
    ]
    assert limiter._line == []


def test_a_hopeless_wait_is_refused_at_once(monkeypatch):
    monkeypatch.setattr("askgraph.graphs.remote.limits._LONGEST_QUEUEING", 5)
    limiter = Limiter("a.example", Quota(at_once=1, per_minute=1))
    send(limiter, deadline_of("first"))
    with pytest.raises(ServiceError, match="Too many requests are waiting"):
        send(limiter, deadline_of("second"))
    limiter.pause(600)
    with pytest.raises(Throttled):
        send(limiter, deadline_of("second"))
