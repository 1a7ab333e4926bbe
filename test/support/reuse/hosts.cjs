const { spawn } = require('node:child_process');
const { join } = require('node:path');

const END_OF_OUTPUT = '\x04end of output\x04';
/** Each command leaves some megabytes behind. */
const MOST_COMMANDS = 80;
const FLAGS = ['--min-semi-space-size=32', '--max-semi-space-size=32', '--initial-old-space-size=256'];
const ARGS = [...FLAGS, join(__dirname, 'host.cjs'), join(__dirname, '../../../dist/main.js'), END_OF_OUTPUT];

const [idle, busy] = [new Set(), new Set()];

class Host {
  commands = 0;

  constructor(env) {
    this.child = spawn(process.execPath, ARGS, { env, stdio: ['pipe', 'pipe', 'pipe', 'ipc'] });
    for (const stream of ['stdout', 'stderr'])
      this.child[stream].setEncoding('utf8').on('data', (text) => this.hear({ [stream]: this.seen[stream] + text }));
    this.child.on('message', (status) => this.hear({ status }));
    this.child.on('close', (status, signal) => {
      for (const hosts of [idle, busy]) hosts.delete(this);
      this.resolve({ ...this.seen, status, signal });
    });
  }

  run(command) {
    idle.delete(this);
    busy.add(this);
    this.seen = { stdout: '', stderr: '' };
    this.child.send(command);
    return new Promise((resolve) => {
      this.resolve = resolve;
    });
  }

  hear(news) {
    const { status, stdout, stderr } = Object.assign(this.seen, news);
    if (status === undefined || ![stdout, stderr].every((text) => text.endsWith(END_OF_OUTPUT))) return;
    const printed = (text) => text.slice(0, -END_OF_OUTPUT.length);
    this.resolve({ status, signal: null, stdout: printed(stdout), stderr: printed(stderr) });
    busy.delete(this);
    if (++this.commands < MOST_COMMANDS) idle.add(this);
    else this.child.kill();
  }
}

/** Gives a command's `status`, `signal`, `stdout` and `stderr`. */
exports.runInHost = (command) => ([...idle][0] ?? new Host({ PATH: process.env.PATH })).run(command);

/** Between test files, no host keeps jest alive. One ends when jest's worker does. */
exports.holdHosts = (held) => {
  if (!held) for (const { child } of busy) child.kill('SIGKILL');
  for (const { child } of idle)
    for (const handle of [child, child.channel, child.stdin, child.stdout, child.stderr])
      handle[held ? 'ref' : 'unref']();
};
