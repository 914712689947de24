"""A log line and Prometheus metrics for every request."""

import time
from collections.abc import Iterator

from apiflask import APIFlask
from flask import Response, g, request
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from whywhere.web.context import caller_id
from whywhere.workspace import jobs, logs
from whywhere.workspace.store import Store


class QueueCollector(Collector):
    def __init__(self, store: Store) -> None:
        self._store = store

    def collect(self) -> Iterator[GaugeMetricFamily]:
        counts = GaugeMetricFamily("whywhere_jobs", "Jobs on record.", labels=["status"])
        for status, count in jobs.counts(self._store).items():
            counts.add_metric([status], count)
        yield counts
        waited = jobs.longest_wait(self._store).total_seconds()
        yield GaugeMetricFamily("whywhere_queue_seconds", "Age of the oldest queued job.", waited)


def register(app: APIFlask, store: Store) -> None:
    registry = app.extensions["metrics"] = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(QueueCollector(store))
    durations = Histogram(
        "whywhere_request_seconds", "Time to answer.", ["endpoint", "status"], registry=registry
    )

    @app.before_request
    def start() -> None:
        g.started = time.perf_counter()

    @app.after_request
    def finish(response: Response) -> Response:
        seconds, status = time.perf_counter() - g.started, response.status_code
        durations.labels(request.endpoint or "none", status).observe(seconds)
        if request.blueprint not in ("health", "pages"):
            # Never the path or the query: a view's address holds cell values.
            ids = {k: v for k, v in (request.view_args or {}).items() if isinstance(v, int)}
            facts = {"endpoint": request.endpoint, "status": status, "user": caller_id()}
            logs.event("request", **facts, **ids, milliseconds=round(1000 * seconds))
        return response
