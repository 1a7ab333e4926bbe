import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Workspace } from '../../src/app/workspace';
import { project } from '../support/docket';
import { writeFiles } from '../support/folders';
import { modelAt } from '../support/measuring';
import { startProvider } from '../support/provider';

let provider: Awaited<ReturnType<typeof startProvider>>;
beforeAll(async () => {
  provider = await startProvider();
});
afterAll(() => provider.close());

test('a service and a program go through a conversation turn by turn, with checks on any turn', async () => {
  provider.script = ({ text, headers }) => ({ body: { output: `You said ${text}`, trace_id: headers.traceparent } });
  const { docket } = project({
    'docket.yaml': {
      cases: 'cases.jsonl',
      systems: {
        service: { type: 'http', url: `${provider.origin}/chat` },
        program: { type: 'command', run: [process.execPath, 'app.js'] },
      },
      baseline: 'service',
    },
    'app.js': `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, input, history } = JSON.parse(line);
      console.log(JSON.stringify({ id, output: history.length > 0 ? input : 'Welcome' }));
    });`,
    'cases.jsonl': [
      { id: 'first turn', turns: [{ input: 'hello', must_include: 'hello' }, 'refund'] },
      { id: 'last turn', turns: ['hello', 'refund'], must_include: 'refund' },
    ],
  });
  const { status, json } = await docket('run', '--json');
  expect([status, json.cases.map(({ flip }) => flip)]).toEqual([3, ['regressed', null]]);
  const { samples } = (await docket('show', 'latest', 'first turn', '--json')).json;
  const [service, program] = ['baseline', 'candidate'].map((role) => samples.find((one) => one.role === role));
  expect(service.system_trace_id).toContain(service.trace_id);
  expect(program.verdicts[0].reason).toContain('in turn 1');
});

test('tools are answered from fixtures, prepared once over roles and runs; a missing one is an error; an edited grader is new', async () => {
  provider.script = ({ body }) => {
    const result = body.messages.find(({ role }) => role === 'tool');
    return result ? result.content : { tool_calls: [{ name: 'lookup', arguments: { order: 7 } }] };
  };
  const agent = (model) => ({
    ...modelAt(provider, model),
    tools: [{ name: 'lookup' }],
    tool_results: { lookup: '{{ metadata.order }}' },
  });
  const shorterThan = (length) => `export default ({ output }) => output.length < ${length};`;
  const { docket, dir } = project({
    'docket.yaml': {
      cases: 'cases.jsonl',
      fixtures: { dir: 'orders', prepare: 'prepare.ts' },
      systems: { old: agent('old'), new: agent('new') },
      baseline: 'old',
      graders: {
        looks_up: { type: 'tool_calls', value: [{ name: 'lookup', arguments: { order: 7 } }] },
        tells: { type: 'contains', value: 'SHIPPED' },
        short: { type: 'module', file: 'short.mjs' },
      },
    },
    'orders/7.txt': 'shipped',
    'short.mjs': shorterThan(200),
    'prepare.ts': `import { appendFileSync, readFileSync } from 'node:fs';
      export default ({ path }) => (appendFileSync('prepared.log', 'x'), readFileSync(path, 'utf8').toUpperCase());`,
    'cases.jsonl': ['7', '7', 'gone'].map((name, id) => ({
      id,
      input: 'Where is it?',
      order: `fixture://${name}.txt`,
    })),
  });
  const outcomes = ({ cases }) => cases.map(({ candidate }) => candidate.outcome);
  const first = (await docket('run', '--json')).json;
  expect([outcomes(first), first.errors.candidate]).toEqual([['pass', 'pass', 'error'], { fixture: 1 }]);

  writeFiles(dir, { 'short.mjs': shorterThan(2) });
  const second = (await docket('run', '--json')).json;
  expect(outcomes(second)).toEqual(['fail', 'fail', 'error']);
  const workspace = new Workspace({ cwd: dir });
  const [before, after] = await Promise.all(
    [first, second].map(async ({ run }) => (await workspace.run(run)).run.plan.graders),
  );
  await workspace.close();
  expect(Object.keys(after).filter((name) => after[name].version !== before[name].version)).toEqual(['short']);
  expect(readFileSync(join(dir, 'prepared.log'), 'utf8')).toBe('x');
});
