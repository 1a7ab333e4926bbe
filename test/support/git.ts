import { execFileSync } from 'node:child_process';
import { writeFiles } from './folders';

export const git = (dir, ...args) =>
  String(execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: dir })).trim();

/** Commits these files, or nothing, in a folder that becomes a repository if it is none. Gives the commit. */
export function commit(dir, files = {}) {
  git(writeFiles(dir, files), '-c', 'init.defaultBranch=main', 'init', '-q');
  git(dir, 'update-index', '--add', '--', ...Object.keys(files));
  git(dir, 'commit', '-q', '--allow-empty', '-m', 'Change');
  return git(dir, 'rev-parse', 'HEAD');
}
