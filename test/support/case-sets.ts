import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Workspace } from '../../src/app/workspace';
import { loadSuite } from '../../src/suite/load';
import { folderWith, writeFiles } from './folders';

export const ANA = { name: 'Ana', identity: 'stated' };

export const suiteWith = (more = {}) => ({
  name: 'set',
  cases: 'cases.jsonl',
  systems: { next: { type: 'http', url: 'http://127.0.0.1:9/never-called' } },
  ...more,
});

export const casesOf = (count, more = () => ({})) =>
  Array.from({ length: count }, (_, n) => ({ id: `c${n}`, input: `question${n}`, must_include: 'yes', ...more(n) }));

/** A folder with a suite, and a workspace in it. */
export function setIn(files) {
  const cwd = folderWith({ 'docket.yaml': suiteWith(), ...files });
  return {
    cwd,
    workspace: new Workspace({ cwd, home: '.docket' }),
    write: (more) => writeFiles(cwd, more),
    text: (name) => readFileSync(join(cwd, name), 'utf8'),
    cases: async () => (await loadSuite(undefined, { cwd, revision: '' })).cases.map((one) => one.case),
  };
}
