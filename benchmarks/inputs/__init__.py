"""Made-up inputs, for the benchmarks and the tests."""
