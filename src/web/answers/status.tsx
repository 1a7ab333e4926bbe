import { useMutation } from '@tanstack/react-query';
import { Check, Undo2 } from 'lucide-react';
import { useEffect } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { useMe } from '../shell/session';
import { KeyButton } from '../ui/key-button';
import { Problem } from '../ui/states';
import { lastIn, restoreHistory, undoLast, useHistory } from './history';
import { describe } from './kinds';
import { allSent, discard, isRefused, sendAgain, sendKept, useUnsent } from './outbox';

/** Says what was just saved or undone in a run, a set or a suite's new cases, and undoes the last thing done there. */
export function LastAnswer({ scope }: { scope: string }) {
  const history = useHistory();
  const onTheWay = useUnsent(useMe().name).flatMap((one) => (one.failure ? [] : (describe(one) ?? [])));
  const saving = onTheWay.findLast((one) => one.scope === scope);
  const [last, since] = [lastIn(history, scope), history.since?.scope === scope ? history.since : undefined];
  const undo = useMutation({
    async mutationFn() {
      await allSent();
      const { path, notice } = await undoLast(scope);
      if (path?.split('?')[0] === location.pathname) navigate(path, { replace: true });
      return notice;
    },
  });
  const words = saving
    ? `Saving: ${saving.said}…`
    : since
      ? `${since.what}: ${since.said}`
      : last && `Saved: ${last.said}`;
  return (
    <div className="row tight saving">
      {!saving && !since && last && <Check />}
      <span role="status" title={words}>
        {words}
      </span>
      {(saving || last) && (
        <KeyButton shortcut="z" className="quiet" disabled={undo.isPending} onClick={() => undo.mutate()}>
          <Undo2 /> <span>{since && !saving ? `Undo: ${last?.said}` : 'Undo'}</span>
        </KeyButton>
      )}
      <Problem error={undo.error}>It was not undone.</Problem>
      {since?.what === 'Undone' && undo.data && <Problem error={{ message: undo.data }} />}
    </div>
  );
}

/** Sends what was kept from before this sign-in or page load, and names each answer that did not arrive. */
export function UnsentAnswers() {
  const { name } = useMe();
  useEffect(() => {
    restoreHistory(name);
    sendKept();
    addEventListener('online', sendKept);
    return () => removeEventListener('online', sendKept);
  }, [name]);
  const failed = useUnsent(name).filter(({ failure }) => failure);
  if (failed.length === 0) return null;
  return (
    <div className="stack unsent">
      {failed.map((one) => (
        <div key={one.key} role="alert" className="notice bad">
          <span className="grow">
            Your answer ({one.path ? <Link href={one.path}>{describe(one)?.said}</Link> : describe(one)?.said}) was not
            saved, and is kept in this browser. {one.failure?.message}
          </span>
          {!isRefused(one) && (
            <button type="button" className="link" onClick={() => sendAgain(one)}>
              Send again
            </button>
          )}
          <button type="button" className="link" onClick={() => discard(one)}>
            Discard
          </button>
        </div>
      ))}
    </div>
  );
}
