import { listExemptions, quarantine, waive } from '../../src/app/people/exemptions';
import { review } from '../../src/app/people/review';
import { withdraw } from '../../src/app/people/withdraw';
import { report } from '../../src/app/runs/report';
import { project } from '../support/docket';
import { writeFiles } from '../support/folders';
import { as, dateIn, decided, inDays, recordedSuite, workspaceOf } from '../support/people';

const CASES = [{ id: 'vital', critical: true, new: 'no' }, { id: 'flaky', new: null }, { id: 'fine' }];
const TERMS = {
  expires: dateIn(3),
  impact: 'Some get a \u001b[31mno.',
  controls: 'Card 4111 1111 1111 1111 is blocked.',
};
const flagsOf = (terms) => Object.entries(terms).flatMap(([name, value]) => [`--${name}`, value]);

describe('from the command', () => {
  const folder = project(recordedSuite(CASES));
  const workspace = workspaceOf(folder);
  const waiver = { ...as('Owner'), cases: ['vital'], ...TERMS };

  beforeAll(() => folder.docket('run', '--id', 'first'));

  test.each([
    [{ expires: dateIn(-1) }, /in the past/],
    [{ expires: '2099-02-30' }, /YYYY-MM-DD/],
    [{ expires: '03/04/2099' }, /YYYY-MM-DD/],
    [{ controls: ' ' }, /controls must not be empty/],
    [{ cases: ['vital', 'fine'] }, /"fine" has no failure to waive/],
    [{ cases: ['flaky'] }, /retried, or quarantined/],
  ])('a waiver is refused, and nothing is stored: %j', async (wrong, message) => {
    await expect(waive(workspace, 'first', { ...waiver, ...wrong })).rejects.toThrow(message);
    expect(await report(workspace, 'first')).toMatchObject({ stale: null, waivers: [] });
  });

  test('a critical failure is neither accepted nor quarantined away', async () => {
    await expect(quarantine(workspace, 'first', { ...waiver, reason: 'Flaky.' })).rejects.toThrow('is critical');
    await review(workspace, 'first', { ...as('Reader'), cases: ['vital'], answer: 'accept' });
    expect((await decided(workspace, 'first')).decision).toBe('blocked');
  });

  test('a waiver lifts it, and quarantine excuses the error', async () => {
    const waived = await folder.docket(
      'waive',
      'first',
      ...flagsOf({ case: 'vital', owner: 'Owner', ...TERMS }),
      '--json',
    );
    expect(waived).toMatchObject({ status: 0, json: { decision: 'inconclusive', records: [{ graders: ['right'] }] } });
    const terms = { case: 'flaky', owner: 'Owner', expires: dateIn(30), reason: 'The recording is lost.' };
    const excused = await folder.docket('quarantine', 'first', ...flagsOf(terms), '--json');
    expect(excused).toMatchObject({ status: 0, json: { decision: 'pass', stale: null } });
    expect((await waive(workspace, 'first', waiver)).records).toEqual(waived.json.records);
    expect((await decided(workspace, 'first')).waivers).toHaveLength(1);
  });

  test('they are listed as text, and hold for a later run', async () => {
    expect((await folder.docket('run', '--id', 'second')).status).toBe(0);
    const { stdout } = await folder.docket('waivers');
    expect(stdout).toMatch(/vital {2}waiver \w{12} {2}lapses after .*flaky {2}quarantine \w{12} {2}in force/s);
    expect(stdout).toContain('Card [card-number] is blocked.');
    expect(stdout).toContain('Some get a \\u001b[31mno.');
  });

  test('a waiver holds through its last day, and no longer', async () => {
    const lastMoment = Date.parse(`${TERMS.expires}T23:59:59.999Z`);
    const at = (time) => workspaceOf(folder, () => new Date(time));
    expect(await report(at(lastMoment), 'second')).toMatchObject({ decision: 'pass', stale: null });
    expect(await report(at(lastMoment + 1), 'second')).toMatchObject({
      decision: 'blocked',
      stale: expect.any(String),
    });
    expect((await listExemptions(at(lastMoment + 1), 'second')).waivers).toEqual([]);
    expect((await listExemptions(at(lastMoment + 1), 'second', { all: true })).waivers).toMatchObject([
      { state: 'lapsed' },
    ]);
  });

  test('withdrawn on a later run, a waiver no longer passes the earlier one', async () => {
    const [{ record }] = (await listExemptions(workspace, 'second')).waivers;
    const { json } = await folder.docket('withdraw', 'second', record.slice(0, 12), '--as', 'Successor', '--json');
    expect(json).toMatchObject({ decision: 'blocked', stale: null });
    expect((await withdraw(workspace, 'second', { ...as('Owner'), record })).records).toEqual(json.records);
    for (const run of ['first', 'second']) {
      expect(await decided(workspace, run)).toMatchObject({ decision: 'blocked', waivers: [{ state: 'withdrawn' }] });
    }
  });
});

describe('listed in the suite', () => {
  const listed = {
    waivers: [{ case: 'vital', owner: 'Owner', ...TERMS, graders: ['right'] }],
    quarantine: [{ case: 'flaky', owner: 'Owner', expires: dateIn(30), reason: 'The recording is lost.' }],
  };
  const folder = project();
  const workspace = workspaceOf(folder);
  async function run(id, more, cases = CASES) {
    writeFiles(folder.dir, recordedSuite(cases, more));
    await folder.docket('run', '--id', id);
    return decided(workspace, id);
  }

  test('they count from the first decision, and lapse', async () => {
    expect(await run('listed', listed)).toMatchObject({ decision: 'pass', seal: { number: 1 } });
    expect(await listExemptions(workspace, 'listed')).toMatchObject({
      waivers: [{ identity: 'suite', owner: 'Owner', applied: true }],
      quarantines: [{ identity: 'suite', applied: true }],
    });
    expect(
      (
        await report(
          workspaceOf(folder, () => inDays(5)),
          'listed',
        )
      ).decision,
    ).toBe('blocked');
  });

  test('taken out of the file, one holds for no later run; put back, it counts in a known run', async () => {
    const without = await run('later', { quarantine: listed.quarantine });
    expect(without).toMatchObject({ decision: 'blocked', waivers: [] });
    const swapped = await run('later', { waivers: listed.waivers });
    expect(swapped).toMatchObject({
      decision: 'inconclusive',
      waivers: [{ applied: true }],
      quarantines: [{ state: 'withdrawn' }],
    });
  });

  test('an entry does not follow its case through an edit', async () => {
    const edited = await run('edited', listed, [{ ...CASES[0], input: 'Another question' }, ...CASES.slice(1)]);
    expect(edited).toMatchObject({ decision: 'blocked', waivers: [{ state: 'outdated' }] });
  });

  test.each([
    [{ waivers: [{ ...listed.waivers[0], graders: undefined }] }, /docket.yaml:\d+.*graders/],
    [{ quarantine: [{ ...listed.quarantine[0], case: 'vital' }] }, /docket.yaml:\d+.*"vital" is critical/],
  ])('an entry that could not mean what it says is refused: %#', async (more, message) => {
    writeFiles(folder.dir, recordedSuite(CASES, more));
    expect(await folder.docket('run')).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
});
