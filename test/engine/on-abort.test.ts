import { getEventListeners } from 'node:events';
import { onAbort } from '../../src/common/on-abort';

function watched() {
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal]);
  const told = [];
  const watch = (name) => onAbort(signal, () => told.push(name));
  return { stop, told, watch, listeners: () => getEventListeners(signal, 'abort').length };
}

test('watchers share one listener, which goes with the last of them, so that Node can free the signal', () => {
  const { watch, listeners } = watched();
  const [first, second] = [watch('first'), watch('second')];
  first();
  expect(listeners()).toBe(1);
  second();
  expect(listeners()).toBe(0);
});

test('a watcher that comes after all others have left is told, and an abort leaves no listener', () => {
  const { stop, told, watch, listeners } = watched();
  const early = watch('early');
  early();
  watch('late');
  early();
  stop.abort();
  expect([told, listeners()]).toEqual([['late'], 0]);
});
