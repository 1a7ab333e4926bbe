import { useMutation, useQueries } from '@tanstack/react-query';
import { EyeOff, ShieldAlert, ShieldCheck } from 'lucide-react';
import { useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { CaseEdits } from '../../app/cases/add';
import type { NewCase } from '../../server/api-types';
import { call } from '../api/client';
import { queryOf, refresh, useApi, usePages } from '../api/hooks';
import { Labelled, Value } from '../content/value';
import { useQueryParams, withQuery } from '../paths';
import { useMe } from '../shell/session';
import { KeyButton } from '../ui/key-button';
import { PageHead, Tabs } from '../ui/layout';
import { Note } from '../ui/note';
import { Empty, Loaded, Loading, Problem } from '../ui/states';
import { Stepper } from '../ui/stepper';
import { draftKey, useStored } from '../ui/stored';
import { useMoreWhen, usePinned } from '../ui/walking';
import { YesNo } from '../ui/yes-no';
import { capitalised, count, nameOf } from '../words';
import { EditDialog } from './edits';

type Word = 'approve' | 'reject';

function Candidate({ suite, item, onDone }: { suite: string; item: NewCase; onDone(said: string): void }) {
  const { id, source, findings, output, lacks } = item;
  const [editing, setEditing] = useState(false);
  const draft = draftKey(useMe().name, 'new case', suite, id);
  const [note, setNote] = useStored(draft);
  const answer = useMutation({
    async mutationFn({ word, edits }: { word: Word; edits?: CaseEdits }) {
      const body = { suite, id, note: note.trim() || undefined };
      await (word === 'approve'
        ? call('POST /api/intake/approve', { body: { ...body, edits } })
        : call('POST /api/intake/reject', { body }));
      setNote('');
      onDone(`Saved: ${id} ${word === 'approve' ? 'joined the set' : 'was turned down'}.`);
      await refresh();
    },
  });
  const masked = item.masked_fields.map((field) => capitalised(nameOf(field))).join(', ');
  return (
    <>
      <article className="card">
        <div>
          <h2 className="case-id">{id}</h2>
          <p className="muted">From {source}</p>
        </div>
        <p className={findings.length > 0 ? 'notice wait' : 'notice'}>
          {findings.length > 0 ? <ShieldAlert /> : <ShieldCheck />}
          <span>
            {findings.length > 0
              ? `Patterns found: ${findings.map((found) => `${found.pattern} (${count(found.count)})`).join(', ')}.`
              : 'No pattern found anything.'}{' '}
            Patterns miss names, addresses and other details that point to a person, so read all of it.
          </span>
        </p>
        {masked && (
          <p className="notice wait">
            <EyeOff />
            <span>
              Masked only on this page: {masked}. What the marks in [brackets] hide joins the set too, unless you edit
              that field.
            </span>
          </p>
        )}
        {Object.entries(item.case)
          .filter(([field]) => field !== 'id')
          .map(([field, value]) => (
            <Labelled key={field} label={capitalised(nameOf(field))}>
              <div className={field === 'input' ? 'asked' : undefined}>
                <Value of={value} />
              </div>
            </Labelled>
          ))}
        {output !== null && (
          <Labelled label="What production answered (it does not join the set)">
            <Value of={output} />
          </Labelled>
        )}
        {item.note && (
          <Labelled label="Note">
            <Value of={item.note} />
          </Labelled>
        )}
      </article>
      {editing && (
        <EditDialog
          item={item}
          approve={(edits) => answer.mutateAsync({ word: 'approve', edits })}
          onClose={() => setEditing(false)}
        />
      )}
      <section className="answer-bar" aria-label="Your answer">
        <p>
          <strong>Is this case free of private data?</strong>{' '}
          <span className="muted">
            {lacks.length > 0
              ? `It needs an edit before it can join: ${lacks.join('; ')}.`
              : `If you approve, it joins the set ${masked ? 'unmasked' : 'as shown'}.`}
          </span>
        </p>
        <Problem error={answer.error}>Your answer was not saved.</Problem>
        <div className="row">
          <YesNo<Word>
            words={['approve', 'reject']}
            disabled={(word) => answer.isPending || (word === 'approve' && lacks.length > 0)}
            onAnswer={(word) => answer.mutate({ word })}
          />
          <Note draft={draft} />
          <KeyButton shortcut="e" className="quiet" onClick={() => setEditing(true)}>
            Edit
          </KeyButton>
        </div>
      </section>
    </>
  );
}

function Waiting({ suite }: { suite: string }) {
  const list = usePages('GET /api/intake', { query: { suite } });
  const [saved, setSaved] = useState<{ id: string; said: string }[]>([]);
  const asked = useQueryParams().id;
  const listed = list.data?.items ?? [];
  const items = listed.filter(({ id }) => !saved.some((one) => one.id === id));
  const open = (list.data?.total ?? 0) - (listed.length - items.length);
  const place = Math.max(
    0,
    items.findIndex(({ id }) => id === asked),
  );
  const [before, item, after] = [items[place - 1], items[place], items[place + 1]];
  const go = (to?: NewCase) => navigate(withQuery('/new-cases', { suite, id: to?.id }), { replace: true });
  useMoreWhen(!after, list);
  usePinned(item && item.id !== asked && withQuery('/new-cases', { suite, id: item.id }));
  function done(id: string, said: string) {
    setSaved((earlier) => [...earlier, { id, said }]);
    go(after);
  }
  return (
    <Loaded query={list}>
      {() => (
        <>
          {item && (
            <Stepper
              done={saved.length}
              total={saved.length + open}
              verb="checked"
              isOpen
              onBack={before && (() => go(before))}
              onNext={after && (() => go(after))}
            />
          )}
          <p role="status" className="hint">
            {saved.at(-1)?.said}
          </p>
          {item ? (
            <Candidate key={item.id} suite={suite} item={item} onDone={(said) => done(item.id, said)} />
          ) : (
            <Empty icon={ShieldCheck} title="No new case waits">
              <p>Cases proposed from production or from a run appear here before they join {suite}.</p>
            </Empty>
          )}
        </>
      )}
    </Loaded>
  );
}

export function IntakePage() {
  const suites = useApi('GET /api/suites', { query: { limit: 200 } });
  const served = suites.data?.items.filter((one) => one.served).map(({ name }) => name) ?? [];
  const totals = useQueries({
    queries: served.map((name) => queryOf('GET /api/intake', { query: { suite: name, limit: 1 } })),
  });
  const asked = useQueryParams().suite;
  const isCounting = totals.some(({ isPending }) => isPending);
  const suite = asked ?? served.find((_, at) => totals[at]?.data?.total) ?? served[0];
  const tabs = served.map((name, at) => ({
    name,
    count: totals[at]?.data?.total,
    to: withQuery('/new-cases', { suite: name }),
    current: name === suite,
  }));
  return (
    <>
      <PageHead title="New cases" hint="A person checks each one for private data before it joins the set.">
        {tabs.length > 1 && <Tabs label="Suite" className="chips" tabs={tabs} />}
      </PageHead>
      <Loaded query={suites}>
        {() =>
          !asked && isCounting ? (
            <Loading />
          ) : suite ? (
            <Waiting key={suite} suite={suite} />
          ) : (
            <Empty title="This server was given no suite">
              <p>New cases can be checked once it is started with a suite's file.</p>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
