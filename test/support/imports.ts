import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'yaml';
import { importSuite } from '../../src/app/setup/import';
import { folderWith } from './folders';

/** The environment that points the providers' SDKs at a loopback provider. */
export const pointedAt = (provider) => ({
  OPENAI_BASE_URL: provider.url,
  OPENAI_API_KEY: 'test-key',
  ANTHROPIC_BASE_URL: provider.origin,
  ANTHROPIC_API_KEY: 'test-key',
});

export const isJudging = ({ raw }) => raw.includes('rationale');
export const verdict = (said) => JSON.stringify({ rationale: 'Scripted.', verdict: said });

/** Imports the first of these files, and gives the result with what was written. */
export async function imported(tool, files, options = {}) {
  const cwd = folderWith(files);
  const result = await importSuite({ cwd }, tool, Object.keys(files)[0], { out: 'out', ...options });
  const read = (name) => readFileSync(join(cwd, 'out', name), 'utf8');
  const lines = read('cases.jsonl').trimEnd().split('\n');
  const listed = result.not_converted.map(({ kind, type }) => `${kind} ${type}`);
  return {
    ...result,
    cwd,
    read,
    listed,
    config: parse(read('docket.yaml')),
    rows: lines.map((line) => JSON.parse(line)),
  };
}

/** As if the user had installed it. */
export function withPackage(cwd, name) {
  mkdirSync(join(cwd, 'node_modules'), { recursive: true });
  symlinkSync(resolve('node_modules', name), join(cwd, 'node_modules', name));
}

export const outcomes = (report) =>
  Object.fromEntries(report.cases.map(({ id, candidate }) => [id, candidate.outcome]));
