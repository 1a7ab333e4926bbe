import { condition, patched, setHandler, upsertMemo } from '@temporalio/workflow';
import type { RunStatus, Sealed } from './messages';
import { answered, awaitDecision, cancelled, status, wake, workRequested } from './signals';

/** An answer whose signal was lost is found by looking again. */
const LOOK_AGAIN_MS = 3_600_000;

/** Where a run's workflow stands, and what it has been told since it last read the store. */
export class RunState {
  step: RunStatus['step'] = 'starting';
  /** The request that is being worked on. */
  request = 0;
  hasNews = false;
  /** The news may be that the request has ended. */
  workInDoubt = false;
  private decision: Sealed | null = null;

  constructor() {
    const hear = (workInDoubt: boolean) => {
      this.hasNews = true;
      this.workInDoubt ||= workInDoubt;
    };
    setHandler(workRequested, (asked) => hear(asked?.request !== this.request));
    setHandler(answered, () => hear(false));
    setHandler(cancelled, () => hear(true));
    setHandler(wake, () => hear(true));
    setHandler(status, () => ({ step: this.step, decision: this.decision }));
    setHandler(awaitDecision, (number) => condition(() => this.restsOn(number)), {
      unfinishedPolicy: 'ABANDON',
    });
  }

  private restsOn(number: number): boolean {
    const rests = this.step === 'done' || (this.step === 'waiting for people' && !this.hasNews);
    return rests && (this.decision?.number ?? 0) >= number;
  }

  /** Call it before reading the store, so that a signal that comes during the read is kept. */
  forgetNews(): void {
    this.hasNews = false;
    this.workInDoubt = false;
  }

  decided(sealed: Sealed): void {
    const isNew = sealed.decision !== this.decision?.decision;
    this.decision = sealed;
    this.step = sealed.decision === 'awaiting_review' ? 'waiting for people' : 'done';
    if (isNew && patched('decision-in-memo')) upsertMemo({ decision: sealed.decision });
  }

  /** Until a signal, the time at which a waiver or the deadline lapses, or the hourly look. */
  async waitForPeople(): Promise<void> {
    await condition(() => this.hasNews, Math.min(LOOK_AGAIN_MS, this.decision?.changes_in_ms ?? LOOK_AGAIN_MS));
  }
}
