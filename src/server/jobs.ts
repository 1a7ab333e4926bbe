import { type ChildProcess, spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Workspace } from '../app/workspace';
import { InputError, ServiceError } from '../common/errors';
import { packageFile } from '../common/installation';
import type { Person } from '../model/records';
import { Refusal } from './errors';
import { errorSchema } from './schemas/common';

const MOST_JOBS = 8;
const LOOK_MS = 50;
const BAD_INPUT = 2;
/** An error's document is short. A report's is not needed. */
const KEPT_OUTPUT = 100_000;

interface Given {
  /** For the command's standard input. */
  input?: string;
  /** Goes on record with the request for work. */
  by?: Person;
}

interface Job {
  child: ChildProcess;
  /** With what went wrong, if the command gave no decision. */
  ended: Promise<Error | undefined>;
  begun?: boolean;
}

/** The command's error comes last. A suite's code can write to the same stream, so the text may be anything. */
function errorIn(output: string) {
  const [line = ''] = output.slice(output.lastIndexOf('{"error":')).split('\n', 1);
  try {
    return errorSchema.parse(JSON.parse(line)).error;
  } catch {
    return undefined;
  }
}

function failureIn(output: string, status: number | null, signal: string | null): Error | undefined {
  if (status !== null && status !== BAD_INPUT && status < 5) return undefined;
  const ending = signal ? `Its process was ended by ${signal}.` : `It ended with status ${status}.`;
  const { message = ending, problems } = errorIn(output) ?? {};
  return status === BAD_INPUT ? new InputError(problems ?? message) : new ServiceError(message);
}

/** Runs that the server started. Each is a command in a process of its own, so that its work cannot stall the pages. */
export class Jobs {
  private readonly jobs = new Map<string, Job>();
  private closing = false;

  constructor(private readonly workspace: Workspace) {}

  private spawn(args: string[], { input = '', by }: Given): Job {
    const { cwd, home, databaseUrl } = this.workspace;
    const { DOCKET_SERVE_TOKEN: _token, DOCKET_OIDC_CLIENT_SECRET: _secret, ...inherited } = process.env;
    const child = spawn(process.execPath, [packageFile('dist', 'cli.js'), ...args, '--json'], {
      cwd,
      env: {
        ...inherited,
        DOCKET_HOME: home,
        DOCKET_DATABASE_URL: databaseUrl,
        DOCKET_REQUESTED_BY: JSON.stringify(by),
      },
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    // A command that ends without reading it says why by its status.
    child.stdin.on('error', () => undefined).end(input);
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (text) => {
      output = (output + text).slice(-KEPT_OUTPUT);
    });
    const ended = new Promise<Error | undefined>((resolve) => {
      child.on('error', (error) => resolve(new ServiceError(`The run could not be started: ${error.message}`)));
      child.on('close', (status, signal) => resolve(failureIn(output, status, signal)));
    });
    return { child, ended };
  }

  /** Returns once `hasBegun`, and throws what kept the command from getting that far. */
  async start(run: string, args: string[], hasBegun: () => Promise<boolean>, given: Given = {}): Promise<void> {
    if (this.jobs.has(run)) throw new Refusal(409, `This server is already working on run ${run}.`);
    if (this.jobs.size >= MOST_JOBS) throw new Refusal(429, `This server works on ${MOST_JOBS} runs at most at once.`);
    const job = this.spawn(args, given);
    this.jobs.set(run, job);
    let end: { failure?: Error } | undefined;
    void job.ended.then((failure) => {
      end = { failure };
      this.jobs.delete(run);
      if (failure && !this.closing) this.workspace.say(`Run ${run}: ${JSON.stringify(failure.message)}`);
    });
    while (!end && !(await hasBegun())) await sleep(LOOK_MS);
    if (end?.failure) throw end.failure;
    job.begun = true;
  }

  /** A command outlasts its run's decision, while it stops its workers and sends traces. This waits for that. */
  async letEnd(run: string, isDecided: () => Promise<boolean>): Promise<void> {
    const job = this.jobs.get(run);
    if (job?.begun && (await isDecided())) await job.ended;
  }

  has(run: string): boolean {
    return this.jobs.has(run);
  }

  /** What was done is stored, and each run can be resumed. */
  async close(): Promise<void> {
    this.closing = true;
    for (const { child } of this.jobs.values()) child.kill('SIGTERM');
    await Promise.all([...this.jobs.values()].map(({ ended }) => ended));
  }
}
