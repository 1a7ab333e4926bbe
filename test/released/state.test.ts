import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { verifyExport } from '../../src/audit/verify/verify';
import { project } from '../support/docket';
import { copyOf, remakeManifest, rewritten } from '../support/exports';
import { serve } from '../support/server';
import { publicSurface } from './surface';

const FOLDER = join(__dirname, 'fixtures', 'state');

describe.each(readdirSync(FOLDER))('what %s left', (version) => {
  const path = (name) => join(FOLDER, version, name);

  function withStore() {
    const made = project();
    mkdirSync(join(made.dir, '.docket'));
    writeFileSync(join(made.dir, '.docket/docket.db'), gunzipSync(readFileSync(path('docket.db.gz'))));
    return made;
  }

  test("its store's cases can be filtered by a grader's verdict", async () => {
    const server = await serve(withStore());
    const [grader] = Object.keys(JSON.parse(readFileSync(path('report.json'), 'utf8')).graders);
    const { json } = await server
      .call(`GET /api/runs/waiting/cases?grader=${grader}&outcome=fail`)
      .finally(server.stop);
    expect(json.items.map(({ id }) => id)).toContain('c3');
  });

  test('its store gives the same report, and its waiting run can be finished and verified', async () => {
    const { docket } = withStore();
    const { json: report } = await docket('report', 'waiting', '--json');
    expect(report).toMatchObject({ ...JSON.parse(readFileSync(path('report.json'), 'utf8')), stale: null });
    expect(report.decision).toBe('awaiting_review');

    await docket('review', 'waiting', 'c3', '--as', 'Reviewer', '--accept');
    expect(await docket('report', 'waiting', '--exit-status')).toMatchObject({ status: 0 });
    await docket('audit', 'export', 'waiting', '--out', 'evidence');
    expect(await docket('audit', 'verify', 'evidence')).toMatchObject({ status: 0 });
  });

  test('its signed export verifies', async () => {
    const verified = await project().docket('audit', 'verify', path('export'), '--key', path('key.pub'));
    expect(verified).toMatchObject({ status: 0 });
  });

  test('its decisions verify whatever their sentences say, and not with another figure', async () => {
    const unsigned = remakeManifest(copyOf(path('export')), { signer: null });
    rmSync(join(unsigned, 'signature.json'));
    const verify = (edit) => verifyExport(rewritten(unsigned, ({ decisions }) => edit(decisions[0])));
    const reworded = await verify(({ reasons, rules }) => {
      Object.assign(reasons[0], { message: 'Other words.' });
      Object.assign(rules[0], { statement: 'other words' });
    });
    expect(reworded).toMatchObject({
      problems: [],
      notes: expect.not.arrayContaining([expect.stringContaining('again')]),
    });
    expect((await verify(({ paired }) => paired.regressed++)).problems).toMatchObject([{ number: 1 }]);
  });

  test('its commands, flags, routes, exports and suite keys are all still there', () => {
    const today = new Set(publicSurface());
    const released = readFileSync(path('surface.txt'), 'utf8').trim().split('\n');
    expect(released).toEqual(expect.arrayContaining(['docket run --wait', 'library Docket', 'suite.gate.block_if']));
    expect(released.filter((name) => !today.has(name))).toEqual([]);
  });
});
