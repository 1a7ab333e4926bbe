import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { afterAwake } from '../common/awake-time';
import { noticeEnvironment } from '../common/secrets';

export const GRACE_MS = 1000;

/** Windows has no groups. There a child that is not detached ends with Docket. */
const HAS_GROUPS = process.platform !== 'win32';

/** Its input is a pipe from Docket, which closes however Docket ends: also by `kill -9`, when no code of ours runs. */
function startWatchdog(group: number): ChildProcess {
  const script = `read line; kill -s KILL -- -${group}`;
  return spawn('/bin/sh', ['-c', script], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
}

/** A program in a process group of its own, so that whatever it starts ends with it. */
export class ProcessGroup {
  readonly leader: ChildProcess;
  /** How it ended, such as "exited with status 3", once all that it wrote has been read. */
  readonly ended: Promise<string>;

  constructor([program = '', ...args]: string[], options: SpawnOptions) {
    // It inherits the environment, and may repeat any of it.
    noticeEnvironment();
    const leader = spawn(program, args, { ...options, detached: HAS_GROUPS, windowsHide: true });
    const watchdog = HAS_GROUPS && leader.pid ? startWatchdog(leader.pid) : undefined;
    this.leader = leader;
    // Without a shell, a program still sees its input end.
    watchdog?.on('error', () => undefined);
    // A write to a process that has died; its exit tells why.
    for (const pipe of leader.stdio) pipe?.on('error', () => undefined);
    this.ended = new Promise((resolve) => {
      leader.on('error', (error) => resolve(`could not be started: ${error.message}`));
      leader.on('exit', (status, signal) => {
        this.signal('SIGKILL');
        watchdog?.kill();
        // A process that has left the group can hold the pipes open.
        const cancel = afterAwake(GRACE_MS, () => {
          for (const pipe of leader.stdio) pipe?.destroy();
        });
        leader.on('close', () => {
          cancel();
          const how = signal ? `was ended by ${signal}` : `exited with status ${status}`;
          setImmediate(resolve, `${how} before it answered`);
        });
      });
    });
  }

  /** Ends it by force, unless it ends by itself within `ms`. */
  endAfter(ms: number): void {
    const cancels = [
      afterAwake(ms, () => this.signal('SIGTERM')),
      afterAwake(ms + GRACE_MS, () => this.signal('SIGKILL')),
    ];
    for (const cancel of cancels) void this.ended.then(cancel);
  }

  private signal(name: NodeJS.Signals): void {
    const { pid } = this.leader;
    try {
      if (pid) process.kill(HAS_GROUPS ? -pid : pid, name);
    } catch {
      // Nothing of it is left.
    }
  }
}
