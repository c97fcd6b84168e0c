"""Reruns the papers' tables on public data: `python -m experiments --help`."""
