// Grades the same outputs with promptfoo and with an imported suite. It runs the examples' assertion code.
// Usage: bash bench/peers/install.sh, then unshare --net --map-root-user node bench/moving-in/verdicts.mjs [CHECKOUT]
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { transformSync } from 'esbuild';
import { benchFile, docket, timed, withFolder } from '../support.mjs';
import { assertionsIn, configsIn, found } from './examples.mjs';

if (Object.keys(networkInterfaces()).length > 0) throw new Error('promptfoo runs only in a new network namespace.');

const READS_THE_OUTPUT =
  /^(not-)?(equals|i?contains(-any|-all|-json)?|starts-with|regex|is-json|is-xml|is-sql|levenshtein|bleu|gleu|rouge-[nls]|word-count|javascript|python|ruby)$/;
const USUAL_OUTPUTS = ['', ' ', 'One.\nTwo.\nThree.', '{"a": 1}', 'A long reply. '.repeat(80)];
const REPLAY = `module.exports = class {
  id() { return 'replay'; }
  async callApi(prompt) { return require('./responses.json')[Number(prompt)]; }
};`;

/** Outputs near an assertion's own words, so that it both passes and fails. */
function outputsFor({ value }, vars) {
  const quoted = [...String(value).matchAll(/(['"])(.+?)\1/g)].map((match) => match[2]);
  const words = [...[value].flat(), ...Object.values(vars)].filter((one) => typeof one === 'string');
  const all = [...words, ...quoted].join(' ');
  return [words[0] ?? '', all, all.toUpperCase(), ` ${all.toLowerCase()}\n`, words[0]?.slice(0, -1) ?? ''];
}

/** An example may have further outputs in `outputs.json`, for assertions that want a structure. */
function trialsOf(config) {
  const dir = dirname(config);
  const own = existsSync(join(dir, 'outputs.json')) ? JSON.parse(readFileSync(join(dir, 'outputs.json'), 'utf8')) : [];
  const files = new Set([config, ...found('*/*.{yaml,yml}', dir)]);
  return [...files].flatMap(assertionsIn).flatMap((written, index) => {
    const {
      assertion,
      transform,
      vars = {},
    } = JSON.parse(JSON.stringify(written).replaceAll('"file://', `"file://${dir}/`));
    if (!READS_THE_OUTPUT.test(assertion.type) || String(assertion.value).includes('providerResponse')) return [];
    const replies = new Set([...USUAL_OUTPUTS, ...outputsFor(assertion, vars), ...own]);
    const test = { vars, assert: [assertion], options: { disableVarExpansion: true, transform } };
    return [...replies].map((reply) => ({ name: `${config} #${index + 1}`, test, reply }));
  });
}

async function byPromptfoo(cwd) {
  const peer = (path) => benchFile(`../.peers/${path}`);
  const env = {
    PATH: `${peer('node/bin')}:${process.env.PATH}`,
    HOME: cwd,
    PROMPTFOO_CONFIG_DIR: join(cwd, 'state'),
    PROMPTFOO_DISABLE_TELEMETRY: '1',
    PROMPTFOO_DISABLE_UPDATE: '1',
  };
  const args = ['eval', '--no-cache', '--no-progress-bar', '--no-table', '--output', 'theirs.json'];
  await timed(peer('promptfoo/node_modules/.bin/promptfoo'), args, { cwd, env, statuses: [0, 100] });
  const { results } = JSON.parse(readFileSync(join(cwd, 'theirs.json'), 'utf8')).results;
  const outcomeOf = ({ success, failureReason }) => (success ? 'pass' : failureReason === 2 ? 'error' : 'fail');
  return new Map(
    results.map((result) => [result.vars.n, { outcome: outcomeOf(result), score: result.namedScores?.kept }]),
  );
}

async function byDocket(cwd) {
  // For the packages of is-sql and rouge.
  symlinkSync(benchFile('../.peers/promptfoo/node_modules'), join(cwd, 'node_modules'));
  const imported = await docket(cwd, ['import', 'promptfoo', '.', '--out', 'suite', '--json']);
  const listed = new Set(JSON.parse(imported.stdout).cases_for_a_person);
  const { cases } = JSON.parse((await docket(cwd, ['try', 'suite', '--json'])).stdout);
  const numberOf = (id) => Number(id.slice('test-'.length)) - 1;
  // That safeguard fails a case only where its own graders passed it.
  const outcomeOf = ({ outcome, failed_graders }) => (failed_graders.includes('empty_reply') ? 'empty' : outcome);
  const resultOf = ({ id, candidate }) => ({
    outcome: listed.has(id) ? 'listed' : outcomeOf(candidate),
    score: Object.entries(candidate.scores ?? {}).find(([name]) => name.startsWith('kept_score'))?.[1],
  });
  return new Map(cases.map((one) => [numberOf(one.id), resultOf(one)]));
}

const isPass = (outcome) => outcome === 'pass' || outcome === 'empty';

async function compare(title, trials, { 'promptfooconfig.json': config, ...files } = {}) {
  const tests = trials.map(({ test }, n) => ({ ...test, vars: { ...test.vars, n } }));
  const project = {
    ...files,
    'replay.cjs': REPLAY,
    'responses.json': JSON.stringify(trials.map(({ reply, response }) => ({ output: reply, ...response }))),
    'promptfooconfig.json': JSON.stringify({ ...config, prompts: ['{{n}}'], providers: ['file://replay.cjs'], tests }),
  };
  const [theirs, ours] = await withFolder(project, async (cwd) => [await byPromptfoo(cwd), await byDocket(cwd)]);
  const graded = trials.map((trial, n) => ({ ...trial, theirs: theirs.get(n).outcome, ours: ours.get(n).outcome }));
  const compared = graded.filter((trial) => trial.ours !== 'listed');
  const agreeing = compared.filter((trial) => isPass(trial.ours) === isPass(trial.theirs));
  const differing = compared.filter((trial) => (isPass(trial.ours) ? 'pass' : trial.ours) !== trial.theirs);
  const tracked = trials.flatMap((trial, n) => ('score' in trial ? [[theirs.get(n).score, ours.get(n).score]] : []));
  const sameScores = tracked.filter(([a, b]) => Math.abs(a - b) < 1e-9);
  const agreeingWith = (holds) => agreeing.filter(holds).length;
  const names = (some) => new Set(some.map(({ name, test }) => name ?? JSON.stringify(test)));
  const [passing, failing] = ['pass', 'fail'].map((outcome) => names(compared.filter(({ ours }) => ours === outcome)));
  console.log(title);
  for (const trial of differing) console.log(JSON.stringify(trial).slice(0, 600));
  for (const name of names(compared))
    if (!passing.has(name) || !failing.has(name)) console.log(`Never both passed and failed: ${name}`);
  console.table({
    assertions: names(compared).size,
    'seen to pass and to fail': [...passing].filter((name) => failing.has(name)).length,
    'pairs of an assertion and an output': compared.length,
    "the same pass or not-pass (promptfoo's success)": agreeing.length,
    'of those, labelled an error by promptfoo': agreeingWith(({ theirs }) => theirs === 'error'),
    'of those errors, a failure here': agreeingWith(({ theirs, ours }) => theirs === 'error' && ours === 'fail'),
    'a failure in promptfoo and an error here': agreeingWith(
      ({ theirs, ours }) => theirs === 'fail' && ours === 'error',
    ),
    'a pass in both that empty_reply then fails': agreeingWith(({ ours }) => ours === 'empty'),
    ...(tracked.length > 0 && { 'tracked scores': tracked.length, 'of those, the same': sameScores.length }),
  });
  if (agreeing.length < compared.length || sameScores.length < tracked.length) process.exitCode = 1;
}

function tableIn(name) {
  const { code } = transformSync(readFileSync(benchFile(`../test/import/${name}`), 'utf8'), { loader: 'ts' });
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

const { TRIALS, PROJECT } = await tableIn('assertions.ts');
await compare('test/import/assertions.ts', TRIALS, PROJECT);
const { RESPONSES, EMBEDDERS } = await tableIn('responses.ts');
const responses = RESPONSES.map(([assertion, response]) => ({ test: { assert: [assertion] }, reply: 'Hi.', response }));
await compare('test/import/responses.ts', responses, EMBEDDERS);
if (process.argv[2]) await compare(process.argv[2], configsIn(resolve(process.argv[2])).flatMap(trialsOf));
