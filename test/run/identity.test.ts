import { spawnSync } from 'node:child_process';
import { hostname } from 'node:os';
import { IDENTITY, mayRunElsewhere } from '../../workers/identity';

test('a command waits only for a worker whose process may still be there', () => {
  const here = (pid) => `docket-${pid}@${hostname()}`;
  const ended = spawnSync('true').pid;
  const listed = [here(process.ppid), `docket-${ended}@another-host`, 'another program', here(ended), IDENTITY];
  expect(listed.map(mayRunElsewhere)).toEqual([true, true, true, false, false]);
});
