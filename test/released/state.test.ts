import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { globSync } from 'tinyglobby';
import { casesPage } from '../../src/app/views/cases';
import { verifyExport } from '../../src/audit/verify/verify';
import { project } from '../support/docket';
import { copyOf, remakeManifest, rewritten } from '../support/exports';
import { as, workspaceOf } from '../support/people';
import { postgresProgram } from '../support/postgres';
import { startTeam, startWorker } from '../support/team';
import { publicSurface } from './surface';

const FOLDER = join(__dirname, 'fixtures', 'state');

let team;
beforeAll(async () => {
  team = await startTeam();
});
afterAll(() => team.stop());

/** Where a release keeps each store and its reports, and how a project gets that store. */
const STORES = [
  {
    name: 'SQLite',
    file: 'docket.db.gz',
    restore: async (bytes) => project({ '.docket/docket.db': bytes }),
  },
  {
    name: 'Postgres',
    file: 'postgres/dump.sql.gz',
    async restore(input) {
      const env = await team.env();
      execFileSync(postgresProgram('psql'), ['-X', '-1', '-v', 'ON_ERROR_STOP=1', env.DOCKET_DATABASE_URL], { input });
      return project({}, env);
    },
  },
];

const jsonIn = (path) => JSON.parse(readFileSync(path, 'utf8'));
const unzipped = (path) => gunzipSync(readFileSync(path));

/** Verifies a release's export, unsigned, with its first decision edited and every hash made again. */
function verifyEdited(version, edit) {
  const unsigned = remakeManifest(copyOf(join(FOLDER, version, 'export')), { signer: null });
  rmSync(join(unsigned, 'signature.json'));
  return verifyExport(rewritten(unsigned, ({ decisions }) => edit(decisions[0])));
}

describe.each(readdirSync(FOLDER))('what %s left', (version) => {
  const path = (...names) => join(FOLDER, version, ...names);

  describe.each(STORES)('its $name store', ({ file, restore }) => {
    const withStore = () => restore(unzipped(path(file)));
    const reportAt = (name) => jsonIn(path(dirname(file), name));

    test("has cases that can be filtered by a grader's verdict", async () => {
      const workspace = workspaceOf(await withStore());
      const { run } = await workspace.run('waiting');
      const [grader] = Object.keys(reportAt('report.json').graders);
      const { items } = await casesPage(workspace, run, as('Reader').by, { grader, outcome: 'fail' });
      await workspace.close();
      expect(items.map(({ id }) => id).sort()).toEqual(['c1', 'c2', 'c3']);
    });

    test('gives the same reports, and its waiting run can be finished and verified', async () => {
      const folder = await withStore();
      const { json: report } = await folder.docket('report', 'waiting', '--json');
      expect(report).toMatchObject({ ...reportAt('report.json'), stale: null });
      expect(report.decision).toBe('awaiting_review');
      for (const other of globSync('report-*.json', { cwd: path(dirname(file)) }).map(reportAt)) {
        expect((await folder.docket('report', other.run, '--json')).json).toMatchObject(other);
      }

      const worker = folder.env.DOCKET_DATABASE_URL && (await startWorker(folder));
      await folder.docket('review', 'waiting', 'c3', '--as', 'Reviewer', '--accept');
      await worker?.stop();
      expect(await folder.docket('report', 'waiting', '--exit-status')).toMatchObject({ status: 0 });
      await folder.step('audit', 'export', 'waiting', '--out', 'evidence');
      expect(await folder.step('audit', 'verify', 'evidence')).toMatchObject({ ok: true, problems: [] });
    });
  });

  test.each(readdirSync(path()).filter((name) => name.startsWith('export')))('its signed %s verifies', async (name) => {
    const verified = await project().docket('audit', 'verify', path(name), '--key', path('key.pub'));
    expect(verified).toMatchObject({ status: 0 });
  });

  test('its Postgres dump names no path or user of the machine that recorded it', () => {
    expect(unzipped(path('postgres/dump.sql.gz')).toString()).not.toMatch(
      /\/(tmp|home|root|Users|node_modules)\/|OWNER TO/,
    );
  });

  test('its decisions do not verify with another figure', async () => {
    const { problems } = await verifyEdited(version, ({ paired }) => paired.regressed++);
    expect(problems).toMatchObject([{ number: 1 }]);
  });

  test('its commands, flags, routes, exports and suite keys are all still there', () => {
    const today = new Set(publicSurface());
    const released = readFileSync(path('surface.txt'), 'utf8').trim().split('\n');
    expect(released).toEqual(expect.arrayContaining(['docket run --wait', 'library Docket', 'suite.gate.block_if']));
    expect(released.filter((name) => !today.has(name))).toEqual([]);
  });
});

test('the decisions of 0.1.0, which hold sentences, verify whatever those say', async () => {
  const reworded = await verifyEdited('0.1.0', ({ reasons, rules }) => {
    Object.assign(reasons[0], { message: 'Other words.' });
    Object.assign(rules[0], { statement: 'other words' });
  });
  expect(reworded).toMatchObject({
    problems: [],
    notes: expect.not.arrayContaining([expect.stringContaining('again')]),
  });
});
