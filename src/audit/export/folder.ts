import { createHash } from 'node:crypto';
import { type FileHandle, mkdir, open, readdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, messageOf } from '../../common/errors';
import { exactly, IGNORE_FILE } from '../../common/git-ignore';
import { fileOf, LISTS, MANIFEST_FILE, SIGNATURE_FILE } from './format';

const CHARACTERS_PER_WRITE = 1_000_000;

/** The text of an export's `.gitignore`. It is no evidence, and a copy may lack it. */
export const IGNORED_BY_GIT = [IGNORE_FILE, ...LISTS.map(fileOf), MANIFEST_FILE, SIGNATURE_FILE]
  .map((name) => `${exactly(name)}\n`)
  .join('');

/** A file that is hashed as it is written. */
export class ExportFile {
  private readonly hash = createHash('sha256');
  private held = '';

  constructor(private readonly handle: FileHandle) {}

  async add(text: string): Promise<void> {
    this.held += text;
    if (this.held.length >= CHARACTERS_PER_WRITE) await this.flush();
  }

  /** Gives its SHA-256, once it is on disk. */
  async end(): Promise<string> {
    await this.flush();
    await this.handle.sync();
    return this.hash.digest('hex');
  }

  private async flush(): Promise<void> {
    const bytes = Buffer.from(this.held);
    this.held = '';
    this.hash.update(bytes);
    await this.handle.writeFile(bytes);
  }
}

/** Gives `true` if it had to make the folder. */
async function emptyFolder(dir: string): Promise<boolean> {
  try {
    const made = (await mkdir(dir, { recursive: true, mode: 0o700 })) !== undefined;
    if ((await readdir(dir)).length === 0) return made;
  } catch (error) {
    throw new InputError({ file: dir, message: `It cannot be used as a folder: ${messageOf(error)}` });
  }
  throw new InputError({ file: dir, message: 'This folder is not empty. An export needs a new or an empty one.' });
}

export type CreateFile = (name: string) => Promise<ExportFile>;

/** Lets `write` fill an empty folder with files that only their owner can read, and git ignores. If it fails, they are removed. */
export async function fillFolder<T>(dir: string, write: (create: CreateFile) => Promise<T>): Promise<T> {
  const made = await emptyFolder(dir);
  const handles = new Map<string, FileHandle>();
  const closeAll = () => Promise.all([...handles.values()].map((handle) => handle.close()));
  const create: CreateFile = async (name) => {
    const handle = await open(join(dir, name), 'wx', 0o600);
    handles.set(name, handle);
    return new ExportFile(handle);
  };
  async function fill(): Promise<T> {
    const ignored = await create(IGNORE_FILE);
    await ignored.add(IGNORED_BY_GIT);
    await ignored.end();
    return write(create);
  }
  try {
    return await fill().finally(closeAll);
  } catch (error) {
    for (const name of handles.keys()) await rm(join(dir, name), { force: true });
    // Another export may have begun in it.
    if (made) await rmdir(dir).catch(() => undefined);
    throw error;
  }
}
