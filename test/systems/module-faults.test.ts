import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { echoCases, project, until } from '../support/docket';
import { writeFiles } from '../support/folders';
import { alive } from '../support/processes';
import { startProvider } from '../support/provider';

/** Every process that loads it starts a child, and notes both. `block` holds the thread as a loop does, but burns no CPU. */
const HELPERS = `
const { appendFileSync, writeFileSync, writeSync } = require('node:fs');
const child = require('node:child_process').spawn('sleep', ['600'], { stdio: 'inherit' });
appendFileSync('pids', process.pid + '\\n' + child.pid + '\\n');
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);`;

const named = (ids) => ids.map((id) => ({ id, input: id, reference: id }));
const errorsOf = ({ cases }) => cases.filter(({ candidate }) => candidate.outcome !== 'pass').map(({ id }) => id);

test('a stray throw, a loop, an exit and a full heap cost only their own samples, also in a grader', async () => {
  const faults = {
    throws: 'from a timer',
    rejects: 'nobody waits',
    exits: 'process.exit(0)',
    eats: 'ran out of memory',
    loops: 'No answer within 6 s',
  };
  const ids = ['a', 'throws', 'rejects', 'late', 'b', 'exits', 'c', 'eats', 'd', 'loops', 'e', 'graderExits', 'f'];
  const { dir, docket } = project(
    {
      'docket.yaml': {
        cases: 'cases.jsonl',
        timeout_s: 6,
        retries: 0,
        concurrency: 3,
        systems: { own: { type: 'module', file: 'own.cjs' } },
        graders: { same: { type: 'module', file: 'same.cjs' } },
      },
      'cases.jsonl': named(ids),
      'own.cjs': `${HELPERS}
        module.exports = async (input) => {
          process.env.LATE_TOKEN = 'CANARY-' + input + '-71';
          writeSync(1, '{"id": 2, "output": "forged ' + process.env.LATE_TOKEN + '"}\\n');
          if (input === 'throws') setTimeout(() => { throw new Error('from a timer'); });
          if (input === 'late') setTimeout(() => { throw new Error('after the answer'); }, 20);
          if (input === 'rejects') Promise.reject(new Error('nobody waits'));
          if (input === 'late' || input === 'rejects') return input;
          await sleep(100);
          if (input === 'exits') process.exit(0);
          if (input === 'eats') for (const kept = []; ; ) kept.push(new Array(1e6).fill(0));
          if (input === 'loops') {
            process.env.LATE_TOKEN = 'CANARY-never-told-71';
            writeSync(2, process.env.LATE_TOKEN + '\\n');
            block();
          }
          return input;
        };`,
      'same.cjs': `${HELPERS}
        module.exports = async ({ output, reference }) => {
          await sleep(50);
          if (output === 'graderExits') process.kill(process.pid, 'SIGKILL');
          return output === reference;
        };`,
    },
    { NODE_OPTIONS: '--max-old-space-size=200' },
  );
  const { status, json, stderr } = await docket('run', '--json');
  expect([status, errorsOf(json)]).toEqual([4, [...Object.keys(faults), 'graderExits']]);
  expect(alive(dir)).toEqual([]);
  expect(stderr).toMatch(/no sample has this error: Error: after the answer/);
  expect(stderr).toMatch(/forged \[LATE_TOKEN\]/);
  expect(stderr).not.toContain('CANARY');
  expect(stderr).toContain('left out, as it could hold a key');
  const { stdout } = await docket('report', 'latest', '--format', 'junit');
  for (const message of [...Object.values(faults), 'SIGKILL']) expect(stdout).toContain(message);
});

test('Ctrl-C stops code that never yields, also while it loads, and kill -9 leaves no process', async () => {
  const stuck = (name) => `process.on('SIGTERM', () => {}); writeFileSync('${name}', ''); block();`;
  const { dir, start } = project({
    'docket.yaml': {
      cases: 'cases.jsonl',
      systems: { old: { type: 'command', run: ['node', 'old.cjs'] }, new: { type: 'module', file: 'new.cjs' } },
      baseline: 'old',
    },
    'loading.yaml': { cases: 'cases.jsonl', systems: { new: { type: 'module', file: 'loading.cjs' } } },
    'cases.jsonl': [{ id: 'a', input: 'a', must_include: 'a' }],
    'old.cjs': `${HELPERS} ${stuck('old')}`,
    'new.cjs': `${HELPERS} module.exports = () => { ${stuck('new')} };`,
    'loading.cjs': `${HELPERS} ${stuck('loading')}`,
  });
  for (const [suite, marks, signal, status] of [
    ['docket.yaml', ['old', 'new'], 'SIGINT', 130],
    ['loading.yaml', ['loading'], 'SIGINT', 130],
    ['docket.yaml', ['old', 'new'], 'SIGKILL', null],
  ]) {
    for (const mark of marks) rmSync(join(dir, mark), { force: true });
    const { child, done } = start('run', suite);
    await until(() => marks.every((mark) => existsSync(join(dir, mark))));
    expect(alive(dir)).toHaveLength(2 * marks.length);
    child.kill(signal);
    expect((await done).status).toBe(status);
    await until(() => alive(dir).length === 0, 5000);
  }
});

test('a machine that sleeps past timeout_s goes on, with no retry to spend and no time counted', async () => {
  const [TIMEOUT_S, SLEEP_MS] = [4, 5000];
  const woken = { system: false, judge: false };
  const held = { system: 0, judge: 0 };
  const provider = await startProvider(async ({ text, model, raw }) => {
    const isHeld = !woken[model];
    held[model]++;
    await until(() => woken[model]);
    if (isHeld && raw.includes('q1')) return { status: 504 };
    return model === 'judge' ? '{"rationale":"Fine.","verdict":"pass"}' : text;
  });
  const model = (name) => ({ type: 'openai', model: name, base_url: provider.url });
  const waiting = (mark) => `${HELPERS}
    module.exports = async (given) => {
      writeFileSync('in-${mark}', '');
      while (!require('node:fs').existsSync('${mark}')) await sleep(20);
      return typeof given === 'string' ? given : true;
    };`;
  const { dir, start } = project({
    'docket.yaml': {
      cases: 'cases.jsonl',
      timeout_s: TIMEOUT_S,
      retries: 0,
      systems: { old: model('system'), new: { type: 'module', file: 'new.cjs' } },
      baseline: 'old',
      judge: model('judge'),
      graders: {
        quick: { type: 'budget', latency_s: TIMEOUT_S },
        judged: { type: 'judge', rubric: 'It is right.' },
        own: { type: 'module', file: 'own.cjs' },
      },
    },
    'cases.jsonl': echoCases(2),
    'new.cjs': waiting('system'),
    'own.cjs': waiting('judge'),
  });
  const { child, done } = start('run', '--json');
  for (const step of ['system', 'judge']) {
    await until(() => held[step] >= 2 && existsSync(join(dir, `in-${step}`)));
    const pids = [child.pid, ...alive(dir).map(Number)];
    for (const pid of pids) process.kill(pid, 'SIGSTOP');
    await sleep(SLEEP_MS);
    for (const pid of pids) process.kill(pid, 'SIGCONT');
    await sleep(100);
    woken[step] = true;
    writeFiles(dir, { [step]: '' });
  }
  const { status, json } = await done.finally(provider.close);
  expect([status, json.paired]).toMatchObject([0, { both_pass: 2 }]);
  // Only the call that failed is made again.
  expect(held.system).toBe(3);
});
