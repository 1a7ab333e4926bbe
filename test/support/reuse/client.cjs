const { connect } = require('node:net');
const { messagesOn } = require('./messages.cjs');

/** Has a host run `{ args, cwd, env }`. Gives `child`, `seen` and `done`, as `launch` does. */
exports.startInHost = (path, order, onPrinted = () => undefined) => {
  const socket = connect(path);
  const seen = { stdout: '', stderr: '' };
  const child = { exitCode: null, kill: (signal = 'SIGTERM') => send({ signal }) };
  let send;
  const done = new Promise((resolve, reject) => {
    socket.on('error', reject);
    send = messagesOn(socket, ({ pid, stream, text, ended }) => {
      child.pid ??= pid;
      if (text) {
        seen[stream] += text;
        onPrinted(stream, text);
      }
      if (!ended) return;
      child.exitCode = ended.status;
      socket.end();
      resolve({ ...seen, ...ended });
    });
  });
  send({ order });
  return { child, seen, done };
};
