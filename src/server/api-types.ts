/**
 * Every route of `docket serve`, with its query, body and response. Types only, so the web app can import it.
 *
 * - A browser opens `/#token=…`. The page takes the token out of the address and posts it to `/auth/token`, which
 *   sets an HttpOnly cookie. A 401 means that the person must sign in.
 * - Bodies are JSON; a POST with nothing to say sends `{}`. Errors are `ApiError`.
 * - Users' numbers keep every digit (`12.50`): read responses with `parseJson`.
 * - A case's id can be any text, so it travels in the query or the body, never in the path.
 * - Pages may use no inline script and load nothing from elsewhere. Inline styles are allowed.
 */

import type { CaseEdits } from '../app/cases/add';
import type { IntakeCase } from '../app/cases/intake';
import type { AccessRole } from '../app/setup/tokens';
import type { TryOrder } from '../app/tries/ordered';
import type {
  CaseInExperiment,
  EditableSystem,
  ExperimentKind,
  Grid,
  GridCase,
  GridQuery,
  ListedExperiment,
  OfferedCase,
  RankingView,
} from '../app/views/comparing-types';
import type { LabellingOutcome } from '../app/views/labelling-outcome';
import type {
  CalibrationCell,
  CaseFilter,
  CaseInRun,
  CaseRow,
  CaseView,
  CountedPage,
  FailureGroupRow,
  Inbox,
  LabellingItem,
  LabellingSet,
  Page,
  PageQuery,
  RunOverview,
  RunStatus,
  SampleView,
  TrendPoint,
} from '../app/views/types';
import type { DecisionChain } from '../audit/chain';
import type { Explanation } from '../audit/explain';
import type { Problem } from '../common/errors';
import type { JsonObject } from '../common/json';
import type { CalibrationReport } from '../datasets/labels/report';
import type { Confusion, Hashed, Person } from '../model/records';
import type { Role } from '../model/role';
import type { Report } from '../report/model';
import type { GivenLabel } from '../store/labelling';

export type * from '../app/views/comparing-types';
export type * from '../app/views/types';
export type { AccessRole, LabellingOutcome };

export interface Me extends Person {
  role: AccessRole;
}

export interface ApiError {
  error: { status: number; message: string; problems?: Problem[] };
}

export interface ServedSuite {
  name: string;
  /** The server was given its file, so it can be run and its new cases reviewed. Otherwise it only has stored runs. */
  served: boolean;
  tiers: string[];
  /** Why its file cannot be read now. */
  problem: string | null;
}

/** By default an answer is committed and replied to at once, and the decision follows. */
export interface Wait {
  /** Reply only when a sealed decision reflects the answer. */
  wait?: boolean;
}

export interface Answered {
  records: Hashed[];
  /** `stale` is `null` once the decision reflects the answer. */
  status: RunStatus;
}

/** A case that waits for a person to check it for private data, before it joins the set. It is masked. */
export interface NewCase extends IntakeCase {
  /** Fields of `case` that are masked only here. Unless `edits` replace them, they join the set with their matches. */
  masked_fields: string[];
}

/** A file to link to, not JSON. */
export type Download = Blob;

interface OfGroup {
  group: string;
  seen?: string;
}

export interface GroupAnswered {
  /** Its hash withdraws the whole answer. */
  bulk: { hash: string; size: number };
  /** A sentence for each reason why some of the group's cases are not covered. */
  left_out: string[];
}

interface OfCase {
  id: string;
}

/** Reading needs a viewer and writing a reviewer, unless a comment says otherwise. */
export interface Api {
  /** These need no sign-in. A browser goes to `GET /auth/oidc?next=/path`; a failure comes back to `/path#error=TEXT`. */
  'GET /auth/options': { response: { oidc: boolean } };
  'POST /auth/token': { body: { token: string }; response: Me };
  'POST /auth/sign-out': { response: { signed_out: true } };

  'GET /api/me': { response: Me };
  'GET /api/suites': { query: PageQuery; response: CountedPage<ServedSuite> };
  /** Newest first. Runs with no sealed decision are left out. */
  'GET /api/trend': {
    query: PageQuery & { suite: string; released?: boolean; whole?: boolean };
    response: Page<TrendPoint>;
  };

