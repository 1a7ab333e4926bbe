const { randomUUID } = require('node:crypto');
const { createServer } = require('node:net');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { json } = require('node:stream/consumers');
const { TestEnvironment } = require('jest-environment-node');
const { holdHosts, runInHost } = require('./hosts.cjs');

async function answerRelay(socket) {
  const command = await json(socket.iterator({ destroyOnReturn: false }));
  socket.end(JSON.stringify(await runInHost(command)));
}

/** Jest loads this once in each of its workers, so the hosts outlast a test file. */
module.exports = class WithHosts extends TestEnvironment {
  async setup() {
    await super.setup();
    const socket = join(tmpdir(), `docket-hosts-${randomUUID()}`);
    this.relays = createServer({ allowHalfOpen: true }, answerRelay).listen(socket);
    this.global.commandHosts = { run: runInHost, socket };
    holdHosts(true);
  }

  async teardown() {
    this.relays.close();
    holdHosts(false);
    await super.teardown();
  }
};
