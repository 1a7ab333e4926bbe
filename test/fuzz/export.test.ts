import fc from 'fast-check';
import { exportAudit } from '../../src/app/audit';
import { Workspace } from '../../src/app/workspace';
import { verifyExport } from '../../src/audit/verify/verify';
import { echoCases, project } from '../support/docket';
import { copyOf, recordsIn, remakeManifest, writeLines } from '../support/exports';
import { jsonWith } from '../support/fuzz';
import { seeded } from '../support/seeded';

/** A copy with something else at the place that `steps` lead to. */
function replaced(value, [step, ...rest], other) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (step === undefined || keys.length === 0) return other;
  const key = keys[step % keys.length];
  return Object.assign(structuredClone(value), { [key]: replaced(value[key], rest, other) });
}

test('an export with any value changed fails with a named problem, also under a manifest that fits', async () => {
  const { docket, dir } = project({
    'docket.yaml': {
      cases: 'cases.jsonl',
      systems: { next: { type: 'recorded', file: 'cases.jsonl', output: 'input' } },
      graders: { same: { type: 'equals' } },
    },
    'cases.jsonl': echoCases(2),
  });
  await docket('run', '--id', 'r');
  const workspace = new Workspace({ cwd: dir });
  const copy = copyOf((await exportAudit(workspace, 'r', { out: 'export' }).finally(() => workspace.close())).dir);
  expect((await verifyExport(copy)).problems).toEqual([]);

  const lists = fc.constantFrom('plan', 'decisions', 'records', 'cases', 'samples', 'grades', 'index');
  const steps = fc.array(fc.nat(99), { minLength: 2, maxLength: 6 });
  const others = fc.oneof(jsonWith(['id']).value, fc.constantFrom(1e9, -1, 1e300));
  const property = fc.asyncProperty(lists, steps, others, async (list, path, other) => {
    const records = recordsIn(copy, list);
    const write = (all) => [
      writeLines(
        copy,
        list,
        all.map((one) => JSON.stringify(one)),
      ),
      remakeManifest(copy),
    ];
    const changed = replaced(records, path, other);
    fc.pre(JSON.stringify(changed) !== JSON.stringify(records));
    write(changed);
    const { ok, problems } = await verifyExport(copy);
    write(records);
    expect(ok).toBe(false);
    expect(problems.filter(({ message }) => message.startsWith('The export cannot be read'))).toEqual([]);
  });
  await fc.assert(property, seeded(150));
});
