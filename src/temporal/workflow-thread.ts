// Temporal's worker starts a thread from the file of this bundle's name, and runs workflows in it.
import { join } from 'node:path';
import { runBundle } from './compiled';

const keepCode = runBundle(join(__dirname, 'workflow-runner.js'), 'workflow-thread');
// The thread is ended without notice.
keepCode();
