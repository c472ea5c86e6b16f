"""The machinery behind every call from the page: routes, limits, queues, jobs, and each visitor's workspace."""
