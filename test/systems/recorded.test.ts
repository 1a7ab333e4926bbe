import { stringifyJson } from '../../src/common/json';
import { describeWithData, publicData } from '../support/public-data';
import { open, times } from '../support/systems';

const openFile = (file, content, config) => open({ type: 'recorded', file, ...config }, { files: { [file]: content } });

test('several lines for an id are its repeats, and none is served twice', async () => {
  const { ask, system } = await openFile('r.jsonl', [
    { id: 7, output: false, latency_ms: 120, cost_usd: 0.01 },
    { id: '007', output: 'other' },
    { id: '7', output: 'zwölf', citations: ['a.md'] },
  ]);
  const [first, second, third] = await times(3, (repeat) => ask('q', { id: '7', repeat }));
  expect(first).toMatchObject({ reply: { output: false }, latency_ms: 120, cost_usd: 0.01, raw: { id: 7 } });
  expect(second).toMatchObject({ reply: { output: 'zwölf', citations: ['a.md'] }, latency_ms: null, cost_usd: null });
  expect(third.error).toEqual({ kind: 'fixture', message: 'r.jsonl has only 2 of the repeats asked for case 7.' });
  expect(['7', '007', 'constructor'].map(system.storedRepeats)).toEqual([2, 1, 0]);
  expect((await ask('q', { id: 'absent' })).error.kind).toBe('fixture');
});

test('`id` and `output` name other fields, digits are kept, and a line without the output is an error', async () => {
  const text = '\uFEFF{"key":"a","v2":{"total":12.50}}\r\n{"key":"b"}\r\n';
  const { ask } = await openFile('r.jsonl', text, { id: 'key', output: 'v2' });
  const { reply, raw } = await ask('q', { id: 'a' });
  expect(stringifyJson([reply.output, raw])).toBe('[{"total":12.50},{"total":12.50}]');
  expect((await ask('q', { id: 'b' })).error).toEqual({ kind: 'fixture', message: 'r.jsonl:2 has no `v2`.' });
});

test('a table gives text, with numbers and lists where a result has them', async () => {
  const { ask } = await openFile('r.csv', 'ID;Output;latency_ms;citations\nc1;00731;80;"[""a.md""]"\n');
  expect(await ask('q')).toMatchObject({ reply: { output: '00731', citations: ['a.md'] }, latency_ms: 80 });
});

test("a line can hold a conversation's turns", async () => {
  const { ask } = await openFile('r.jsonl', [{ id: 'c1', output: 'b', turns: ['a', { output: 'b' }] }]);
  expect((await ask(['x', 'y'], { turns: [{}, {}] })).turns).toEqual([{ output: 'a' }, { output: 'b' }]);
});

test.each([
  ['{"id":"a","output":1}\n{"id":', /r.jsonl:2/],
  ['{"id":"a","output":1}\n{"output":1}', /r.jsonl:2: .*no `id`/],
  ['{"id":"a","output":1,"citations":"a.md"}', /r.jsonl:1: .*`citations`/],
  ['{"id":"a","answer":1}', /Set `output`.*id, answer/],
  ['', /r.jsonl/],
])('%j is bad input', async (text, message) => {
  await expect(openFile('r.jsonl', text)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});

describeWithData('gsm8k/solutions.jsonl', "GSM8K's published solutions", () => {
  test('are served as they are', async () => {
    const { ask } = await open({
      type: 'recorded',
      file: publicData('gsm8k/solutions.jsonl'),
      output: '175b_verification.is_correct',
    });
    const all = await times(1319, (index) => ask('q', { id: `gsm8k-${String(index + 1).padStart(4, '0')}` }));
    expect(all.filter(({ reply }) => reply.output).length).toBe(742);
  });
});

test('a turn that is no result is refused with its line, before any sample', async () => {
  await expect(openFile('r.jsonl', [{ id: 'c1', output: 'b', turns: [{ text: 'a' }] }])).rejects.toThrow(
    /r\.jsonl:1.*turns/,
  );
});
