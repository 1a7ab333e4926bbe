import { stringifyJson } from '../../common/json';
import type { BodyOf, RouteName } from '../../server/api-types';
import { type AnyArgs, type Args, call } from '../api/client';
import { plural } from '../words';

/** A request that says something in a person's name. */
export interface Write {
  route: RouteName;
  args: AnyArgs;
}

export const write = <Name extends RouteName>(route: Name, args: Args<Name>): Write => ({ route, args });

export const DONE = { accept: 'accepted', reject: 'rejected', pass: 'passed', fail: 'failed' };

interface Kind<Name extends RouteName> {
  said(body: BodyOf<Name>): string;
  /** Gives a text if the answer is undone, and something is left for the person to do. */
  undo(args: Args<Name>, records: string[]): Promise<unknown>;
}

const named = (cases: string[]) => (cases.length === 1 ? cases[0] : plural(cases.length, 'case'));

async function withdraw({ run }: { run: string }, records: string[]) {
  for (const record of records) await call('POST /api/runs/:run/withdrawals', { run, body: { record } });
}

async function undoIntake({ body: { suite, id } }: { body: { suite: string; id: string } }) {
  const { waits } = await call('POST /api/intake/undo', { body: { suite, id } });
  return waits
    ? undefined
    : `${id} is no longer rejected, but its text is not kept past an hour or a restart of the server. Propose it again, for example by taking in the same logs.`;
}

/** Every kind of answer, in words and with the way to take it back. */
const KINDS: { [Name in RouteName]?: Kind<Name> } = {
  'POST /api/runs/:run/reviews': { said: ({ cases, answer }) => `${named(cases)} ${DONE[answer]}`, undo: withdraw },
  'POST /api/runs/:run/labels': {
    said: (body) => `${body.case} ${DONE[body.verdict]} on ${body.grader}`,
    undo: withdraw,
  },
  'POST /api/runs/:run/waivers': { said: ({ cases }) => `${named(cases)} waived`, undo: withdraw },
  'POST /api/runs/:run/quarantines': { said: ({ cases }) => `${named(cases)} quarantined`, undo: withdraw },
  'POST /api/runs/:run/suite-reviews': { said: ({ answer }) => `the suite's changes ${DONE[answer]}`, undo: withdraw },
  'POST /api/labelling/:set/labels': {
    said: ({ item, label }) =>
      `output ${item + 1} ${typeof label === 'string' ? DONE[label] : `scored ${stringifyJson(label)}`}`,
    undo: ({ set, body: { item } }) => call('POST /api/labelling/:set/withdrawals', { set, body: { item } }),
  },
  'POST /api/intake/approve': { said: ({ id }) => `${id} approved`, undo: undoIntake },
  'POST /api/intake/reject': { said: ({ id }) => `${id} rejected`, undo: undoIntake },
};

/** `undefined` for a write that is no answer. `scope` is the run, the set or the suite's new cases. */
export function describe({ route, args }: Write) {
  const kind = KINDS[route] as Kind<RouteName> | undefined;
  return (
    kind && {
      scope: scopeOf({ ...args, suite: (args.body as { suite?: string }).suite }),
      said: kind.said(args.body as never),
    }
  );
}

/** `records` are those that the answer made. */
export const undo = ({ route, args }: Write, records: string[]) => KINDS[route]?.undo(args as never, records);

export const scopeOf = ({ run, set, suite }: { run?: string; set?: string; suite?: string }) =>
  JSON.stringify([run, set, suite]);
