import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { NotFoundError } from '../app/workspace';
import { InputError, messageOf, ServiceError } from '../common/errors';
import { scrubbedJson } from '../common/secrets';
import type { ApiError } from './api-types';

/** A request that is turned down for a reason that HTTP has a status for. */
export class Refusal extends Error {
  constructor(
    readonly statusCode: number,
    message: string,
  ) {
    super(message);
  }
}

function describe(error: FastifyError): ApiError['error'] | undefined {
  const { message, statusCode } = error;
  if (error instanceof NotFoundError) return { status: 404, message };
  if (error instanceof InputError) return { status: 400, message, problems: error.problems };
  if (error instanceof ServiceError) return { status: 503, message };
  return statusCode && statusCode >= 400 && statusCode < 500 ? { status: statusCode, message } : undefined;
}

/** What was not foreseen goes to the operator alone, under the route's name: an address can hold a secret. */
export function errorHandler(say: (message: string) => void) {
  return (thrown: FastifyError, request: FastifyRequest, reply: FastifyReply) => {
    const foreseen = describe(thrown);
    if (!foreseen) {
      const detail = process.env.DOCKET_DEBUG ? thrown.stack : JSON.stringify(messageOf(thrown));
      say(`${request.method} ${request.routeOptions.url} failed: ${detail}`);
    }
    const error = foreseen ?? { status: 500, message: "Docket failed. The server's log says why." };
    if (error.status === 401) void reply.header('www-authenticate', 'Bearer');
    void reply.removeHeader('content-disposition').code(error.status).type('application/json');
    void reply.send(scrubbedJson({ error }));
  };
}
