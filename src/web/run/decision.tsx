import { Clock, LoaderCircle, TriangleAlert } from 'lucide-react';
import { Link } from 'wouter';
import { currentSeal } from '../../gate/seal/short-seal';
import type { Decision } from '../../gate/types';
import { conclusionOf } from '../../report/conclusion';
import type { RunOverview, RunStatus } from '../../server/api-types';
import { casesPath } from '../paths';
import { Progress } from '../runs/progress';
import { useMe } from '../shell/session';
import { lookOf } from '../ui/badges';
import { Title, When } from '../ui/layout';
import { plainReason, plural, usd } from '../words';
import { Actions, Cancel, Resume } from './actions';

const HEADLINES: Record<Exclude<Decision, 'pass'>, string> = {
  blocked: 'This change may not ship',
  awaiting_review: 'Waiting for a person to read it',
  inconclusive: 'There is not enough evidence to decide',
};

function headlineOf(overview: RunOverview): string {
  if (overview.status.state === 'cancelled') return 'This run was cancelled';
  const { limit, meaning } = conclusionOf(overview);
  return overview.decision === 'pass' || limit ? meaning.replace(/^([^.]*)\.$/, '$1') : HEADLINES[overview.decision];
}

function Said({ message, cases, to }: { message: string; cases: number; to: string }) {
  return (
    <span>
      {plainReason(message)}{' '}
      {cases > 0 && (
        <Link href={to} className="nowrap">
          See {plural(cases, 'case')}
        </Link>
      )}
    </span>
  );
}

export function DecisionCard({ overview, inReview }: { overview: RunOverview; inReview?: boolean }) {
  const { run, decision, reasons, warnings, stale, review_deadline, cut_short } = overview;
  const { tone, icon: Icon } = lookOf(overview);
  const seal = currentSeal(overview);
  return (
    <section className={`decision ${tone}`}>
      <span className="emblem">
        <Icon />
      </span>
      <div className="stack">
        <h2 aria-live="polite">{headlineOf(overview)}</h2>
        <ul>
          {reasons.map((notice, reason) => (
            <li key={notice.message}>
              <Said {...notice} to={casesPath(run, { reason })} />
            </li>
          ))}
          {review_deadline && decision === 'awaiting_review' && (
            <li>
              Answers are due by <When at={review_deadline} />.
            </li>
          )}
        </ul>
        {cut_short?.reason === 'budget' && (
          <p>
            It goes on only with a higher budget: <code>docket resume {run} --budget USD</code>
          </p>
        )}
        {stale && (
          <p className="warning">
            <Clock />
            <span>
              <strong>Not sealed yet.</strong> {stale}
            </span>
          </p>
        )}
        {warnings.map((notice, warning) => (
          <p key={notice.message} className="warning">
            <TriangleAlert aria-hidden={false} role="img" aria-label="Warning" />
            <Said {...notice} to={casesPath(run, { warning })} />
          </p>
        ))}
        {seal && (
          <small>
            Seal <code>{seal}</code>
          </small>
        )}
      </div>
      <Actions overview={overview} inReview={inReview} />
    </section>
  );
}

export function Working({ status: { run, progress } }: { status: RunStatus }) {
  const spent = progress.product_usd + progress.evaluation_usd;
  return (
    <section className="decision info">
      <Title>{`${run} is running`}</Title>
      <span className="emblem">
        <LoaderCircle />
      </span>
      <div className="stack">
        <h2>Collecting and grading answers</h2>
        <Progress progress={progress} />
        <p>The decision appears here by itself.{spent > 0 && ` ${usd(spent)} has been spent so far.`}</p>
      </div>
      {useMe().isAdmin && (
        <div className="row">
          <Resume run={run}>Resume if stuck</Resume>
          <Cancel run={run} />
        </div>
      )}
    </section>
  );
}
