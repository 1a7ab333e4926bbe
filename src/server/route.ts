import type { Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { NotFoundError, type Workspace } from '../app/workspace';
import type { Person } from '../model/records';
import type { StoredRun } from '../store/runs';
import { type Guard, type Needs, neededByDefault } from './access/guard';
import type { Sessions } from './access/sessions';
import type { Site } from './access/site';
import type { BodyOf, Download, Me, QueryOf, ResponseOf, RouteName } from './api-types';
import type { Decider } from './decider';
import type { Jobs } from './jobs';
import { errorSchema } from './schemas/common';
import type { ServedSuites } from './suites';

export interface Services {
  workspace: Workspace;
  site: Site;
  sessions: Sessions;
  guard: Guard;
  suites: ServedSuites;
  jobs: Jobs;
  decider: Decider;
  oidc: boolean;
}

type ParamsIn<Path> = Path extends `${string}/:${infer Rest}`
  ? Rest extends `${infer Name}/${string}`
    ? Name
    : Rest
  : never;

export interface Call<Name extends RouteName> extends Services {
  me: Me;
  /** The same person, as a record names them. */
  by: Person;
  /** The run that the path names. */
  run: 'run' extends ParamsIn<Name> ? StoredRun : undefined;
  params: Record<ParamsIn<Name>, string>;
  query: QueryOf<Name>;
  body: BodyOf<Name>;
  request: FastifyRequest;
  reply: FastifyReply;
}

type Input<Key extends string, Value> = Value extends undefined ? unknown : Record<Key, z.ZodType<Value>>;

type Route<Name extends RouteName> = Input<'query', QueryOf<Name>> &
  Input<'body', BodyOf<Name>> & {
    summary: string;
    /** Default: a viewer to read, an admin to write. */
    needs?: Needs;
    /** For the OpenAPI document: a schema, or the media type of a download. */
    response: z.ZodType | string;
    handle(call: Call<Name>): Promise<Exclude<ResponseOf<Name>, Download> | Readable | Buffer>;
  };

/** What api-types.ts promises, so that the compiler finds a route that is missing or has drifted. */
export type Routes = { [Name in RouteName]: Route<Name> };

type AnyRoute = Omit<Route<'GET /api/me'>, 'handle'> & {
  query?: z.ZodType;
  body?: z.ZodType;
  handle(call: object): Promise<unknown>;
};

export function addRoutes(app: FastifyInstance, routes: Routes, services: Services): void {
  for (const [name, route] of Object.entries(routes) as [string, AnyRoute][]) {
    const [method, url] = name.split(' ') as ['GET' | 'POST', string];
    const { summary, needs = neededByDefault(method), query, body, response } = route;
    const params = [...url.matchAll(/:(\w+)/g)].map(([, param]) => [param, z.string()]);
    const ok = typeof response === 'string' ? { content: { [response]: { schema: z.string() } } } : response;
    app.route({
      method,
      url,
      config: { needs },
      schema: {
        summary,
        ...(needs === 'anyone' ? { security: [] } : { description: `Needs the role ${needs}.` }),
        ...(params.length > 0 && { params: z.object(Object.fromEntries(params)) }),
        ...(query && { querystring: query }),
        ...(body && { body }),
        response: { 200: ok, default: errorSchema },
      },
      handler: async (request, reply) => {
        const { me, query, body } = request;
        const params = request.params as { run?: string };
        const by = me && { name: me.name, identity: me.identity };
        const run = params.run === undefined ? undefined : await runNamed(services.workspace, params.run);
        return route.handle({ ...services, me, by, run, params, query, body, request, reply });
      },
    });
  }
}

/** The command's own words for a missing run name a folder of the server, and what to type. */
async function runNamed(workspace: Workspace, id: string): Promise<StoredRun> {
  const { run } = await workspace.run(id).catch((error) => {
    throw error instanceof NotFoundError ? new NotFoundError(`There is no run "${id}".`) : error;
  });
  return run;
}

/** Makes the reply a file to save. `name` holds only what a run's id may. */
export function asDownload(reply: FastifyReply, name: string, type: string): void {
  void reply.type(type).header('content-disposition', `attachment; filename="${name}"`);
  void reply.header('content-security-policy', "default-src 'none'; sandbox");
}
