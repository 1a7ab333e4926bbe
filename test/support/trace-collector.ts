import { createServer } from 'node:http';
import { createServer as createHttp2Server } from 'node:http2';
import { buffer } from 'node:stream/consumers';

const plainValue = (value) => (value.arrayValue ? value.arrayValue.values.map(plainValue) : Object.values(value)[0]);

export const attributesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, plainValue(value)]));

/** A loopback OTLP collector. `answer` gives each request's status, or nothing to leave it unanswered. */
export async function startCollector({ grpc = false } = {}) {
  const collector = { url: '', requests: [], spans: [], resource: undefined, answer: () => 200, close };
  const server = (grpc ? createHttp2Server : createServer)(async (incoming, outgoing) => {
    const body = await buffer(incoming).catch(() => undefined);
    const status = body && collector.answer();
    if (!status) return;
    if (status === 200) collector.requests.push({ path: incoming.url, headers: incoming.headers, body });
    if (status === 200 && incoming.headers['content-type'] === 'application/json') {
      const [{ resource, scopeSpans }] = JSON.parse(body).resourceSpans;
      collector.resource = attributesOf(resource);
      collector.spans.push(...scopeSpans.flatMap(({ spans }) => spans));
    }
    if (!grpc) return outgoing.writeHead(status).end();
    outgoing.writeHead(200, { 'content-type': 'application/grpc' }).addTrailers({ 'grpc-status': '0' });
    outgoing.end(Buffer.alloc(5));
  });
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket));
  function close() {
    for (const socket of sockets) socket.destroy();
    return new Promise((resolve) => server.close(resolve));
  }
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  collector.url = `http://127.0.0.1:${server.address().port}`;
  return collector;
}
