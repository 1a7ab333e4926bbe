/** Most of a test run's code ends before its optimised form pays for itself, so V8 makes less of that. */
const SHORT_LIVED = [
  '--interrupt-budget=400000',
  '--max-inlined-bytecode-size-cumulative=200',
  '--liftoff-only',
  '--no-flush-bytecode',
];

/** Later versions have other flags. */
exports.LESS_OPTIMISING = process.version.startsWith('v20.') ? SHORT_LIVED : [];
/** Nor does collecting the garbage of a start pay, or shrinking the heap whenever a process waits. */
exports.ROOMY = [
  '--min-semi-space-size=32',
  '--max-semi-space-size=32',
  '--initial-old-space-size=256',
  '--no-memory-reducer',
];
/** Moving Node's own code to large pages pays only in a process that stays. */
exports.LARGE_PAGES = '--use-largepages=silent';
