import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createMask } from '../../src/privacy/mask';
import { namedPatterns } from '../../src/privacy/patterns';
import { echoCases, project } from '../support/docket';
import { startCollector } from '../support/trace-collector';

test('what a URL, JSON or HTML escapes is masked too, and sums and other escapes stay', () => {
  const mask = createMask({ member: 'M/\\d{4}' });
  const masked = {
    '?to=ana.silva%40corp.pt&x=1': '?to=[email]&x=1',
    '?to=ana%2Btag%40corp%2Ept': '?to=[email]',
    '/go/ana+tag%40corp.pt': '/go/[email]',
    '?next=%2Fu%3Fto%3Djos%25C3%25A9%2540corp.pt%26x': '?next=%2Fu%3Fto%3D[email]%26x',
    '{"to":"ana\\u0040corp.pt"} ana&#64;corp.pt ana&commat;corp.pt': '{"to":"[email]"} [email] [email]',
    '?card=4111%201111%201111%201111&c=4111+1111+1111+1111': '?card=[card-number]&c=[card-number]',
    '?tel=%2B1%20415%20555%200132&t=%28415%29+555-0132': '?tel=[phone]&t=[phone]',
    '?iban=DE89%203704%200044%200532%200130%2000&m=M%2F1234': '?iban=[iban]&m=[member]',
  };
  expect(Object.keys(masked).map(mask)).toEqual(Object.values(masked));
  for (const same of ['x=200+300+1000', '100% of a%20b %E0%80%80 %zz &#0; \\u12']) expect(mask(same)).toBe(same);
  // Runs of format 1 were graded by these.
  expect(namedPatterns().flatMap(({ find }) => find('ana%40corp.pt 4111+1111+1111+1111'))).toEqual([]);
});

test("a reviewer's note and a log's name are masked in the files that the team commits", async () => {
  const { dir, docket } = project(
    {
      'docket.yaml': {
        cases: 'cases.jsonl',
        patterns: { member: 'M-\\d{4}' },
        systems: { bot: { type: 'openai', model: 'm' } },
        graders: { same: { type: 'equals' } },
      },
      'cases.jsonl': echoCases(1),
      'bo@corp.pt.jsonl': [{ input: 'Open /reset?to=bo%40corp.pt for me' }],
    },
    { STRIPE_KEY: 'sk_live_0123456789abcdef' },
  );
  const [{ id }] = (await docket('cases', 'intake', 'bo@corp.pt.jsonl', '--json')).json.proposed;
  const answer = ['--as', 'ana@team.pt', '--note', 'Took out 4111 1111 1111 1111 of M-1234.'];
  await docket('cases', 'approve', id, ...answer, '--reference', 'Use sk_live_0123456789abcdef');

  const entry = readdirSync(join(dir, 'case-changelog')).at(-1);
  const lines = (...path) =>
    readFileSync(join(dir, ...path), 'utf8')
      .trim()
      .split('\n');
  expect(JSON.parse(lines('case-changelog', entry)[0])).toMatchObject({
    reason: 'Approved in privacy review. Took out [card-number] of [member].',
    author: 'ana@team.pt',
  });
  const added = lines('cases.jsonl').at(-1);
  expect(JSON.parse(added)).toMatchObject({ input: 'Open /reset?to=[email] for me', reference: 'Use [STRIPE_KEY]' });
  expect(added).not.toContain('corp.pt');
});

test("a held-out input reaches no span: not by an error, a reason or the system's own spans", async () => {
  const collector = await startCollector();
  const { docket } = project(
    {
      'docket.yaml': {
        cases: 'cases.jsonl',
        systems: { bot: { type: 'module', file: 'bot.cjs' } },
        graders: { same: { type: 'equals' } },
      },
      'cases.jsonl': [
        { id: 'thrown', input: 'UNSEEN throw', reference: 'x', split: 'held_out' },
        { id: 'wrong', input: 'UNSEEN answer', reference: 'x', split: 'held_out' },
        { id: 'open', input: 'a dev input', reference: 'x', split: 'dev' },
      ],
      'bot.cjs': `
        const { trace } = require(${JSON.stringify(require.resolve('@opentelemetry/api'))});
        module.exports = (input) => {
          const span = trace.getTracer('bot').startSpan('chat ' + input, { attributes: { query: input } });
          span.recordException(new Error(input));
          span.setStatus({ code: 2, message: input }).addEvent(input).end();
          if (input.endsWith('throw')) throw new Error('Cannot answer ' + input);
          return input;
        };`,
    },
    {
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      OTEL_EXPORTER_OTLP_TIMEOUT: '20000',
      OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true',
    },
  );
  const run = await docket('run', '--id', 'r').finally(collector.close);
  const shown = await docket('show', 'r', 'thrown', '--json');
  expect(JSON.stringify([collector.spans, run, shown]).match(/.{0,60}UNSEEN/g)).toBeNull();
  const named = (name) => collector.spans.filter((span) => span.name === name);
  expect(named('sample').flatMap(({ status }) => status.message ?? [])).toEqual(['system']);
  const names = ['held out', 'chat a dev input', 'invoke_agent bot.cjs', 'grade same'];
  expect(names.map((name) => named(name).length)).toEqual([2, 1, 3, 2]);
});
