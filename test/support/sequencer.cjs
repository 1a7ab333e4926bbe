const { default: Sequencer } = require('@jest/test-sequencer');

const SLOW_FOLDERS = [
  'faults',
  'run',
  'safe-defaults',
  'ci',
  'web',
  'schedules',
  'team',
  'docs',
  'batch-jobs',
  'import',
  'reports',
];

function rank({ path }) {
  const index = SLOW_FOLDERS.findIndex((folder) => path.includes(`/test/${folder}/`));
  return index < 0 ? SLOW_FOLDERS.length : index;
}

/** On a new machine jest goes by size, and would end with a small, slow file running alone. */
module.exports = class SlowFirst extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((one, other) => rank(one) - rank(other));
  }
};
