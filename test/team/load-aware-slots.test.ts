import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { slotsByLoad } from '../../workers/load-aware-slots';
import { folderWith, writeFiles } from '../support/folders';
import { open, times } from '../support/systems';

const HOUR = 3_600_000;
const never = new AbortController().signal;

function holding(steps, longestHoldMs = HOUR) {
  const slots = slotsByLoad(longestHoldMs);
  for (let step = 0; step < steps; step++) slots.markSlotUsed({});
  return slots;
}

/** Keeps the event loop busy until the promise settles or the turns are used up, and says which came first. */
async function settlesWhileBusy(promise, turns = 30) {
  let settled = false;
  const note = () => {
    settled = true;
  };
  promise.then(note, note);
  for (let turn = 0; turn < turns && !settled; turn++) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    await nextTurn();
  }
  return settled;
}

describe('a worker in a pool', () => {
  test('asks for a second step however busy it is', async () => {
    expect(await settlesWhileBusy(holding(1).reserveSlot({}, never))).toBe(true);
  });

  test('asks for a third only once it has time to spare', async () => {
    const slot = holding(2).reserveSlot({}, never);
    expect(await settlesWhileBusy(slot)).toBe(false);
    expect(await slot).toEqual({});
  });

  test('asks for a third only once no call waits for a module that is computing', async () => {
    const signals = folderWith();
    const code = `import { existsSync } from 'node:fs';
      export default (input) => { while (!existsSync(${JSON.stringify(join(signals, 'go'))})); return input; };`;
    const { ask } = await open({ type: 'module', file: 'system.mjs' }, { files: { 'system.mjs': code } });
    const calls = times(2, () => ask('hi'));
    await sleep(50);
    const slot = holding(2).reserveSlot({}, never);
    expect(await Promise.race([slot, sleep(300, 'still waiting')])).toBe('still waiting');
    writeFiles(signals, { go: '' });
    await calls;
    expect(await slot).toEqual({});
  });

  test('asks again when a step ends, but not when a poll came back empty', async () => {
    const slots = holding(2);
    const slot = slots.reserveSlot({}, never);
    slots.releaseSlot({});
    expect(await settlesWhileBusy(slot)).toBe(false);
    slots.releaseSlot({ slotInfo: {} });
    expect(await settlesWhileBusy(slot)).toBe(true);
  });

  test('asks in the end though it stays busy', async () => {
    expect(await settlesWhileBusy(holding(2, 50).reserveSlot({}, never))).toBe(true);
  });

  test('never holds more than 100, however long it has waited', async () => {
    const slots = holding(100, 0);
    const slot = slots.reserveSlot({}, never);
    expect(await settlesWhileBusy(slot)).toBe(false);
    slots.releaseSlot({ slotInfo: {} });
    expect(await slot).toEqual({});
  });

  test('stops waiting at shutdown, with the reason that the SDK gave', async () => {
    const shutdown = new AbortController();
    const slot = holding(2).reserveSlot({}, shutdown.signal);
    shutdown.abort();
    await expect(slot).rejects.toBe(shutdown.signal.reason);
  });
});
