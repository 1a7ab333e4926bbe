// The command's first file: it sets up Node, and ends the process.
import nodeModule from 'node:module';

const LONG_COMMAND_MS = 2500;

/** Not at the start, since Node's own compiled code holds only under the flags that it was made with. */
async function tuneForLongRun(): Promise<void> {
  const { setFlagsFromString } = await import('node:v8');
  // On a machine with much memory, V8 would let garbage grow to four times what is in use.
  setFlagsFromString('--heap-growing-percent=40');
  // Optimising is a quarter of a quick run's work, and less inlining saves a third of that.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
}

// Node 22 and later keep the compiled code of what is loaded after this call.
Object(nodeModule).enableCompileCache?.();
// libsql asks for a report to learn which C library this is, and a full one looks up the name of every open socket.
Object.assign(process.report, { excludeNetwork: true });
setTimeout(tuneForLongRun, LONG_COMMAND_MS).unref();
// A reader such as `head` may leave early. The exit status still has to tell the decision.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
// A timer or a socket may still be open.
void import('./main').then(({ runCommand }) => runCommand(process.exit));
