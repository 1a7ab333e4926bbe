import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { approveIntake, listIntake, rejectIntake } from '../../src/app/cases/intake';
import { intakeLogs } from '../../src/app/cases/intake-logs';
import { answerIntake, undoIntake } from '../../src/app/cases/undoable-intake';
import { caseLog, diffCases } from '../../src/app/cases/versions';
import { parseSignal } from '../../src/datasets/intake/signals';
import { readSuiteConfig } from '../../src/suite/load';
import { ANA, casesOf, setIn, suiteWith } from '../support/case-sets';

const storedText = (cwd) =>
  readdirSync(join(cwd, '.docket'))
    .map((name) => readFileSync(join(cwd, '.docket', name), 'latin1'))
    .join();

async function taken(logs, options = {}, files = {}) {
  const set = setIn({ 'cases.jsonl': casesOf(2), 'logs.jsonl': logs, ...files });
  const take = (more) => intakeLogs(set.workspace, { files: ['logs.jsonl'], ...options, ...more });
  const result = await take();
  const waiting = await listIntake(set.workspace);
  return {
    ...set,
    take,
    result,
    waiting,
    inputs: waiting.map((one) => one.case.input),
    ids: waiting.map(({ id }) => id),
  };
}

test.each([
  ['confidence < 0.6', [0, 0.59, '0.5'], [0.6, null, undefined, '', 'high', false]],
  ['high value: total>=1e4', [10000, '20000'], [9999.99, -20000]],
  ['reconciled = false', [false, 'No', 0], [true, undefined, null, 'maybe']],
  ['status != "ok"', ['failed'], ['OK', undefined]],
  ['correction', ['42', true, { total: 1 }], ['', false, null, [], 'no']],
  ['repeated', [2], [1]],
])('the signal %s', (text, hits, misses) => {
  const { test: shows } = parseSignal(text);
  expect([...hits, ...misses].filter((value) => shows(value) !== undefined)).toEqual(hits);
});

test.each(['', '< 3', 'confidence <', 'confidence < low', 'a => 3'])('refuses the signal "%s"', (text) => {
  expect(() => parseSignal(text)).toThrow('cannot be read');
});

test('most signals come first, then the worst values, and a rare signal is not crowded out', async () => {
  const logs = [
    ...Array.from({ length: 50 }, (_, n) => ({ input: `low${n}`, ocr: { confidence: n / 100 } })),
    { input: 'corrected', correction: 'right' },
    { input: 'both', ocr: { confidence: 0.55 } },
    { input: 'Both!', ocr: { confidence: 1 } },
    { input: 'harmless', ocr: { confidence: 1 } },
  ];
  const { inputs, result, take } = await taken(logs, {
    signals: ['ocr.confidence < 0.6', 'correction', 'repeated'],
    count: 4,
  });
  expect(inputs).toEqual(['both', 'corrected', 'low0', 'low1']);
  expect(result.signals.map((signal) => signal.inputs)).toEqual([51, 1, 1]);
  expect((await take({ count: 100 })).proposed).toHaveLength(48);
  await expect(take({ signals: ['confidence < 0.6'] })).rejects.toThrow('No line of the logs has "confidence"');
});

test('without signals the sample is seeded', async () => {
  const logs = Array.from({ length: 40 }, (_, n) => ({ input: `asked${n}` }));
  const { inputs } = await taken(logs, { count: 5 });
  expect((await taken(logs.toReversed(), { count: 5 })).inputs).toEqual(inputs);
  expect((await taken(logs, { count: 5, seed: 1 })).inputs).not.toEqual(inputs);
});

test('masks before anything is written, keeps only the named fields, and drops duplicates', async () => {
  const long = 'why was my account charged twice for the annual plan in March and again in April';
  const logs = [
    {
      input: 'I am jo@acme.com, ACC-12345',
      output: 'Card 4111 1111 1111 1111',
      fix: 'Mail jo@acme.com',
      user: 'Jo Doe',
      locale: ' en',
    },
    { input: 'I am al@acme.com, ACC-99999' },
    { input: 'Question0?' },
    { input: long },
    { input: `${long} please` },
  ];
  const files = { 'docket.yaml': suiteWith({ patterns: { account: 'ACC-\\d+' } }) };
  const { waiting, result, cwd, text, cases } = await taken(logs, { reference: 'fix', keep: ['locale'] }, files);
  expect(result).toMatchObject({ lines: 5, distinct: 4, duplicates: 2, waiting: 2 });
  expect(waiting.find(({ source }) => source === 'logs.jsonl:1')).toMatchObject({
    case: { input: 'I am [email], [account]', reference: 'Mail [email]', metadata: { locale: 'en' } },
    output: 'Card [card-number]',
    findings: expect.arrayContaining([{ pattern: 'email', count: 2 }]),
  });
  expect(storedText(cwd)).toContain('I am [email]');
  expect(storedText(cwd)).not.toMatch(/acme|4111 ?1111|ACC-|Doe/);
  expect(statSync(join(cwd, '.docket/docket.db')).mode & 0o077).toBe(0);
  expect(text('.docket/.gitignore')).toBe('*\n');
  expect(await cases()).toHaveLength(2);
});

