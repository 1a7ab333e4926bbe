import fc from 'fast-check';
import { isSettled } from '../../src/gate/curtail';
import { decide } from '../../src/gate/decide';
import { inFull, NOW, quarantine, runOf, waiver } from '../support/gate-runs';
import { seeded } from '../support/seeded';

const SEEDED = seeded(100);

const samples = (letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 3 });

const casesOf = (letters) =>
  fc.array(
    fc.record({
      was: fc.option(samples(letters), { nil: undefined, freq: 8 }),
      now: samples(letters),
      slice: fc.constantFrom('a', 'b', null),
      critical: fc.nat(7).map((draw) => draw === 0),
    }),
    { minLength: 1, maxLength: 6 },
  );

const gates = fc.record({
  block_if: fc.subarray(
    [
      { metric: 'cases_lost', per: 'slice_by', above: 0.5 },
      { metric: 'regressions', above: 0 },
      { metric: 'pass_rate', below: 0.6 },
      { metric: 'pass_rate', drops: '20%' },
      { metric: 'pass_rate', drops: 0.1, per: 'slice', min_cases: 2 },
    ],
    { maxLength: 2 },
  ),
  review: fc.constantFrom([], ['regressions']),
  max_error_rate: fc.constantFrom('20%', 1),
});

const exemptions = fc.subarray([quarantine('c0'), quarantine('c1'), waiver('c2')]);

test("turning a candidate's pass into a failure or an error never makes a pass", () => {
  let tried = 0;
  fc.assert(
    fc.property(
      casesOf('ppppppffegw'),
      gates,
      fc.subarray([quarantine('c0'), quarantine('c1')]),
      (cases, gate, records) => {
        if (runOf(cases, { gate }).decide(records).decision === 'pass') return;
        for (const [index, one] of cases.entries()) {
          for (const worse of one.now.includes('p') ? 'feg' : '') {
            const changed = cases.with(index, { ...one, now: one.now.replace('p', worse) });
            expect(runOf(changed, { gate }).decide(records).decision).not.toBe('pass');
            tried++;
          }
        }
      },
    ),
    SEEDED,
  );
  expect(tried).toBeGreaterThan(300);
});

test('the order of samples and cases changes nothing, and the result is plain JSON', () => {
  fc.assert(
    fc.property(casesOf('pppffegwun'), gates, exemptions, (cases, gate, records) => {
      const run = runOf(cases, { gate });
      const decided = inFull(decide(run.input(records)));
      run.cases.reverse();
      for (const { samples } of run.cases) samples.reverse();
      expect(inFull(decide(run.input(records)))).toEqual(decided);
      expect(JSON.parse(JSON.stringify(decided))).toEqual(decided);
    }),
    SEEDED,
  );
});

test('deciding again after reviews, with the earlier figures, gives what deciding afresh does', () => {
  const answers = fc.array(fc.constantFrom('accept', 'reject'), { maxLength: 3 });
  // By the second time, the waiver and the quarantines have lapsed.
  const times = fc.constantFrom(NOW, '2030-04-01T00:00:00.000Z');
  fc.assert(
    fc.property(casesOf('pppffeegwun'), gates, exemptions, answers, times, (cases, gate, records, given, at) => {
      const run = runOf(cases, { gate });
      const reviews = given.slice(0, cases.length).map((answer, index) => run.review(`c${index}`, 'Ana', answer));
      const later = run.input([...records, ...reviews], at);
      expect(inFull(decide(later, decide(run.input(records)).evaluation))).toEqual(inFull(decide(later)));
    }),
    SEEDED,
  );
});

test('a settled run is blocked however its samples end', () => {
  let settled = 0;
  fc.assert(
    fc.property(
      casesOf('ppffeuu'),
      gates,
      exemptions,
      fc.infiniteStream(fc.constantFrom(...'ppfe')),
      (cases, gate, records, endings) => {
        if (!isSettled(runOf(cases, { gate }).input(records))) return;
        const end = (letters) => letters?.replace(/u/g, () => endings.next().value);
        const finished = cases.map((one) => ({ ...one, was: end(one.was), now: end(one.now) }));
        expect(runOf(finished, { gate }).decide(records).decision).toBe('blocked');
        settled++;
      },
    ),
    SEEDED,
  );
  expect(settled).toBeGreaterThan(20);
});

test('a run that awaits review always says what to do', () => {
  fc.assert(
    fc.property(casesOf('ppfwww'), gates, exemptions, (cases, gate, records) => {
      const { decision, waiting } = runOf(cases, { gate }).decide(records);
      expect(decision === 'awaiting_review' && waiting.length === 0).toBe(false);
      expect(decision === 'pass' && waiting.length > 0).toBe(false);
    }),
    SEEDED,
  );
});
