import { navigate } from 'wouter/use-browser-location';
import type { Waiting } from '../../gate/types';
import type { CaseView, RunStatus } from '../../server/api-types';
import { useCases, useFilter } from '../cases/filter';
import { casePath, casesPath, changed, useQueryParams } from '../paths';
import { askKey, isAbout, repeatOf } from '../review/answer';
import { AnswerBar } from '../review/answer-bar';
import { useMe } from '../shell/session';
import { Title } from '../ui/layout';
import { Neighbours, usePlace } from '../ui/neighbours';
import { Loaded } from '../ui/states';
import { usePinned } from '../ui/walking';
import { CaseBody } from './case-body';
import { useCase, useCaseAhead } from './use-case';

function AmongCases({ run, id }: { run: string; id: string }) {
  const filter = useFilter();
  const place = usePlace(id, useCases(run, filter, Object.keys(filter).length > 0));
  useCaseAhead(run, id, place?.after);
  const back = { to: casesPath(run, filter), name: 'cases' };
  return <Neighbours back={back} place={place} pathOf={(other) => casePath(run, other, filter)} />;
}

/** A question about what is on screen comes first. */
const firstOf = (asks: Waiting[], repeat: number | undefined) => asks.find((ask) => isAbout(ask, repeat)) ?? asks[0];

function Answering({ view, status, named }: { view: CaseView; status: RunStatus; named: number | undefined }) {
  const asks = view.waiting_for_me;
  const repeat = named ?? repeatOf(asks[0]);
  const ask = firstOf(asks, repeat);
  usePinned(repeat !== named && view.repeats.total > 1 && changed({ repeat }));
  function showNext() {
    const next = repeatOf(
      firstOf(
        asks.filter((one) => one !== ask),
        repeat,
      ),
    );
    if (next !== undefined && next !== repeat) navigate(changed({ repeat: next }), { replace: true });
  }
  return (
    <>
      <CaseBody view={view} status={status} repeat={repeat} lead={(ask ?? view.waiting[0])?.message} />
      <AnswerBar key={askKey(ask)} view={view} ask={ask} repeat={repeat} onAnswer={showNext} />
    </>
  );
}

export function useRepeat(): number | undefined {
  const { repeat = '' } = useQueryParams();
  return /^\d+$/.test(repeat) ? Number(repeat) : undefined;
}

export function CasePage({ status }: { status: RunStatus }) {
  const { id = '' } = useQueryParams();
  const repeat = useRepeat();
  const mayAnswer = useMe().mayReview && status.state !== 'cancelled';
  return (
    <>
      <Title>{`${id} in ${status.run}`}</Title>
      <AmongCases key={JSON.stringify(useFilter())} run={status.run} id={id} />
      <Loaded key={id} query={useCase(status.run, id, repeat)}>
        {(view) =>
          mayAnswer && !view.covered ? (
            <Answering view={view} status={status} named={repeat} />
          ) : (
            <CaseBody view={view} status={status} repeat={repeat} lead={view.waiting[0]?.message} />
          )
        }
      </Loaded>
    </>
  );
}
