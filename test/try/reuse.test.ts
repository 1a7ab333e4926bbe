import fc from 'fast-check';
import { Docket } from '../../dist/index.js';
import { project, providerSuite } from '../support/docket';
import { writeFiles } from '../support/folders';
import { startProvider } from '../support/provider';
import { seeded } from '../support/seeded';

/** Each part of a project that can be edited, in its forms. Some reach the request, and some do not. */
const FORMS = {
  input: ['one', 'One', { text: 'one' }, 'one '],
  tier: ['gold', 'basic', 1, '1'],
  note: ['a', 'b'],
  reference: ['x', 'y'],
  system: ['Be brief.', 'Tier {{ metadata.tier }}.', '{% for one in metadata %}{{ one[1] }}{% endfor %}', 'file'],
  promptFile: ['From a file.', 'From a file, for {{ metadata["note"] }}.'],
  model: ['m1', 'm2'],
  params: [{}, { temperature: 0 }, { temperature: 0, seed: 1 }],
  tools: [undefined, [{ name: 'look', parameters: { type: 'object' } }]],
  server: [0, 1],
};

const edits = fc.oneof(
  ...Object.entries(FORMS).map(([part, forms]) => fc.record({ [part]: fc.constantFrom(...forms) })),
);

test('after any edits, a stored answer is reused only for the request that it answered', async () => {
  const echoing = (name) => startProvider(({ body }) => `${name} ${JSON.stringify(body)}`);
  const providers = await Promise.all(['first', 'second'].map(echoing));
  const { dir } = project();
  const docket = new Docket({ cwd: dir });
  let now = Object.fromEntries(Object.entries(FORMS).map(([part, forms]) => [part, forms[0]]));
  const reuses = [];

  const property = fc.asyncProperty(edits, async (edit) => {
    now = { ...now, ...edit };
    const { input, tier, note, reference, system, promptFile, model, params, tools, server } = now;
    const config = {
      ...{ type: 'openai', base_url: providers[server].url, model, params, tools },
      system: system === 'file' ? { file: 'prompt.txt' } : system,
    };
    writeFiles(dir, {
      'docket.yaml': providerSuite(providers[0], { systems: { old: config, new: config } }),
      'prompt.txt': promptFile,
      'cases.jsonl': [{ id: 'c', input, reference, tier, note }],
    });
    // A try always asks the candidate, whose answer is the request as it is now.
    const { run, calls } = await docket.try();
    const [baseline, candidate] = (await docket.show(run, 'c')).samples.map(({ output }) => output);
    expect(candidate).toContain(model);
    expect(baseline).toBe(candidate);
    reuses.push(calls.reused);
  });
  await fc.assert(property, { ...seeded(35), endOnFailure: true });
  await Promise.all([docket.close(), ...providers.map((provider) => provider.close())]);
  expect(new Set(reuses)).toEqual(new Set([0, 1]));
});

test("a model's answer is not reused once the metadata that its environment starts from has changed", async () => {
  const provider = await startProvider(() => 'Done.');
  const model = { type: 'openai', model: 'm', base_url: provider.url, tools: [{ name: 'look' }] };
  const { dir } = project({
    'docket.yaml': providerSuite(provider, { systems: { old: model, new: model }, environment: { file: 'shop.mjs' } }),
    'shop.mjs': 'export default ({ metadata }) => ({ tools: { look: () => metadata.order } });',
  });
  const docket = new Docket({ cwd: dir });
  const reused = [];
  for (const order of ['open', 'open', 'shipped']) {
    writeFiles(dir, { 'cases.jsonl': [{ id: 'c', input: 'Cancel it.', reference: 'Done.', order }] });
    reused.push((await docket.try()).calls.reused);
  }
  await Promise.all([docket.close(), provider.close()]);
  expect(reused).toEqual([0, 1, 0]);
});
