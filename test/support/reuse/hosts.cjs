// The hosts of a whole test run. They belong to jest's own process, since its workers are often replaced.
const { spawn } = require('node:child_process');
const { createServer } = require('node:net');
const { join } = require('node:path');
const { messagesOn } = require('./messages.cjs');
const { LARGE_PAGES, LESS_OPTIMISING, ROOMY } = require('./v8-flags.cjs');

/** One character, so that no read ends within it. Unicode reserves it for such uses. */
const END_OF_OUTPUT = '\ufdd0';
/** Each command leaves some megabytes behind. */
const MOST_COMMANDS = 200;
/** A command takes its signal handlers away some time after a signal, which must not hit the next one's. */
const AFTER_SIGNAL_MS = 600;
const MAIN = join(__dirname, '../../../dist/main.js');
const ARGS = [...LESS_OPTIMISING, ...ROOMY, LARGE_PAGES, join(__dirname, 'host.cjs'), MAIN, END_OF_OUTPUT];

const [all, idle] = [new Set(), []];

class Host {
  commands = 0;

  constructor() {
    const env = { PATH: process.env.PATH, GLIBC_TUNABLES: process.env.GLIBC_TUNABLES };
    this.child = spawn(process.execPath, ARGS, { env, stdio: ['pipe', 'pipe', 'pipe', 'ipc'] });
    all.add(this);
    for (const stream of ['stdout', 'stderr'])
      this.child[stream].setEncoding('utf8').on('data', (text) => {
        const [printed, ...rest] = text.split(END_OF_OUTPUT);
        this.command?.send({ stream, text: printed });
        if (rest.length > 0) this.hear({ [stream]: 'ended' });
      });
    this.child.on('message', (status) => this.hear({ status }));
    this.child.on('close', (status, signal) => {
      all.delete(this);
      if (idle.includes(this)) idle.splice(idle.indexOf(this), 1);
      this.command?.send({ ended: { status, signal } });
    });
  }

  /** Gives the function that sends the command a signal. */
  start(order, send) {
    const command = { send };
    this.command = command;
    this.child.send(order);
    send({ pid: this.child.pid });
    return (signal) => {
      if (this.command !== command) return;
      command.signalled = true;
      this.child.kill(signal);
    };
  }

  hear(news) {
    const { status, stdout, stderr, signalled, send } = Object.assign(this.command, news);
    if (status === undefined || !stdout || !stderr) return;
    this.command = undefined;
    send({ ended: { status, signal: null } });
    if (++this.commands >= MOST_COMMANDS) this.child.kill('SIGKILL');
    else if (signalled) setTimeout(() => all.has(this) && idle.push(this), AFTER_SIGNAL_MS).unref();
    else idle.push(this);
  }
}

function serveCommand(socket) {
  let kill;
  const send = messagesOn(socket, ({ order, signal }) => {
    if (order) kill = (idle.pop() ?? new Host()).start(order, send);
    else kill(signal);
  });
  // A relay that is killed takes its command along.
  socket.on('close', () => kill?.('SIGKILL'));
}

/** Runs a command for each connection to the socket at `path`. Gives the function that ends it all. */
exports.serveHosts = (path) => {
  const server = createServer(serveCommand).listen(path);
  return () => {
    server.close();
    for (const { child } of all) child.kill('SIGKILL');
  };
};
