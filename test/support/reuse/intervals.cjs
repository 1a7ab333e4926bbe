// An interval that Docket leaves to the end of its process would keep that whole copy of its code in memory.
const started = new Set();

/** Stands for `setInterval` in code that starts afresh. */
exports.trackedInterval = (...args) => {
  const interval = setInterval(...args);
  started.add(interval);
  return interval;
};

exports.clearIntervals = () => {
  for (const interval of started) clearInterval(interval);
  started.clear();
};
