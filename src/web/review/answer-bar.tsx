import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Waiting } from '../../gate/types';
import { causesFor } from '../../review/causes';
import type { CaseView, RunOverview } from '../../server/api-types';
import { Propose } from '../intake/propose';
import { changed } from '../paths';
import { useOverview } from '../run/status';
import { useMe } from '../shell/session';
import { useKeys } from '../ui/keys';
import { Note } from '../ui/note';
import { draftKey, useStored } from '../ui/stored';
import { YesNo } from '../ui/yes-no';
import { capitalised, nameOf } from '../words';
import { type Answer, askKey, isAbout, repeatOf } from './answer';
import { Exemptions } from './exemptions';

function CausePicker({
  graders,
  cause,
  onChange,
}: {
  graders?: RunOverview['grader_info'];
  cause: string;
  onChange(cause: string): void;
}) {
  const all = causesFor(graders);
  const [causes, stages] = [all.filter(({ kind }) => kind === 'cause'), all.filter(({ kind }) => kind === 'stage')];
  useKeys(Object.fromEntries(causes.map((one, at) => [at + 1, () => onChange(one.cause === cause ? '' : one.cause)])));
  return (
    <select
      aria-label="Cause"
      title={all.find((one) => one.cause === cause)?.meaning}
      value={cause}
      onChange={(event) => onChange(event.target.value)}
    >
      <option value="">Cause</option>
      {causes.map((one, at) => (
        <option key={one.cause} value={one.cause} title={one.meaning}>
          {at + 1}. {capitalised(one.cause)}
        </option>
      ))}
      <optgroup label="The first step that went wrong">
        {stages.map((one) => (
          <option key={one.cause}>{one.cause}</option>
        ))}
      </optgroup>
    </select>
  );
}

function questionOf({ result, samples }: CaseView, ask?: Waiting): [question: string, hint: string] {
  if (ask?.kind === 'verdict') {
    const sample = samples.find(({ role, repeat }) => role === ask.role && repeat === ask.repeat);
    const rubric = sample?.verdicts.find(
      ({ grader, verdict }) => grader === ask.grader && verdict === 'pending',
    )?.reason;
    return [
      `Does the ${ask.role} pass “${nameOf(ask.grader)}”?`,
      `${rubric ?? ''}${ask.blind ? " Others' verdicts are hidden from you." : ''}`,
    ];
  }
  const needsWaiver =
    result.candidate.failed_graders.includes('must_not_contain') ||
    (result.critical && result.candidate.failed_graders.length > 0);
  if (needsWaiver && !result.waived)
    return ['May this ship as it is?', 'It blocks even if you accept: only a waiver lifts it.'];
  return ['May this ship as it is?', 'One rejection blocks the release.'];
}

interface Props {
  view: CaseView;
  /** What waits for this person. Without it they can still give a review. */
  ask?: Waiting;
  /** The one on screen. A verdict on any other is not taken. */
  repeat: number | undefined;
  busy: boolean;
  onAnswer(answer: Answer): void;
  /** Says whether answers are saved. */
  children: ReactNode;
}

/** Stays in sight at the foot of the window. */
export function AnswerBar({ view, ask, repeat, busy, onAnswer, children }: Props) {
  const overview = useOverview(view.run).data;
  const draft = draftKey(useMe().name, view.run, view.case.id, askKey(ask) ?? '');
  const [note] = useStored(draft);
  const [cause, setCause] = useState('');
  const words = ask?.kind === 'verdict' ? (['pass', 'fail'] as const) : (['accept', 'reject'] as const);
  const [question, hint] = questionOf(view, ask);
  const [isOnScreen, asked] = [isAbout(ask, repeat), repeatOf(ask) ?? 0];
  const answer = (word: Answer['word']) =>
    onAnswer({
      word,
      ask,
      draft,
      seen: view.result.subject,
      cause: cause || undefined,
      note: note.trim() || undefined,
    });
  return (
    <section className="answer-bar" aria-label="Your answer">
      <div className="spread">
        <p>
          <strong>{question}</strong> <span className="muted">{hint}</span>
        </p>
        {isOnScreen ? (
          children
        ) : (
          <p>
            The question is about{' '}
            <Link replace href={changed({ repeat: asked })}>
              repeat {asked + 1}
            </Link>
            .
          </p>
        )}
      </div>
      <div className="row">
        <YesNo words={words} disabled={() => busy || !isOnScreen} onAnswer={answer} />
        <Note draft={draft} />
        <CausePicker graders={overview?.grader_info} cause={cause} onChange={setCause} />
        <div className="row tight">
          <Exemptions view={view} />
          <Propose run={view.run} id={view.case.id} suite={overview?.suite} />
        </div>
      </div>
    </section>
  );
}
