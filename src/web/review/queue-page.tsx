import { Lock } from 'lucide-react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import type { InboxItem, RunStatus } from '../../server/api-types';
import { CaseBody } from '../case/case-body';
import { useRepeat } from '../case/case-page';
import { useCase, useCaseAhead } from '../case/use-case';
import { casesPath, reviewPath, useQueryParams, withQuery } from '../paths';
import { useMe } from '../shell/session';
import { Title } from '../ui/layout';
import { Empty, Loaded } from '../ui/states';
import { Stepper } from '../ui/stepper';
import { useMoreWhen, usePinned } from '../ui/walking';
import { askKey, repeatOf } from './answer';
import { AnswerBar } from './answer-bar';
import { QueueEnd } from './queue-end';
import { Saving, Unsaved } from './saving';
import { keyOf, type Queue, useQueue } from './use-queue';

interface ItemProps {
  status: RunStatus;
  queue: Queue;
  item: InboxItem;
  next?: InboxItem;
  go(item?: InboxItem): void;
}

/** No key answers a case that is not on screen: the bar comes with the case, and not while it is covered. */
function Item({ status, queue, item, next, go }: ItemProps) {
  const repeat = useRepeat() ?? repeatOf(item);
  const sent = queue.sent.get(keyOf(item));
  const isSettled = !sent && !queue.isOpen(item);
  useCaseAhead(status.run, next?.case);
  return (
    <Loaded query={useCase(status.run, item.case, repeat)}>
      {(view) => (
        <>
          <CaseBody
            view={view}
            status={status}
            repeat={repeat}
            lead={isSettled ? 'This no longer waits for you.' : item.message}
          />
          {view.covered ? (
            <Saving queue={queue} item={item} go={go} />
          ) : (
            <AnswerBar
              view={view}
              ask={item}
              repeat={repeat}
              busy={sent?.state === 'saving'}
              onAnswer={(answer) => {
                void queue.answer(item, answer);
                go(next);
              }}
            >
              <Saving queue={queue} item={item} go={go} />
            </AnswerBar>
          )}
        </>
      )}
    </Loaded>
  );
}

const AHEAD = 5;

function Reviewing({ status }: { status: RunStatus }) {
  const queue = useQueue(status.run);
  const { trail, inbox } = queue;
  const params = useQueryParams();
  const named = trail.find((one) => one.case === params.case && askKey(one) === params.ask);
  const item = params.end ? undefined : (named ?? trail.find(queue.isOpen));
  const place = item ? trail.indexOf(item) : trail.length;
  const pathOf = (to?: InboxItem) =>
    withQuery(reviewPath(status.run), to ? { case: to.case, ask: askKey(to) } : { end: true });
  function go(to?: InboxItem) {
    navigate(pathOf(to), { replace: true });
    scrollTo(0, 0);
  }

  usePinned(item && !named && pathOf(item));
  useMoreWhen(place + AHEAD > trail.length, inbox);

  return (
    <Loaded query={inbox}>
      {() => (
        <>
          {queue.total > 0 && (
            <Stepper
              done={queue.total - queue.open}
              total={queue.total}
              verb="answered"
              onBack={place > 0 ? () => go(trail[place - 1]) : undefined}
              onNext={item && (() => go(trail[place + 1]))}
              isOpen={item !== undefined && queue.isOpen(item)}
            />
          )}
          <Unsaved queue={queue} go={go} />
          {item ? (
            <Item
              key={keyOf(item)}
              status={status}
              queue={queue}
              item={item}
              next={trail.slice(place + 1).find(queue.isOpen)}
              go={go}
            />
          ) : (
            <QueueEnd status={status} queue={queue} go={go} />
          )}
        </>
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
          <p>You are signed in as a viewer, so you can read every case but give no answers.</p>
          <Link href={casesPath(status.run, { waiting: true })}>Read the cases that wait</Link>
        </Empty>
      )}
    </>
  );
}
