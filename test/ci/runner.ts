import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { STATUS } from '../../src/cli/status';
import { CLI, ROOT } from '../support/docket';
import { folderWith } from '../support/folders';
import { TOKEN } from './forge';

export const readYaml = (file) => parse(readFileSync(join(ROOT, file), 'utf8'));

/** A fresh checkout in which Docket is installed. */
export function checkout(files) {
  const dir = folderWith(files);
  mkdirSync(join(dir, 'node_modules/.bin'), { recursive: true });
  symlinkSync(CLI, join(dir, 'node_modules/.bin/docket'));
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

/** Runs action.yml without a server. `caches` stands for GitHub's: the newest entry under the first key that has one. */
export async function runAction({
  files,
  env,
  caches,
  ref,
  inputs = {},
  action = readYaml('action.yml'),
  dir = checkout(files),
}) {
  const context = {
    'runner.temp': folderWith(),
    'github.token': TOKEN,
    'github.ref_name': ref,
    'github.sha': env.GITHUB_SHA,
    'github.run_id': env.GITHUB_RUN_ID,
    'github.run_attempt': String(caches.length),
    'github.event.repository.default_branch': 'main',
  };
  const fill = (text) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, name) => context[name] ?? '');
  const filled = (fields = {}) =>
    Object.fromEntries(Object.entries(fields).map(([name, text]) => [name, fill(String(text))]));
  for (const [name, input] of Object.entries(action.inputs))
    context[`inputs.${name}`] = inputs[name] ?? fill(input.default);

  const job = { status: 0, log: '', outputs: {}, report: '' };
  for (const step of action.runs.steps) {
    if (job.status !== 0 && !step.if?.startsWith('always()')) continue;
    const given = filled(step.with);
    if (step.run) {
      const { status, log } = await bash(step.run, dir, { ...env, GITHUB_WORKSPACE: dir, ...filled(step.env) });
      if (status === STATUS.fault) throw new Error(`The step "${step.name}" met a fault:\n${log}`);
      Object.assign(job, { status: job.status || status, log: job.log + log, outputs: readOutputs(env.GITHUB_OUTPUT) });
      context['steps.gate.outputs.run'] = job.outputs.run;
    } else if (step.uses.startsWith('actions/cache/restore@')) {
      const keys = [given.key, ...given['restore-keys'].trim().split('\n')];
      const found = keys.map((prefix) => caches.findLast(({ key }) => key.startsWith(prefix))).find(Boolean);
      if (found) cpSync(found.folder, given.path, { recursive: true });
      context[`steps.${step.id}.outputs.cache-primary-key`] = given.key;
    } else if (step.uses.startsWith('actions/cache/save@')) {
      if (existsSync(given.path)) caches.push({ key: given.key, folder: given.path });
    } else job.report = given.path;
  }
  return job;
}
