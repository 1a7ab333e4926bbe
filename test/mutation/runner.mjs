import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect } from 'expect';

const SLOW =
  /thirds that cancel|175b_finetuning|noisy unchanged scores|that any cap gives|lifts no block of|with a confidence hold/;
const require = createRequire(import.meta.url);

const MOST_MUTANTS = 100_000;

/** The mutant that is switched on, and how often each was reached in the first run. */
const mutant = {
  id: -1,
  left: Infinity,
  reached: new Float64Array(MOST_MUTANTS),
  hit() {
    if (this.left-- <= 0) throw new Error('The mutant loops without end.');
    return true;
  },
};

/** Stryker's switches and counters make the tests 25 times slower. These take their place. */
function compile(counting) {
  const count = (ids) => ids.replace(/"(\d+)"/g, 'mutant.reached[$1]++');
  const code = readFileSync('tests.cjs', 'utf8')
    .replace(/stryMutAct_\w+\("(\d+)"\)/g, '(mutant.id === $1 && mutant.hit())')
    .replace(/stryCov_\w+\(("[^)]+)\)/g, (_, ids) => (counting ? count(ids) : '0'));
  return new Function('mutant', 'require', '__dirname', 'test', 'describe', 'beforeAll', 'expect', code);
}

function takeCoverage() {
  const coverage = Object.fromEntries([...mutant.reached.entries()].filter(([, times]) => times > 0));
  mutant.reached.fill(0);
  return coverage;
}

/** Evaluates the bundled tests, and gives them without running them. */
function collect(bundle) {
  const tests = [];
  const withEach = (add) =>
    Object.assign(add, {
      skip: () => undefined,
      each: (rows) => (name, body) => {
        for (const row of rows) add(`${name} ${JSON.stringify(row)}`, () => body(...[row].flat()));
      },
    });
  const test = withEach((name, body) => SLOW.test(name) || tests.push({ id: String(tests.length), name, body }));
  const describe = withEach((_, body) => body());
  bundle(mutant, require, process.cwd(), test, describe, (body) => body(), expect);
  return tests;
}

function failureOf(work) {
  try {
    work();
    return null;
  } catch (error) {
    return String(error);
  }
}

/** Jest loads itself and every module again for each mutant, which takes ten times as long as the tests do. */
class Runner {
  bundle = compile(false);

  capabilities() {
    return { reloadEnvironment: true };
  }

  async dryRun() {
    const collected = collect(compile(true));
    const mutantCoverage = { static: takeCoverage(), perTest: {} };
    const tests = collected.map(({ id, name, body }) => {
      const start = performance.now();
      const failureMessage = failureOf(body);
      const timeSpentMs = performance.now() - start;
      mutantCoverage.perTest[id] = takeCoverage();
      return { id, name, status: failureMessage ? 1 : 0, failureMessage, timeSpentMs };
    });
    return { status: 'complete', tests, mutantCoverage };
  }

  async mutantRun(options) {
    const { activeMutant, mutantActivation, testFilter, hitLimit } = options;
    const isFresh = !this.tests;
    this.tests ??= collect(this.bundle);
    Object.assign(mutant, { id: Number(activeMutant.id), left: hitLimit ?? Infinity });
    let current;
    let nrOfTests = 0;
    const failureMessage = failureOf(() => {
      for (current of mutantActivation === 'static' ? collect(this.bundle) : this.tests) {
        if (testFilter && !testFilter.includes(current.id)) continue;
        nrOfTests++;
        current.body();
      }
    });
    mutant.id = -1;
    if (!failureMessage) return { status: 'survived', nrOfTests };
    // A mutant can leave a shared value changed, which must not pass for the death of the next one.
    if (!isFresh && current && failureOf(this.tests[current.id].body)) {
      this.tests = undefined;
      return this.mutantRun(options);
    }
    return { status: 'killed', killedBy: current ? [current.id] : [], failureMessage, nrOfTests };
  }
}

export const strykerPlugins = [{ kind: 'TestRunner', name: 'in-process', injectableClass: Runner }];
