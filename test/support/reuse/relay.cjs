// Stands for the command's process in a shell script or under the server, and has a host run the command.
const { constants } = require('node:os');
const { startInHost } = require('./client.cjs');

const order = { args: process.argv.slice(3), cwd: process.cwd(), env: process.env };
const { child, done } = startInHost(process.argv[2], order, (stream, text) => process[stream].write(text));

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal));
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
done.then(({ status, signal }) => {
  process.exitCode = status ?? 128 + constants.signals[signal];
});
