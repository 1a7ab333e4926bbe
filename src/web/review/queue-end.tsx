import { CheckCheck, Hourglass } from 'lucide-react';
import { Link } from 'wouter';
import { isWaiting } from '../../gate/people/owed';
import type { InboxItem, RunStatus } from '../../server/api-types';
import { casesPath } from '../paths';
import { DecisionCard } from '../run/decision';
import { useOverview } from '../run/status';
import { SuiteChanges } from '../run/suite-changes';
import { KeyButton } from '../ui/key-button';
import { Empty, Loaded } from '../ui/states';
import { count, plural } from '../words';
import { Saving } from './saving';
import type { Queue } from './use-queue';

/** The end of the queue says what happens next, and shows the new decision as soon as it is sealed. */
export function QueueEnd({ status, queue, go }: { status: RunStatus; queue: Queue; go(item: InboxItem): void }) {
  const overview = useOverview(status.run);
  const left = queue.trail.find(queue.isOpen);
  const others =
    !left && !queue.isSaving && !status.stale && status.state === 'decided' ? (overview.data?.waiting ?? 0) : 0;
  return (
    <>
      <div className="card">
        {left ? (
          <Empty icon={Hourglass} title={`You left ${count(queue.open)} for later`}>
            <p>The run waits until all are answered. You can close this page and come back.</p>
            <KeyButton shortcut="j" className="primary" onClick={() => go(left)}>
              Go to the first
            </KeyButton>
          </Empty>
        ) : (
          <Empty
            icon={CheckCheck}
            title={
              queue.total > 0
                ? 'You have answered them all'
                : overview.data?.suite_changes.some(isWaiting)
                  ? 'No case waits for you'
                  : 'Nothing in this run waits for you'
            }
          >
            {others ? (
              <p>
                <Link href={casesPath(status.run, { waiting: true })}>{plural(others, 'answer')}</Link> must come from
                other people.
              </p>
            ) : null}
            <Saving queue={queue} go={go} />
            <p className="row">
              <Link href="/inbox">Back to the inbox</Link>
              <Link href={casesPath(status.run, { review: 'read' })}>See what has been read</Link>
            </p>
          </Empty>
        )}
      </div>
      <Loaded query={overview}>
        {(data) => (
          <>
            <DecisionCard overview={data} inReview />
            <SuiteChanges overview={data} />
          </>
        )}
      </Loaded>
    </>
  );
}
