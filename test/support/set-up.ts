import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { holdLocalServer } from '../../src/temporal/local/hold';
import { serveHosts } from './reuse/hosts.cjs';
import { LESS_OPTIMISING, ROOMY } from './reuse/v8-flags.cjs';

/**
 * Before any test: fetches Temporal if need be, and starts one server for the tests whose subject is not durability.
 * A server of their own for each would be a third of their time. It ends by itself once its folder is gone.
 * Also offers the kept processes in which commands run.
 */
export default async function setUp() {
  // Jest's workers inherit them.
  process.execArgv.push(...LESS_OPTIMISING, ...ROOMY);
  // Fresh pages are dear on a virtual machine, so `malloc` takes large ones and keeps them.
  process.env.GLIBC_TUNABLES ??= 'glibc.malloc.hugetlb=1:glibc.malloc.trim_threshold=134217728';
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
}
