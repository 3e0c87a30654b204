// Runs the Octane suites that were loaded before it, and prints each throughput score.
// A program that finds its own result wrong throws.

BenchmarkSuite.RunSuites({
  NotifyResult(name, score) {
    if (!name.endsWith('Latency')) print(`score ${score}`);
  },
  NotifyError(name, error) {
    throw error;
  },
});
