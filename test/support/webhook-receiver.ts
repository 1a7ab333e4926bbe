import { once } from 'node:events';
import { createServer } from 'node:http';
import { Webhook } from 'standardwebhooks';

const SECRET = `whsec_${Buffer.from('canary-signing-secret-0123456789').toString('base64')}`;

export const CANARIES = [SECRET.slice(6), 'canary-hook-path'];

export const WEBHOOK = { url_env: 'HOOK_URL', secret_env: 'HOOK_KEY' };

/** A loopback receiver that checks signatures. `answer` is the status that it gives, or `hang`. */
export async function startReceiver() {
  const receiver = { answer: 200, headers: {}, attempts: [], accepted: [], env: {}, close, about };
  const server = createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString();
    const message = {
      id: request.headers['webhook-id'],
      raw: text,
      ...new Webhook(SECRET).verify(text, request.headers),
    };
    receiver.attempts.push(message);
    if (receiver.answer === 'hang') return;
    if (receiver.answer === 200) receiver.accepted.push(message);
    response.writeHead(receiver.answer, receiver.headers).end();
  });
  function close() {
    server.close().closeAllConnections();
  }
  function about(run) {
    return receiver.accepted.filter(({ data }) => data.run === run);
  }
  await once(server.listen(0, '127.0.0.1'), 'listening');
  receiver.env = { HOOK_URL: `http://127.0.0.1:${server.address().port}/canary-hook-path`, HOOK_KEY: SECRET };
  return receiver;
}
