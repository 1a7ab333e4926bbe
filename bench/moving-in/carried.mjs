// How much of promptfoo's examples an import carries. Only with --run-code does it run any of their code.
// Usage: node bench/moving-in/carried.mjs CHECKOUT [--run-code] [--json]
import { resolve } from 'node:path';
import { Docket, InputError } from '../../dist/index.js';
import { withFolder } from '../support.mjs';
import { assertionsIn, configsIn } from './examples.mjs';

const checkout = resolve(process.argv[2]);
const options = process.argv.includes('--run-code') ? { runCode: true } : {};

/** An import ends by loading the suite that it wrote. The assertions of a config that is refused count as lost. */
async function measured(docket, config, out) {
  try {
    return { config, ...(await docket.import('promptfoo', config, { out, ...options })) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const lost = { total: assertionsIn(config).length, converted: 0 };
    return { config, refused: error.message, assertions: lost, written_assertions: lost, not_converted: [] };
  }
}

const results = await withFolder({}, async (cwd) => {
  const docket = new Docket({ cwd });
  const all = [];
  for (const config of configsIn(checkout)) all.push(await measured(docket, config, `suite-${all.length}`));
  await docket.close();
  return all;
});

const isStandIn = ({ systems }) => systems?.[0] === 'stand_in';

function share(key, counts = () => true) {
  const [converted, total] = ['converted', 'total'].map((part) =>
    results.filter(counts).reduce((sum, result) => sum + (result[key]?.[part] ?? 0), 0),
  );
  return `${converted} of ${total} (${((100 * converted) / total).toFixed(1)}%)`;
}

if (process.argv.includes('--json')) console.log(JSON.stringify(results));
else {
  const causes = new Map();
  for (const { kind, type, why } of results.flatMap((result) => result.not_converted)) {
    const cause = `${kind} ${type}: ${why}`;
    causes.set(cause, (causes.get(cause) ?? 0) + 1);
  }
  for (const [cause, count] of [...causes].sort((a, b) => a[1] - b[1])) console.log(count, cause);
  const configs = (holds) => results.filter(holds).length;
  console.table({
    configs: results.length,
    'imported, and the suite loads': configs(({ refused }) => !refused),
    whole: configs(({ complete }) => complete),
    'only a stand-in': configs(isStandIn),
    'assertions as written': share('written_assertions'),
    'of those, in suites with only a stand-in': share('written_assertions', isStandIn),
    'assertions, once for each case': share('assertions'),
    'of those, only a score': results.reduce((sum, result) => sum + (result.tracked_assertions ?? 0), 0),
  });
}
