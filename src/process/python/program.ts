import { existsSync, realpathSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import { InputError, messageOf } from '../../common/errors';
import { packageFile } from '../../common/installation';
import { isJsonObject, type JsonObject } from '../../common/json';
import { scrub } from '../../common/secrets';
import { clipText } from '../../privacy/clip';
import { LARGEST_RESULT_BYTES, readJson, TOO_LARGE } from '../checked-json';
import { HostProcess, LEAST_LOAD_S } from '../host-process';
import type { ModuleSettings } from '../modules';
import { openPool, type Program, requestWithSecondTry } from '../pool';
import type { ProcessSettings, Surroundings } from '../settings';
import { requireUnedited } from '../unedited';
import { findPython, importRoots } from './project';

/** Leaves room for the frames in what is kept of an error. */
const LONGEST_EXCEPTION = 800;
const DEFAULT_FUNCTION = { system: 'answer', grader: 'grade', environment: 'environment' };

export interface PythonFunction extends ProcessSettings {
  file: string;
  function?: string;
  python?: string;
}

/** What host/docket_host/errors.py says of an exception. It also has the `status` and `headers` of an SDK's error. */
class PythonError extends Error {
  /** The whole one. The message has only the user's own frames, and the last. */
  declare readonly traceback?: string;
  /** The innermost place in the user's own code. */
  declare readonly file?: string;
  declare readonly line?: number;

  constructor({ message, frames, ...fields }: JsonObject) {
    const exception = clipText(scrub(String(message)), LONGEST_EXCEPTION);
    const place = fields.file ? ` (${basename(String(fields.file))}:${fields.line})` : '';
    super(frames ? `${exception}${place}\nTraceback (most recent call last):\n${scrub(String(frames))}` : exception);
    Object.assign(this, fields);
  }
}

function loadFailure(error: unknown, file: string, dir: string, python: string): InputError {
  const message = scrub(messageOf(error));
  const { file: where, line } = error instanceof PythonError ? error : { file: undefined, line: undefined };
  const isMissing = /^(ModuleNotFound|Import)Error/.test(message) || !(error instanceof PythonError);
  const advice = `\nIt ran on ${python}. For another Python, activate its environment, or name it with \`python\`.`;
  return new InputError({
    ...(where && line ? { file: relative(dir, where), line } : { file }),
    message: `It does not load: ${message}${isMissing ? advice : ''}`,
  });
}

/** A function in a process of its own. Throws `InputError` when it does not load, and from a request `PythonError`. */
export async function openPythonProgram(
  config: PythonFunction,
  as: keyof typeof DEFAULT_FUNCTION,
  surroundings: Surroundings,
  settings: ModuleSettings,
): Promise<Program> {
  const dir = realpathSync(settings.dir);
  const written = resolve(settings.dir, config.file);
  if (!existsSync(written)) throw new InputError({ file: config.file, message: 'There is no such file.' });
  const file = realpathSync(written);
  const python = await findPython(config.python, file, dir, surroundings.env);
  const task = { file, function: config.function ?? DEFAULT_FUNCTION[as], as, roots: importRoots(file, dir, config) };
  const host = {
    name: 'The Python process',
    run: [python, packageFile('dist', 'python-host.pyz')],
    watchesVariables: true,
  };
  const checkFiles = requireUnedited(settings.host?.pinned ?? []);
  const pool = openPool(() => {
    checkFiles();
    return new HostProcess([JSON.stringify(task)], surroundings, host);
  });

  const request: Program['request'] = async (fields, options) => {
    const { reply, ...answer } = await pool.request(fields, options);
    if (isJsonObject(reply.error)) throw new PythonError(reply.error);
    const text = String(reply.output ?? null);
    if (Buffer.byteLength(text) > LARGEST_RESULT_BYTES) throw new Error(`The result ${TOO_LARGE}.`);
    return { ...answer, reply: { output: readJson(text, 'The result') ?? null } };
  };
  try {
    await requestWithSecondTry({ request }, { load: true }, { timeout_s: Math.max(settings.timeout_s, LEAST_LOAD_S) });
  } catch (error) {
    await pool.close();
    throw loadFailure(error, config.file, dir, python);
  }
  return { request, close: pool.close };
}
