"""Benchmarks. Every figure in docs/performance.md comes from `make bench`."""
