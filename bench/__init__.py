"""Benchmarks. Every figure in docs/run/performance.md comes from `make bench`."""
