import { Client, Connection } from '@temporalio/client';
import { echoCases, project, providerSuite, until } from '../support/docket';
import { startProvider } from '../support/provider';

test('a command leaves its workflow at rest, so that no task is lost with its worker', async () => {
  const provider = await startProvider(({ text, model }) => (model === 'new' && text === 'q0' ? 'wrong' : text));
  const { docket } = project({ 'docket.yaml': providerSuite(provider), 'cases.jsonl': echoCases(2000) });
  const connection = await Connection.connect({ address: process.env.SHARED_TEMPORAL_ADDRESS });
  const { workflow } = new Client({ connection });
  try {
    expect((await docket('run', '--id', 'at-rest')).status).toBe(3);
    const id = await until(async () => {
      for await (const { workflowId } of workflow.list()) if (workflowId.endsWith('at-rest')) return workflowId;
    });
    const { events } = await workflow.getHandle(id).fetchHistory();
    expect(events.at(-1).timerStartedEventAttributes).toBeTruthy();
  } finally {
    await Promise.all([connection.close(), provider.close()]);
  }
});
