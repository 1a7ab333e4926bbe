import type { Session } from './session';

const LONGEST_IDLE_MS = 60_000;
/** Each holds a thread. */
const MOST_KEPT = 3;

/**
 * Keeps a run's session between answers, since starting a worker takes far longer than deciding. A worker keeps its
 * process alive, and Temporal has no `unref`. So one is kept only while a server runs, and the process would stay anyway.
 */
export class KeptSessions {
  private readonly kept = new Map<string, { session: Session; expiry: NodeJS.Timeout }>();
  private readonly leaving = new Set<Promise<unknown>>();
  private servers = 0;

  /** Sessions are kept until the function that this gives is called. */
  beginKeeping(): () => Promise<void> {
    this.servers++;
    return () => {
      this.servers--;
      return this.releaseAll();
    };
  }

  /** The session is the caller's from here on, to close or to `keep`. */
  take(run: string): Session | undefined {
    if (this.kept.get(run)?.session.isBroken()) void this.release(run);
    return this.remove(run);
  }

  /** `false`: it stays the caller's. */
  keep(run: string, session: Session): boolean {
    if (this.servers === 0 || this.kept.has(run)) return false;
    const [oldest] = this.kept.keys();
    if (oldest !== undefined && this.kept.size >= MOST_KEPT) void this.release(oldest);
    this.kept.set(run, { session, expiry: setTimeout(() => this.release(run), LONGEST_IDLE_MS).unref() });
    return true;
  }

  private remove(run: string): Session | undefined {
    const kept = this.kept.get(run);
    this.kept.delete(run);
    clearTimeout(kept?.expiry);
    return kept?.session;
  }

  async release(run: string): Promise<void> {
    const session = this.remove(run);
    if (!session) return;
    const left = Promise.allSettled([session.letWorkflowRest().then(() => session.close())]);
    this.leaving.add(left);
    await left;
    this.leaving.delete(left);
  }

  async releaseAll(): Promise<void> {
    await Promise.all([...this.leaving, ...[...this.kept.keys()].map((run) => this.release(run))]);
  }
}
