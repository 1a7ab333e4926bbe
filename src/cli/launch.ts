import { join } from 'node:path';
import { runBundle } from '../temporal/compiled';
import { STATUS } from './status';

const LONG_COMMAND_MS = 2500;

const [command = '', ...rest] = process.argv.slice(2);
const isWork = /^[a-z]+$/.test(command) && !rest.some((word) => word === '--help' || word === '-h');
const keepCode = runBundle(join(__dirname, 'command.js'), isWork ? command : 'help');

// After bad input, little of the command has been compiled.
process.on('exit', (status) => status === STATUS.badInput || keepCode());

setTimeout(async () => {
  keepCode();
  // On a machine with much memory, V8 would let garbage grow to four times what is in use.
  // This comes late, since compiled code, also Node's own, holds only under the flags that it was made with.
  (await import('node:v8')).setFlagsFromString('--heap-growing-percent=40');
}, LONG_COMMAND_MS).unref();
