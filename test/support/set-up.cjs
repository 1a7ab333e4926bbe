const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { serveHosts } = require('./reuse/hosts.cjs');
const { newLoader } = require('./reuse/test-modules.cjs');
const { LARGE_PAGES, LESS_OPTIMISING, ROOMY } = require('./reuse/v8-flags.cjs');

const { holdLocalServer } = newLoader()(join(__dirname, '../../src/temporal/local/hold.ts'));

/**
 * Before any test: fetches Temporal if need be, and starts one server for the tests whose subject is not durability.
 * A server of their own for each would be a third of their time. It ends by itself once its folder is gone.
 * Also offers the kept processes in which commands run.
 */
module.exports = async () => {
  // Jest's workers inherit them.
  process.execArgv.push(...LESS_OPTIMISING, ...ROOMY, LARGE_PAGES);
  // Fresh pages are dear on a virtual machine, so `malloc` takes large ones and keeps them.
  process.env.GLIBC_TUNABLES ??= 'glibc.malloc.hugetlb=1:glibc.malloc.trim_threshold=134217728';
  // A tenth of Temporal's time would go to growing again the stacks that Go has shrunk.
  process.env.GODEBUG ??= 'gcshrinkstackoff=1';
  const home = mkdtempSync(join(tmpdir(), 'docket-shared-'));
  const server = await holdLocalServer(home, console.error);
  process.env.SHARED_TEST_FOLDER = home;
  process.env.SHARED_TEMPORAL_ADDRESS = `127.0.0.1:${server.port}`;
  const endHosts = serveHosts(join(home, 'hosts'));
  globalThis.endSharedPrograms = () => {
    endHosts();
    server.release();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
};
