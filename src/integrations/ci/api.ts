import { shortened } from '../../common/words';
import type { CiOrigin, ForgeName } from '../../model/ci-job';
import { explanationOf } from '../../systems/http-faults';
import { requireSecret } from '../../systems/keys';
import { DeliveryError, send, succeeded } from '../notify/http';

const PER_PAGE = 100;

const FORGES = {
  github: { title: 'GitHub', token: 'DOCKET_GITHUB_TOKEN', api: 'GITHUB_API_URL', usual: 'https://api.github.com' },
  gitlab: { title: 'GitLab', token: 'DOCKET_GITLAB_TOKEN', api: 'CI_API_V4_URL', usual: 'https://gitlab.com/api/v4' },
};

export const tokenVariable = (forge: ForgeName) => FORGES[forge].token;

export const apiAddress = (forge: ForgeName) =>
  (process.env[FORGES[forge].api] || FORGES[forge].usual).replace(/\/+$/, '');

/** A forge's REST API. The token goes to the address that this process was given, never to one that a run names. */
export function openApi({ forge, api }: CiOrigin, more: Record<string, string> = {}) {
  const { title, token, api: variable } = FORGES[forge];
  if (api !== apiAddress(forge)) {
    throw new DeliveryError(`The run came from ${api}, and ${token} is for ${apiAddress(forge)}. Set ${variable}.`);
  }
  const headers = { authorization: `Bearer ${requireSecret(token)}`, ...more };

  async function request(method: string, path: string, body?: object) {
    const reply = await send(title, method, api + path, headers, body && JSON.stringify(body));
    const asked = `${method} ${path.split('?')[0]}`;
    if (!succeeded(reply)) {
      const said = shortened(explanationOf(reply.text).said, 200);
      throw new DeliveryError(`${title} answered ${asked} with ${reply.status}: ${said}`, reply);
    }
    try {
      return { value: JSON.parse(reply.text), hasNext: /rel="next"/.test(String(reply.headers.link)) };
    } catch {
      throw new DeliveryError(`${title} answered ${asked} with something other than JSON.`);
    }
  }

  const call = async <Reply>(method: string, path: string, body?: object): Promise<Reply> =>
    (await request(method, path, body)).value;

  return {
    call,
    /** `undefined` when the answer has this status. */
    getUnless: <Reply>(status: number, path: string) =>
      call<Reply>('GET', path).catch((error) => (error.status === status ? undefined : Promise.reject(error))),
    async *list<Item>(path: string, query = ''): AsyncIterable<Item> {
      for (let page = 1, more = true; more; page++) {
        const { value, hasNext } = await request('GET', `${path}?per_page=${PER_PAGE}&page=${page}${query}`);
        if (!Array.isArray(value)) throw new DeliveryError(`${title} answered GET ${path} with no list.`);
        yield* value;
        more = hasNext;
      }
    },
  };
}
