import { Lock } from 'lucide-react';
import { Link } from 'wouter';
import type { RunStatus } from '../../server/api-types';
import { scopeOf } from '../answers/kinds';
import { Queue } from '../answers/queue';
import { LastAnswer } from '../answers/status';
import { CaseBody } from '../case/case-body';
import { useRepeat } from '../case/case-page';
import { useCase, useCaseAhead } from '../case/use-case';
import { casePath, casesPath, reviewPath, useQueryParams, withQuery } from '../paths';
import { useMe } from '../shell/session';
import { Title } from '../ui/layout';
import { Empty, Loaded } from '../ui/states';
import { askKey, type Question, repeatOf } from './answer';
import { AnswerBar } from './answer-bar';
import { QueueEnd } from './queue-end';
import { useQueue } from './use-queue';

interface ItemProps {
  status: RunStatus;
  question: Question;
  next?: Question;
  goOn(): void;
}

/** No key answers a case that is not on screen: the bar comes with the case, and not while it is covered. */
function Item({ status, question, next, goOn }: ItemProps) {
  const { run } = status;
  const named = useRepeat();
  useCaseAhead(run, question.case, next?.case);
  return (
    <Loaded
      query={useCase(run, question.case, named ?? repeatOf(question.ask) ?? Number(question.key?.split('.')[1] ?? 0))}
    >
      {(view) => {
        // A link can name a question that lies past the pages read so far.
        const waiting = view.waiting_for_me.find((one) => askKey(one) === question.key);
        const ask = waiting ?? question.ask;
        const repeat = named ?? repeatOf(ask);
        return (
          <>
            <CaseBody
              view={view}
              status={status}
              repeat={repeat}
              lead={waiting?.message ?? 'This no longer waits for you.'}
            />
            {ask && !view.covered ? (
              <AnswerBar view={view} ask={ask} repeat={repeat} onAnswer={goOn} />
            ) : (
              <div className="spread">
                <Link href={casePath(run, question.case)}>Open the case's own page</Link>
                <LastAnswer scope={scopeOf({ run })} />
              </div>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Reviewing({ status }: { status: RunStatus }) {
  const { run } = status;
  const { inbox, trail, isOpen, open, total, mine } = useQueue(run);
  const { case: id, ask: key } = useQueryParams();
  const ofCase = trail.filter((one) => one.case === id);
  const named = ofCase.find((one) => one.key === key) ?? (key === undefined ? ofCase[0] : undefined);
  return (
    <Loaded query={inbox}>
      {() => (
        <Queue
          scope={scopeOf({ run })}
          list={inbox}
          items={trail}
          named={id === undefined ? undefined : (named ?? { case: id, key })}
          pathOf={(to) => withQuery(reviewPath(run), { case: to?.case, ask: to?.key })}
          isOpen={isOpen}
          progress={{ done: total - open, total, verb: 'answered' }}
          end={(toFirstOpen) => (
            <QueueEnd mine={mine} status={status} open={open} total={total} toFirstOpen={toFirstOpen} />
          )}
        >
          {(question, way) => <Item status={status} question={question} {...way} />}
        </Queue>
      )}
    </Loaded>
  );
}

export function QueuePage({ status }: { status: RunStatus }) {
  return (
    <>
      <Title>{`Review ${status.run}`}</Title>
      {useMe().mayReview ? (
        <Reviewing status={status} />
      ) : (
        <Empty icon={Lock} title="Only a reviewer can answer">
          <p>With your role you can read every case but give no answers.</p>
          <Link href={casesPath(status.run, { waiting: true })}>Read the cases that wait</Link>
        </Empty>
      )}
    </>
  );
}
