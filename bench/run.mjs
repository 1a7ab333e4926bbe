// Runs the benchmarks named as arguments, or all of them. Every figure is a ratio within this run.
import { cpus } from 'node:os';

const BENCHMARKS = [
  'throughput',
  'peers',
  'try',
  'functions',
  'rank',
  'busy',
  'conversations',
  'python',
  'start-up',
  'web',
  'load-cases',
  'pool',
  'scale',
  'many-cases',
  'million-cases',
  'gate-worlds',
  'wrong-references',
  'score-worlds',
  'install',
];

/** Rows of the above that can run alone. */
const PARTS = { grid: ['web', 'measureGrid'], 'load-million': ['million-cases', 'measureLoading'] };

const names = process.argv.length > 2 ? process.argv.slice(2) : BENCHMARKS;
const unknown = names.filter((name) => !BENCHMARKS.includes(name) && !PARTS[name]);
if (unknown.length > 0) {
  console.error(
    `There is no benchmark ${unknown.join(', ')}. They are: ${[...BENCHMARKS, ...Object.keys(PARTS)].join(', ')}.`,
  );
  process.exit(2);
}

console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0].model}`);
for (const name of names) {
  const [file, exported] = PARTS[name] ?? [name, 'measure'];
  const measure = (await import(`./${file}.mjs`))[exported];
  console.log(`\n${name}`);
  for (const { work, ratio, target, met, detail } of await measure()) {
    console.log(`  ${met ? 'met   ' : 'MISSED'}  ${work}: ${ratio.toPrecision(3)} (${target}; ${detail})`);
  }
}
