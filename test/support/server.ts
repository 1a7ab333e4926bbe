import { readFileSync } from 'node:fs';
import { until } from './docket';

/** Calls the API with a token. `call('GET /api/runs')` and `call('POST /api/runs', body)` give status, json and text. */
export function callerOf(url, token) {
  return async (route, body = undefined, headers = {}) => {
    const [method, path] = route.split(' ');
    const sent = method === 'GET' ? {} : { body: JSON.stringify(body ?? {}) };
    const response = await fetch(url + path, {
      method,
      redirect: 'manual',
      ...sent,
      headers: {
        ...(sent.body && { 'content-type': 'application/json' }),
        ...(token && { authorization: `Bearer ${token}` }),
        ...headers,
      },
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const text = bytes.toString();
    const json = /^application\/json(;|$)/.test(response.headers.get('content-type')) ? JSON.parse(text) : undefined;
    return { status: response.status, headers: response.headers, bytes, text, json };
  };
}

/**
 * Starts the built `docket serve` in a project, on a free port. It is stopped after the test file at the latest.
 *
 *   const server = await serve(project(files), '--as', 'ana');
 *   await page.goto(server.link);                       // signs the owner in
 *   const viewer = await server.person('vic', 'viewer'); // { token, link, call }
 */
export async function serve({ keep, docket }, ...args) {
  const { child, seen, done } = keep('serve', '--port', '0', '--json', ...args);
  await until(() => seen.stdout.includes('\n') || child.exitCode !== null);
  const { url, token, link } = JSON.parse(seen.stdout || '{}');
  if (!url) throw new Error(`docket serve did not start: ${seen.stderr}`);

  async function person(name, role) {
    const { json, stderr } = await docket('tokens', 'create', name, '--role', role, '--json');
    if (!json.token) throw new Error(stderr);
    return { ...json, link: `${url}/#token=${json.token}`, call: callerOf(url, json.token) };
  }
  function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal);
    return done;
  }
  /** The id of the server's child process that works on this run. */
  function processOf(run) {
    const children = readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8').trim().split(' ');
    const own = children.find((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').split(/[\0=]/).includes(run));
    if (!own) throw new Error(`No process of the server works on ${run}.`);
    return Number(own);
  }
  return { url, token, link, seen, call: callerOf(url, token), person, stop, processOf };
}
