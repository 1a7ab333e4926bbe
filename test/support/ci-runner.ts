import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse } from 'yaml';
import { STATUS } from '../../src/cli/status';
import { installCommand, ROOT } from './docket';
import { folderWith } from './folders';
import { TOKEN } from './forge';

export const readYaml = (file) => parse(readFileSync(join(ROOT, file), 'utf8'));

/** A fresh checkout in which Docket is installed. */
export function checkout(files) {
  const dir = folderWith(files);
  installCommand(dir);
  return dir;
}

export async function bash(script, cwd, env) {
  const child = spawn('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script], {
    cwd,
    env: { ...process.env, ...env },
  });
  const [[status], ...streams] = await Promise.all([
    once(child, 'close'),
    child.stdout.toArray(),
    child.stderr.toArray(),
  ]);
  return { status, log: Buffer.concat(streams.flat()).toString() };
}

const readOutputs = (file) =>
  Object.fromEntries(
    readFileSync(file, 'utf8')
      .split('\n')
      .map((line) => line.split('=')),
  );

/** As much of GitHub's expressions as the action uses. */
function evaluate(expression, context) {
  const code = expression.replace(/'[^']*'|\b[a-z]+\.[\w.-]+/g, (word) =>
    word.startsWith("'") ? word : JSON.stringify(context[word] ?? ''),
  );
  const format = (text, ...values) => text.replace(/\{(\d)\}/g, (_, at) => values[at]);
  return new Function('always', 'format', 'endsWith', `return ${code}`)(
    () => true,
    format,
    (text, end) => text.endsWith(end),
  );
}

/**
 * Runs action.yml without a server. `caches` stands for GitHub's: a key is written once, and a restore gives the newest
 * entry under the first key that has one. With `outage`, each `download`, or each `look` as well, fails as if nothing
 * were there.
 */
export async function runAction({
  files,
  env,
  caches,
  ref,
  outage,
  server = 'https://github.com',
  inputs = {},
  action = readYaml('action.yml'),
  dir = checkout(files),
}) {
  const context = {
    'runner.temp': folderWith(),
    'github.token': TOKEN,
    'github.server_url': server,
    'github.ref_name': ref,
    'github.sha': env.GITHUB_SHA,
    'github.run_id': env.GITHUB_RUN_ID,
    'github.run_attempt': String(caches.length),
    'github.event.repository.default_branch': 'main',
  };
  const fill = (text) => text.replace(/\$\{\{ (.+?) \}\}/g, (_, expression) => evaluate(expression, context));
  const filled = (fields = {}) =>
    Object.fromEntries(Object.entries(fields).map(([name, text]) => [name, fill(String(text))]));
  for (const [name, input] of Object.entries(action.inputs))
    context[`inputs.${name}`] = inputs[name] ?? fill(input.default);

  const job = { status: 0, log: '', outputs: {}, report: '' };
  for (const step of action.runs.steps) {
    const runs = (job.status === 0 || step.if?.startsWith('always()')) && evaluate(step.if ?? 'true', context);
    context[`steps.${step.id}.outcome`] = runs ? 'success' : 'skipped';
    if (!runs) continue;
    const given = filled(step.with);
    if (step.run) {
      const { status, log } = await bash(step.run, dir, { ...env, GITHUB_WORKSPACE: dir, ...filled(step.env) });
      if (status === STATUS.fault) throw new Error(`The step "${step.name}" met a fault:\n${log}`);
      Object.assign(job, { status: job.status || status, log: job.log + log, outputs: readOutputs(env.GITHUB_OUTPUT) });
      context['steps.gate.outputs.run'] = job.outputs.run;
    } else if (step.uses.startsWith('actions/cache/restore@')) {
      const keys = [given.key, ...given['restore-keys'].trim().split('\n')];
      const looks = given['lookup-only'] === 'true';
      const reached = outage === 'look' || (outage && !looks) ? [] : caches;
      const found = keys.map((prefix) => reached.findLast(({ key }) => key.startsWith(prefix))).find(Boolean);
      if (found && !looks) cpSync(found.folder, given.path, { recursive: true });
      if (!found && given['fail-on-cache-miss'] === 'true') job.status = 1;
      context[`steps.${step.id}.outputs.cache-primary-key`] = given.key;
      context[`steps.${step.id}.outputs.cache-matched-key`] = found?.key;
    } else if (step.uses.startsWith('actions/cache/save@')) {
      const isTaken = caches.some(({ key }) => key === given.key);
      if (existsSync(given.path) && !isTaken) caches.push({ key: given.key, folder: given.path });
    } else if (/^https:\/\/(github|.+\.ghe)\.com$/.test(server)) job.report = given.path;
    else Object.assign(job, { status: 1, log: `${job.log}${step.uses} is not currently supported on GHES.` });
  }
  return job;
}

/**
 * Runs GitLab's template, but for its `before_script`. `caches` stands for the runner's: each key's folders, which a job
 * that has any writes over. The keys that `unreachable` matches are not restored.
 */
export async function runGitLabJob({ files, env: given, caches, unreachable, dir = checkout(files) }) {
  const { variables, rules, cache, script, after_script } = readYaml('infra/ci/gitlab.yml').docket;
  const env = { ...variables, ...rules.at(given.CI_MERGE_REQUEST_IID ? 0 : -1).variables, ...given };
  const expand = (text) => text.replace(/\$(\w+)/g, (_, name) => expand(env[name]));
  for (const { key, fallback_keys = [] } of cache) {
    const found = [key, ...fallback_keys].map(expand).find((name) => caches[name] && !unreachable?.test(name));
    for (const path of caches[found] ?? []) cpSync(path, join(dir, basename(path)), { recursive: true });
  }
  const ended = await bash(script.join('\n'), dir, env);
  expect((await bash(after_script.join('\n'), dir, env)).status).toBe(0);
  for (const { key, paths } of cache.filter(({ policy }) => policy !== 'pull')) {
    const kept = paths.map((path) => join(dir, expand(path))).filter(existsSync);
    if (kept.length > 0) caches[expand(key)] = kept;
  }
  return { ...ended, read: (file) => readFileSync(join(dir, file), 'utf8') };
}