test("a rejected case's text leaves the store's files", async () => {
  const { workspace, ids, cwd } = await taken([{ input: 'I am Jo Example. '.repeat(3000) }]);
  expect(storedText(cwd)).toContain('Jo Example');
  await rejectIntake(workspace, { ids, by: ANA });
  expect(storedText(cwd).includes('Jo Example')).toBe(false);
});

test('only an approval by a named person lets a case join, with its origin; nothing answered comes back', async () => {
  const { workspace, ids, inputs, cases, take, waiting } = await taken([{ input: 'one' }, { input: 'two' }]);
  const [kept, dropped] = ids;
  const edits = { must_include: 'a; b', metadata: { slice: 'edge', critical: 'yes' } };
  expect(waiting[0].lacks).toEqual(['no grader applies to it']);
  await expect(approveIntake(workspace, { ids, by: ANA })).rejects.toThrow('Give its expected behaviour');
  await expect(approveIntake(workspace, { ids, by: { name: ' ' }, edits })).rejects.toThrow("needs a person's name");
  await expect(approveIntake(workspace, { ids: [kept, 'other'], by: ANA, edits })).rejects.toThrow('No case "other"');
  expect(await listIntake(workspace)).toHaveLength(2);

  await Promise.all([
    approveIntake(workspace, { ids: [kept], by: ANA, note: 'Clean.', edits }),
    rejectIntake(workspace, { ids: [dropped], by: ANA }),
  ]);
  expect((await cases()).slice(2)).toEqual([
    {
      id: kept,
      input: inputs[0],
      must_include: ['a', 'b'],
      critical: true,
      metadata: { slice: 'edge', source: 'production', origin: waiting[0].source },
    },
  ]);
  expect((await caseLog(workspace))[0]).toMatchObject({ author: 'Ana', reason: 'Approved in privacy review. Clean.' });
  expect((await diffCases(workspace)).edits).toEqual([]);
  expect(await take()).toMatchObject({ proposed: [], duplicates: 2, waiting: 0 });
});

