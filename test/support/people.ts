import { join } from 'node:path';
import { verifyAudit } from '../../src/app/audit';
import { report } from '../../src/app/runs/report';
import { Workspace } from '../../src/app/workspace';
import { writeExport } from '../../src/audit/export/write';
import { decideAndSeal } from '../../src/decisions/decide';
import { readDecisionRows } from '../../src/store/decisions';
import { folderWith } from './folders';

const opened = [];

afterAll(() => Promise.all(opened.map((workspace) => workspace.close())));

export function workspaceOf({ dir, env }, clock = undefined) {
  const workspace = new Workspace({ cwd: dir, databaseUrl: env.DOCKET_DATABASE_URL, clock });
  opened.push(workspace);
  return workspace;
}

/** Options for an answer that is committed, and left for `decided` to seal. */
export const as = (name) => ({ by: { name, identity: 'stated' }, wait: false }) as const;

export const inDays = (days) => new Date(Date.now() + days * 86_400_000);
export const dateIn = (days) => inDays(days).toISOString().slice(0, 10);

/** The workflow's own step, with no workflow around it. */
export const sealStep = async (workspace, id) =>
  decideAndSeal(await workspace.store(), (await workspace.run(id)).run, workspace.clock);

/** Seals the run as it stands, checks that its export verifies, and gives the report. */
export async function decided(workspace, id) {
  await sealStep(workspace, id);
  const out = join(folderWith(), 'evidence');
  const { store, run } = await workspace.run(id);
  // Not `exportAudit`, which refuses in the middle of a blind vote.
  await writeExport(store.db, run, { dir: out, now: workspace.clock() });
  expect((await verifyAudit(out)).problems).toEqual([]);
  const sealed = await report(workspace, id);
  expect(sealed.stale).toBeNull();
  return sealed;
}

/** The run's decisions, after checking that each names the one before it. */
export async function chainOf(workspace, id) {
  const { store, run } = await workspace.run(id);
  const rows = await readDecisionRows(store.db, run);
  const chain = rows.map(({ body }) => JSON.parse(body));
  expect(chain.map(({ previous }) => previous)).toEqual([null, ...rows.slice(0, -1).map(({ hash }) => hash)]);
  return chain.map(({ decision }) => decision);
}

export const waitingIn = ({ waiting }) => waiting.map((item) => `${item.case} ${item.why}`);

/** A project's files, from cases that each hold their `old` and `new` output: by default `yes`, and none for `null`. */
export function recordedSuite(cases, more = {}) {
  const outputs = (side) =>
    cases.flatMap((one) => (one[side] === null ? [] : [{ id: one.id, output: one[side] ?? 'yes' }]));
  return {
    'cases.jsonl': cases.map(({ old: _, new: __, ...one }) => ({ input: `About ${one.id}`, reference: 'yes', ...one })),
    'old.jsonl': outputs('old'),
    'new.jsonl': outputs('new'),
    'docket.yaml': {
      name: 'people',
      cases: 'cases.jsonl',
      retries: 0,
      systems: { old: { type: 'recorded', file: 'old.jsonl' }, new: { type: 'recorded', file: 'new.jsonl' } },
      baseline: 'old',
      candidate: 'new',
      graders: { right: { type: 'contains' } },
      ...more,
    },
  };
}
