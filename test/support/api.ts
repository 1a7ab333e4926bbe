import { request } from 'node:http';
import Ajv from 'ajv/dist/2020';
import { until } from './docket';

/** One request with any headers, also those that `fetch` keeps to itself. */
export function send(url, { method = 'GET', path, headers = {}, body } = {}) {
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { method, headers, ...(path && { path }) }, async (response) => {
      const bytes = Buffer.concat(await response.toArray());
      const text = bytes.toString();
      const json = /^application\/json(;|$)/.test(response.headers['content-type']) ? JSON.parse(text) : undefined;
      resolve({ status: response.statusCode, headers: response.headers, bytes, text, json });
    });
    outgoing.on('error', reject).end(body);
  });
}

/** Holds each JSON response against the server's own OpenAPI document. */
function conformity(document) {
  const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(document, 'api');
  return (method, address, { status, json }) => {
    const matches = (path) => new RegExp(`^${path.replace(/\{\w+\}/g, '[^/]+')}(\\?|$)`).test(address);
    const path = Object.keys(document.paths).find(matches);
    if (!path || json === undefined) return;
    const steps = [
      'paths',
      path,
      method,
      'responses',
      status === 200 ? '200' : 'default',
      'content',
      'application/json',
    ];
    const pointer = steps.map((step) => encodeURIComponent(step.replaceAll('/', '~1'))).join('/');
    const validate = ajv.getSchema(`api#/${pointer}/schema`);
    expect(validate(json) || validate.errors).toBe(true);
  };
}

/** Starts `docket serve` in a project. It has the owner's `get` and `post`, and `as` gives another person's. */
export async function serve(project, ...args) {
  const { child, seen, done } = project.keep('serve', '--port', '0', '--as', 'Owner', '--json', ...args);
  await until(() => seen.stdout.includes('\n') || child.exitCode !== null);
  const about = JSON.parse(seen.stdout);
  const bearer = (token) => ({ authorization: `Bearer ${token}` });
  const owner = about.token ?? project.env.DOCKET_SERVE_TOKEN;
  const document = (await send(`${about.url}/api/openapi.json`, { headers: bearer(owner) })).json;
  const check = conformity(document);

  function client(token) {
    async function call(method, path, body) {
      const headers = { ...bearer(token), ...(method === 'post' && { 'content-type': 'application/json' }) };
      const response = await send(about.url + path, { method, headers, body: body && JSON.stringify(body) });
      check(method, path, response);
      return response;
    }
    const expectOk = async (pending) => {
      const { status, json } = await pending;
      expect(status === 200 || json).toBe(true);
      return json;
    };
    return {
      token,
      call,
      get: (path) => expectOk(call('get', path)),
      post: (path, body = {}) => expectOk(call('post', path, body)),
    };
  }

  return {
    ...about,
    ...client(owner),
    printed: about,
    document,
    seen,
    as: async (name, role) =>
      client((await project.docket('tokens', 'create', name, '--role', role, '--json')).json.token),
    stop() {
      child.kill('SIGTERM');
      return done;
    },
  };
}

/** The statuses that a run's event stream has given so far. */
export async function listen(url, run, token) {
  const response = await fetch(`${url}/api/runs/${run}/events`, { headers: { authorization: `Bearer ${token}` } });
  let text = '';
  const read = async () => {
    for await (const piece of response.body.pipeThrough(new TextDecoderStream())) text += piece;
  };
  return {
    ended: read().catch(() => undefined),
    statuses: () => [...text.matchAll(/^data: (.*)\n\n/gm)].map(([, json]) => JSON.parse(json)),
  };
}
