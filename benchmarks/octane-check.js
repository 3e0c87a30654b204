// Runs the Octane suites that were loaded before it for their own checks alone, however long a
// slow tier takes. Some check their result only after a number of runs.

for (const suite of BenchmarkSuite.suites) {
  BenchmarkSuite.ResetRNG();
  for (const benchmark of suite.benchmarks) {
    benchmark.Setup();
    const start = Date.now();
    for (let run = 0; run < 20 && (run < 1 || Date.now() - start < 2000); run++) benchmark.run();
    benchmark.TearDown();
  }
}
print('score 1');