  /** Newest first. Cheap enough to ask every second. */
  'GET /api/runs': { query: PageQuery & { suite?: string }; response: Page<RunStatus> };
  /** Admin. Replies once the run exists. */
  'POST /api/runs': { body: { suite: string; id?: string; tier?: string; baseline?: boolean }; response: RunStatus };
  'GET /api/runs/:run': { response: RunOverview };
  'GET /api/runs/:run/failure-groups': { response: { items: FailureGroupRow[] } };
  /** One answer for a group's cases, less those that a bulk answer never covers. `seen` is the group's `version`. */
  'POST /api/runs/:run/group-reviews': {
    body: OfGroup & { answer: 'accept' | 'reject'; cause?: string; note?: string };
    response: GroupAnswered;
  };
  'POST /api/runs/:run/group-waivers': {
    body: OfGroup & { expires: string; impact: string; controls: string };
    response: GroupAnswered;
  };
  /** Proposes a group's cases as new ones of `suite`. `left_out` has a sentence for each that was not. */
  'POST /api/runs/:run/group-cases': {
    body: OfGroup & { suite: string; note?: string };
    response: { proposed: string[]; left_out: string[] };
  };
  'GET /api/runs/:run/status': { response: RunStatus };
  /** Server-sent events: each `message` is a `RunStatus`, sent at once and whenever it changes. */
  'GET /api/runs/:run/events': { response: Download };
  /** Admin, these three. */
  'POST /api/runs/:run/cancel': { response: RunStatus };
  'POST /api/runs/:run/resume': { body: { retry_errors?: boolean }; response: RunStatus };
  'POST /api/runs/:run/release': { response: RunStatus };
  /** With `format`, a download: one of the overview's `formats`. */
  'GET /api/runs/:run/report': { query: { format?: string }; response: Report };

  /** Newest first, these and a case's history. */
  'GET /api/experiments': {
    query: PageQuery & { suite?: string; kind?: ExperimentKind };
    response: Page<ListedExperiment>;
  };
  'GET /api/grid': { query: GridQuery & PageQuery; response: Grid };
  'GET /api/grid/case': { query: OfCase & { of: string }; response: GridCase };
  'GET /api/grid/history': { query: OfCase & PageQuery & { suite: string }; response: Page<CaseInExperiment> };
  'GET /api/ranking': { query: { id: string }; response: RankingView };

  /** Admin, these three. The first replies once the try exists; `/compare?of=RUN` shows it. */
  'POST /api/tries': { body: TryOrder & { suite: string }; response: { run: string } };
  'GET /api/playground': { query: { suite: string }; response: { systems: EditableSystem[] } };
  'GET /api/playground/cases': {
    query: PageQuery & { suite: string; search?: string };
    response: CountedPage<OfferedCase>;
  };

  'GET /api/runs/:run/cases': { query: CaseFilter & PageQuery; response: CountedPage<CaseRow> };
  /** The page is over repeats. */
  'GET /api/runs/:run/case': {
    query: OfCase & PageQuery & { whole?: boolean; skip_extra?: boolean };
    response: CaseView;
  };
  /** One sample, uncut, by its `hash`. */
  'GET /api/runs/:run/case/sample': { query: OfCase & { hash: string }; response: SampleView };
  /** The case in the suite's runs, newest first. */
  'GET /api/runs/:run/case/history': { query: OfCase & PageQuery; response: Page<CaseInRun> };
  /** Text as masked `text/plain`. Admin, with `unmask`: an image or a PDF as it is, and any other file as a download. */
  'GET /api/runs/:run/case/document': { query: OfCase & { name: string; unmask?: boolean }; response: Download };
  /** Uncovers a held-out case for this person, and records the look. */
  'POST /api/runs/:run/looks': { body: { case: string }; response: CaseView };

