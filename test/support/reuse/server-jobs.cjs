const processes = require('node:child_process');
const { join } = require('node:path');

const isRun = ([file, command] = []) => file?.endsWith('/dist/cli.js') && ['run', 'resume'].includes(command);

/** Stands for `node:child_process`, so that the runs which a server starts go to other hosts. */
exports.processesWithHostedRuns = {
  ...processes,
  spawn(program, args, options) {
    if (!isRun(args)) return processes.spawn(program, args, options);
    const relay = [join(__dirname, 'relay.cjs'), join(process.env.SHARED_TEST_FOLDER, 'hosts')];
    return processes.spawn(program, [...relay, ...args.slice(1)], options);
  },
};
