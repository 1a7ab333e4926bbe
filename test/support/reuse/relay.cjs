// Stands for `docket` in a shell script, and has a host run the command.
const { startInHost } = require('./client.cjs');

const [socket, ...args] = process.argv.slice(2);

startInHost(socket, { args, cwd: process.cwd(), env: process.env }).done.then((ended) => {
  process.stderr.write(ended.stderr);
  process.stdout.write(ended.stdout);
  process.exitCode = ended.status ?? 137;
});
