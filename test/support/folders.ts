import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const made = [];
const endings = [];

/** For what still works in a folder when the test file has run. */
export const beforeFoldersGo = (ending) => endings.push(ending);

afterAll(async () => {
  for (const ending of endings) await ending();
  for (const folder of made) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

/** Writes files into a folder: text and bytes as they are, a list as JSON Lines, an object as JSON. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (typeof content === 'string' || content instanceof Uint8Array) writeFileSync(path, content);
    else if (Array.isArray(content)) writeFileSync(path, content.map((row) => `${JSON.stringify(row)}\n`).join(''));
    else writeFileSync(path, JSON.stringify(content, null, 2));
  }
  return folder;
}

/** A temporary folder with these files, removed after the test file has run. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'docket-test-')));
  made.push(folder);
  return writeFiles(folder, files);
}
