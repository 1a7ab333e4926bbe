import { execFileSync } from 'node:child_process';
import type { AddressInfo } from 'node:net';
import { userInfo } from 'node:os';
import { checkName, newToken } from '../app/setup/tokens';
import type { Workspace } from '../app/workspace';
import { codeOf, InputError, messageOf } from '../common/errors';
import { readSecret } from '../common/secrets';
import { readOidcSettings } from './access/oidc-settings';
import { Sessions } from './access/sessions';
import { Site } from './access/site';
import { createApp } from './app';
import { Decider } from './decider';
import { Jobs } from './jobs';
import type { ServeOptions, Serving } from './serve-options';
import { ServedSuites } from './suites';

const USUAL_PORT = 4380;

function usualName(cwd: string): string {
  const attempts = [
    () => execFileSync('git', ['config', 'user.name'], { cwd, encoding: 'utf8', stdio: 'pipe' }),
    // A container's user may have no name.
    () => userInfo().username,
  ];
  for (const attempt of attempts) {
    try {
      return checkName(attempt());
    } catch {}
  }
  return 'owner';
}

function chosenToken(): string | undefined {
  const token = readSecret('DOCKET_SERVE_TOKEN');
  if (token === undefined || /^[\w-]{32,200}$/.test(token)) return token;
  throw new InputError('DOCKET_SERVE_TOKEN needs 32 to 200 random letters, digits, "_" and "-".');
}

/** Starts the web app and the API. */
export async function serve(workspace: Workspace, options: ServeOptions): Promise<Serving> {
  const site = new Site(options.host ?? '127.0.0.1', options.origin);
  const oidc = readOidcSettings();
  const chosen = chosenToken();
  const name = options.as === undefined ? usualName(workspace.cwd) : checkName(options.as);
  const owner = { name, token: chosen ?? newToken() };
  const suites = await ServedSuites.open(workspace, options.suites ?? []);
  await workspace.store();

  const [jobs, decider] = [new Jobs(workspace), new Decider(workspace)];
  const sessions = new Sessions(workspace, owner, oidc?.hash);
  const app = await createApp({ workspace, site, sessions, suites, jobs, decider }, oidc);
  const listen = (port: number) => app.listen({ host: site.host, port });
  const anyPortWillDo = options.port === undefined && options.origin === undefined && !oidc;
  await listen(options.port ?? USUAL_PORT)
    .catch((error) => (anyPortWillDo && codeOf(error) === 'EADDRINUSE' ? listen(0) : Promise.reject(error)))
    .catch((error) => Promise.reject(new InputError(`${messageOf(error)}. Choose another --port or --host.`)));
  site.port = (app.server.address() as AddressInfo).port;
  decider.catchUp();

  const url = site.url.origin;
  const token = chosen ? null : owner.token;
  return {
    ...{ url, token, link: token ? `${url}/#token=${token}` : url, owner: name, suites: suites.names },
    async close() {
      await app.close();
      await Promise.all([jobs.close(), decider.close()]);
    },
  };
}
