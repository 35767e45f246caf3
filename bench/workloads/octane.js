// Runs the one Octane suite that is loaded, with its own checks, and prints its score last.

if (FIXED_WORK) {
  BenchmarkSuite.config.doWarmup = false;
  BenchmarkSuite.config.doDeterministic = true;
  for (const benchmark of BenchmarkSuite.suites[0].benchmarks) {
    benchmark.deterministicIterations = Math.ceil(benchmark.deterministicIterations / 10);
    benchmark.minIterations = 1;
  }
}

BenchmarkSuite.RunSuites({
  NotifyResult(name, score) {
    if (!name.endsWith('Latency')) print(`score ${score}`);
  },
  NotifyError(name, error) {
    throw error;
  },
});
