// Stands for `docket` in a shell script, and has a host run the command.
const { connect } = require('node:net');
const { json } = require('node:stream/consumers');

const [socket, ...args] = process.argv.slice(2);

json(connect(socket).end(JSON.stringify({ args, cwd: process.cwd(), env: process.env }))).then((ended) => {
  process.stderr.write(ended.stderr);
  process.stdout.write(ended.stdout);
  process.exitCode = ended.status ?? 137;
});