  /** What this person can answer: newest run first, and in it critical cases first. */
  'GET /api/inbox': { query: PageQuery & { run?: string }; response: Inbox };
  /** `seen` is the `subject` of the one case as it was shown: if a retry has changed it since, the review is refused. */
  'POST /api/runs/:run/reviews': {
    query: Wait;
    body: { cases: string[]; answer: 'accept' | 'reject'; cause?: string; note?: string; seen?: string };
    response: Answered;
  };
  /** `seen` are the ids of the suite's changes as they were shown: if there are others now, the answer is refused. */
  'POST /api/runs/:run/suite-reviews': {
    query: Wait;
    body: { answer: 'accept' | 'reject'; note?: string; seen?: string[] };
    response: Answered;
  };
  'POST /api/runs/:run/labels': {
    query: Wait;
    body: {
      case: string;
      grader: string;
      verdict: 'pass' | 'fail';
      /** With `repeat`, the sample whose output is meant. Default: the candidate. */
      role?: Role;
      repeat?: number;
      cause?: string;
      note?: string;
    };
    response: Answered;
  };
  /** The owner is the person signed in. `expires` is YYYY-MM-DD. */
  'POST /api/runs/:run/waivers': {
    query: Wait;
    body: { cases: string[]; expires: string; impact: string; controls: string };
    response: Answered;
  };
  'POST /api/runs/:run/quarantines': {
    query: Wait;
    body: { cases: string[]; expires: string; reason: string };
    response: Answered;
  };
  /** `record` is the hash of one's own review or label, or of anyone's waiver or quarantine. */
  'POST /api/runs/:run/withdrawals': { query: Wait; body: { record: string; note?: string }; response: Answered };

  'GET /api/labelling': { query: PageQuery & { suite?: string }; response: Page<LabellingSet> };
  'POST /api/labelling': { body: { run: string; grader: string; count: number }; response: LabellingSet };
  'GET /api/labelling/:set': { response: LabellingSet };
  'GET /api/labelling/:set/items': { query: PageQuery; response: CountedPage<LabellingItem> };
  /** A later label by the same person takes the place of the earlier one. */
  'POST /api/labelling/:set/labels': {
    body: { item: number; label: GivenLabel; note?: string };
    response: LabellingSet;
  };
  'POST /api/labelling/:set/withdrawals': { body: { item: number }; response: LabellingSet };
  /** From then on, other pages withhold the judge's verdicts on the set from this person. A label also does that. */
  'POST /api/labelling/:set/join': { response: LabellingSet };
  /** Admin. */
  'POST /api/labelling/:set/close': { response: LabellingSet };
  /** Of a closed set. */
  'GET /api/labelling/:set/outcome': { response: LabellingOutcome };
  /** Decides a tie in a closed set. `null` opens it again. */
  'POST /api/labelling/:set/settlements': {
    body: { item: number; label: 'pass' | 'fail' | null; note?: string };
    response: LabellingSet;
  };
  /** Of a closed set: the file that `docket calibrate --labels` reads. */
  'GET /api/labelling/:set/labels': { response: Download };
  /** Admin, of a closed set. It calls the judge, and replies when that is done. */
  'POST /api/labelling/:set/calibrate': { response: CalibrationReport };
  /** The outputs behind one cell of a calibration of the run's suite. */
  'GET /api/runs/:run/calibration': {
    query: PageQuery & { record: string; cell: keyof Confusion };
    response: CalibrationCell;
  };

  /** Reviewer, also to read: these cases have not been checked for private data. */
  'GET /api/intake': { query: PageQuery & { suite: string; id?: string }; response: CountedPage<NewCase> };
  'POST /api/intake/approve': {
    body: { suite: string; id: string; note?: string; edits?: CaseEdits };
    response: { id: string };
  };
  'POST /api/intake/reject': { body: { suite: string; id: string; note?: string }; response: { id: string } };
  /** Of one's own answer, within an hour. */
  'POST /api/intake/undo': { body: { suite: string; id: string }; response: { id: string; waits: boolean } };
  /** Proposes a run's case as a new one of its suite. It then waits in the intake. */
  'POST /api/runs/:run/new-cases': { body: { case: string; id?: string; note?: string }; response: { id: string } };

  'GET /api/runs/:run/decisions': { response: DecisionChain };
  'GET /api/runs/:run/explanation': { query: { id?: string }; response: Explanation };
  /** Auditor or admin: it is unmasked. A zip archive that `docket audit verify` reads. */
  'GET /api/runs/:run/audit': { response: Download };

  'GET /api/openapi.json': { response: JsonObject };
}

export type RouteName = keyof Api;
export type QueryOf<Name extends RouteName> = Api[Name] extends { query: infer Query } ? Query : undefined;
export type BodyOf<Name extends RouteName> = Api[Name] extends { body: infer Body } ? Body : undefined;
export type ResponseOf<Name extends RouteName> = Api[Name]['response'];
