import { execFile, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';

/** Whether git ran and succeeded. Its output is streamed, as a diff can be large. */
function git(dir: string, args: string[], onOutput: (bytes: Buffer) => void): Promise<boolean> {
  return new Promise((settle) => {
    const child = spawn('git', ['--no-optional-locks', '-c', 'core.fsmonitor=false', ...args], {
      cwd: dir,
      stdio: ['ignore', 'pipe', 'ignore'],
      windowsHide: true,
    });
    child.stdout.on('data', onOutput);
    child.on('error', () => settle(false));
    child.on('close', (status) => settle(status === 0));
  });
}

// `diff-index` reads none of the settings that shape `git diff`, so two checkouts of one change agree.
const DIFF = [
  'diff-index',
  '--patch',
  '--full-index',
  '--no-ext-diff',
  '--no-textconv',
  '--ignore-submodules=untracked',
  'HEAD',
  '--',
];

/** One of git's working trees. Untracked files do not count: reports and the state folder are written beside the suite. */
export interface Checkout {
  top: string;
  /** The same for all worktrees of one repository. */
  repository: string;
  /** The commit, with `+` and a hash if tracked files have uncommitted changes. */
  revision: string;
  /** Like `revision`, but the same for all commits that hold the same files. */
  tree: string;
}

/** The checkout that a folder lies in; `null` outside a repository or without git. */
async function readCheckout(dir: string): Promise<Checkout | null> {
  const said: Buffer[] = [];
  let changed = false;
  const changes = createHash('sha256');
  const succeeded = await Promise.all([
    git(dir, ['rev-parse', '--show-toplevel', '--git-common-dir', 'HEAD', 'HEAD^{tree}'], (bytes) => said.push(bytes)),
    git(dir, DIFF, (bytes) => {
      changed = true;
      changes.update(bytes);
    }),
  ]);
  if (succeeded.includes(false)) return null;
  const [top = '', gitDir = '', commit, tree] = Buffer.concat(said).toString().split('\n');
  const uncommitted = changed ? `+${changes.digest('hex').slice(0, 12)}` : '';
  return { top, repository: resolve(dir, gitDir), revision: commit + uncommitted, tree: tree + uncommitted };
}

/**
 * Where to ask git about a folder: the nearest one with a `.git`. With none, only the environment can name a repository,
 * and git reads that from where it is asked. `undefined`: git would find nothing, and need not be started.
 */
export function folderToAsk(path: string): string | undefined {
  const folder = realpathSync(path);
  for (let top = folder; ; top = dirname(top)) {
    if (existsSync(join(top, '.git'))) return top;
    if (top === dirname(top)) return process.env.GIT_DIR || process.env.GIT_WORK_TREE ? folder : undefined;
  }
}

export type CheckoutReader = (path: string) => Promise<Checkout | null>;

/** Asks git once for a checkout, however many of its files and folders are asked about. */
export function checkoutReader(): CheckoutReader {
  const checkouts = new Map<string, Promise<Checkout | null>>();
  return (path) => {
    const top = folderToAsk(statSync(path).isDirectory() ? path : dirname(realpathSync(path)));
    if (!top) return Promise.resolve(null);
    const checkout = checkouts.get(top) ?? readCheckout(top);
    checkouts.set(top, checkout);
    return checkout;
  };
}

/** What git prints. It rejects when git fails, or is not there. */
export async function gitOutput(cwd: string, args: string[], env = {}): Promise<string> {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: Infinity };
  return (await promisify(execFile)('git', args, options)).stdout.trim();
}