test.each([
  'cases: a.csv # mine',
  'cases: [a.csv]',
  'cases:\n  - a.csv # mine',
  'cases:\n  file: a.csv\n  delimiter: ","',
  'cases: { file: a.csv }',
  'cases: "*.csv"',
])('beside a table, new cases get a file of their own, which goes if they are undone: %j', async (line) => {
  const table = 'id,input,must_include\na,q,x\n';
  const suite = `# Kept\r\n${line.replaceAll('\n', '\r\n')}\r\nsystems: { next: { type: http, url: "http://127.0.0.1:9" } }\r\n`;
  const { workspace, ids, cases, text } = await taken(
    [{ input: '=1+1' }, { input: { total: 1 } }],
    { edits: { grader: 'human' } },
    { 'a.csv': table, 'docket.yaml': suite },
  );
  const file = await readSuiteConfig(undefined, workspace);
  const approveAll = async () => {
    for (const id of ids) await answerIntake(workspace, file, { id, by: ANA }, { answer: 'approve' });
  };
  await approveAll();
  for (const id of ids) await undoIntake(workspace, file, { id, by: ANA });
  expect([(await cases()).length, (await listIntake(workspace)).length]).toEqual([1, 2]);
  expect(text('docket.yaml')).not.toContain('added-cases');
  expect((await diffCases(workspace)).edits).toEqual([]);

  await approveAll();
  expect((await cases()).map(({ id }) => id)).toEqual(['a', ...ids]);
  expect(text('a.csv')).toBe(table);
  expect(text('docket.yaml')).toMatch(/^# Kept\r\n.*added-cases\.jsonl/s);
});

test('of answers that this process did not take, as after a restart, an approval stands and a rejection is lifted', async () => {
  const logs = [{ input: 'Where is my parcel?' }, { input: 'Cancel the order' }];
  const { workspace, ids, cases, take } = await taken(logs, { edits: { grader: 'human' } });
  const [approved, rejected] = ids;
  await approveIntake(workspace, { ids: [approved], by: ANA });
  await rejectIntake(workspace, { ids: [rejected], by: ANA });
  const file = await readSuiteConfig(undefined, workspace);
  const undo = (id, by = ANA) => undoIntake(workspace, file, { id, by });

  await expect(undo(approved)).rejects.toThrow(/approval .* stands.* server has restarted.*delete it from/);
  expect((await cases()).map(({ id }) => id)).toContain(approved);
  await expect(undo(rejected, { ...ANA, name: 'Bo' })).rejects.toThrow('no answer of yours');
  await take();
  expect(await listIntake(workspace)).toEqual([]);

  expect(await undo(rejected)).toEqual({ waits: false });
  await take();
  expect((await listIntake(workspace)).map(({ id }) => id)).toEqual([rejected]);
});

test('an answer that is sent again after a restart changes nothing, and any other is refused', async () => {
  const { workspace, ids, cases } = await taken([{ input: 'Where is my parcel?' }], { edits: { grader: 'human' } });
  await approveIntake(workspace, { ids, by: ANA, note: 'Read it.' });
  const [file, before] = [await readSuiteConfig(undefined, workspace), await cases()];
  const send = (more, by = ANA) =>
    answerIntake(workspace, file, { id: ids[0], by }, { answer: 'approve', note: 'Read it.', ...more });

  await send({});
  for (const other of [{ answer: 'reject' }, { note: 'Other.' }, { edits: { input: 'Where?' } }])
    await expect(send(other)).rejects.toThrow('has approved it');
  await expect(send({}, { ...ANA, name: 'Bo' })).rejects.toThrow('has approved it');
  expect(await cases()).toEqual(before);
});

test('half a line stops nothing, and is named', async () => {
  const { result, inputs } = await taken('{"input":"whole"}\n{"input":"cut');
  expect([inputs, result.warnings]).toEqual([['whole'], [expect.stringContaining('logs.jsonl:2')]]);
});

test('a logger may repeat a key, and the last value counts', async () => {
  const { result, inputs } = await taken('{"input":"outer","input":"inner"}\n');
  expect([inputs, result.warnings]).toEqual([['inner'], []]);
});

const said = (role, content) => ({ role, parts: [{ type: 'text', content }] });

test("reads OTLP spans: one question for an agent's many calls, with the signals of its whole trace", async () => {
  const [A, B] = ['a'.repeat(32), 'b'.repeat(32)];
  const span = (traceId, key, value, more) => ({
    traceId,
    spanId: '1'.repeat(16),
    attributes: [{ key, value }],
    ...more,
  });
  const chat = (trace, ...messages) => span(trace, 'gen_ai.input.messages', { stringValue: JSON.stringify(messages) });
  const tool = { role: 'user', parts: [{ type: 'tool_call_response', id: '1', response: 'secret' }] };
  const batch = (...spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
  const logs = [
    batch(chat(A, said('system', 'Rules'), said('user', 'Where is it?')), chat(A, said('user', 'Where is it?'), tool)),
    batch(span(A, 'app.total', { intValue: '20000' }), {
      ...chat(B, said('user', 'Hello'), said('assistant', 'Hi'), said('user', 'Cancel')),
      status: { code: 2 },
    }),
  ];
  const { waiting } = await taken(logs, { signals: ['big: app.total > 100', 'error', 'repeated'] });
  expect(waiting).toMatchObject([
    { case: { input: 'Where is it?', metadata: { trace_id: A } }, signals: ['big'] },
    { case: { turns: [{ input: 'Hello' }, { input: 'Cancel' }] }, signals: ['error'] },
  ]);
});

test('reads spans as an SDK prints them, with content in flat attributes or in an event', async () => {
  const context = { trace_id: `0x${'c'.repeat(32)}`, span_id: '0x1' };
  const flat = {
    'gen_ai.prompt.0.role': 'user',
    'gen_ai.prompt.0.content': 'Flat',
    'gen_ai.completion.0.content': 'Reply',
  };
  const event = {
    attributes: {
      'gen_ai.input.messages': [said('user', 'Event')],
      'gen_ai.output.messages': [said('assistant', 'Said')],
    },
  };
  const spans = [
    { context, attributes: flat },
    { context, attributes: {}, events: [event] },
  ];
  const { waiting } = await taken(spans.map((one) => JSON.stringify(one, null, 4)).join('\n'));
  expect(waiting.map((one) => [one.case.input, one.output]).sort()).toEqual([
    ['Event', 'Said'],
    ['Flat', 'Reply'],
  ]);
  await expect(taken([{ context, attributes: { 'gen_ai.request.model': 'm' } }])).rejects.toThrow(
    'Name it with --input-field. Spans hold it only if message content is captured',
  );
});
