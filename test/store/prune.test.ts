import { prune } from '../../src/app/setup/store';
import { trySuite } from '../../src/app/tries/try';
import { Workspace } from '../../src/app/workspace';
import { folderWith, writeFiles } from '../support/folders';
import { describeOnBothStores } from '../support/postgres';

const suite = (name, description) => ({
  ...{ name, description, cases: 'cases.jsonl' },
  systems: { s: { type: 'recorded', file: 'cases.jsonl', output: 'reference' } },
  graders: { same: { type: 'equals' } },
  watch: ['prompt.txt'],
});

describeOnBothStores('pruning', (newEnvironment) => {
  test("a file's text goes with the last try that has it, of any suite", async () => {
    const cwd = folderWith({ 'cases.jsonl': [{ id: 'a', input: 'q', reference: 'r' }] });
    let now = new Date('2030-01-01');
    const databaseUrl = (await newEnvironment()).DOCKET_DATABASE_URL;
    const workspace = new Workspace({ cwd, databaseUrl, clock: () => now });
    async function tryWith(name, description, prompt) {
      writeFiles(cwd, { 'docket.yaml': suite(name, description), 'prompt.txt': prompt });
      return (await trySuite(workspace)).head;
    }
    const { db } = await workspace.store();
    const marks = async () =>
      JSON.stringify(await db.selectFrom('fixtures').select('body').execute())
        .match(/MARK \w+/g)
        .sort();
    try {
      await tryWith('one', 'MARK old_suite', 'MARK old_prompt');
      await tryWith('one', 'MARK old_suite', 'MARK shared');
      now = new Date('2030-03-01');
      await tryWith('two', 'MARK new_suite', 'MARK shared');
      await db.insertInto('fixtures').values({ key: 'prepared', body: '"MARK fixture"' }).execute();

      await prune(workspace, { olderThanDays: 30, dryRun: true });
      expect(await marks()).toHaveLength(5);
      expect((await prune(workspace, { olderThanDays: 30, suite: 'one' })).pruned).toHaveLength(2);
      expect(await marks()).toEqual(['MARK fixture', 'MARK new_suite', 'MARK shared']);
      const { changes } = await tryWith('two', 'MARK new_suite', 'edited');
      expect(changes.files).toMatchObject([{ diff: expect.stringContaining('-MARK shared') }]);
    } finally {
      await workspace.close();
    }
  });
});
