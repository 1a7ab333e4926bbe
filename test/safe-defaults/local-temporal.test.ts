import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import { defaultPayloadConverter } from '@temporalio/common';
import { holdLocalServer } from '../../src/temporal/local/hold';
import { echoCases, project, providerSuite, until } from '../support/docket';
import { startProvider } from '../support/provider';

const payloadsOf = (values) => ({ payloads: values.map((value) => defaultPayloadConverter.toPayload(value)) });

/** Gives a function that has a worker run one step with any arguments, as the server's own API lets anyone do. */
function stepsThrough(client) {
  const { workflow, workflowService } = client;
  let count = 0;
  return async (queue, name, ...args) => {
    const [id, namespace] = [`stranger-${count++}`, 'default'];
    const handle = await workflow.start('stranger', { workflowId: id, taskQueue: id });
    const { taskToken } = await client.withDeadline(Date.now() + 60_000, () =>
      workflowService.pollWorkflowTaskQueue({ namespace, taskQueue: { name: id } }),
    );
    const scheduleActivityTaskCommandAttributes = {
      activityId: id,
      activityType: { name },
      taskQueue: { name: queue },
      input: payloadsOf(args),
      startToCloseTimeout: { seconds: 60 },
      retryPolicy: { maximumAttempts: 1 },
    };
    const commands = [{ commandType: 1, scheduleActivityTaskCommandAttributes }];
    await workflowService.respondWorkflowTaskCompleted({ namespace, taskToken, commands });
    return until(async () => {
      for (const event of (await handle.fetchHistory()).events) {
        const { activityTaskCompletedEventAttributes: done, activityTaskFailedEventAttributes: failed } = event;
        if (failed) return { failed: failed.failure.message };
        if (done) return { result: defaultPayloadConverter.fromPayload(done.result.payloads[0]) };
      }
    });
  };
}

test('nothing that a stranger sends the local server makes a call, ends work or adds evidence', async () => {
  let answer: () => void;
  const allowed = new Promise<void>((resolve) => (answer = resolve));
  const provider = await startProvider(({ text }) => allowed.then(() => text));
  const receiver = await startProvider(() => ({ status: 500 }));
  const suite = providerSuite(provider, { concurrency: 2, notify: [{ url_env: 'HOOK_URL' }] });
  const { dir, start, docket } = project(
    { 'docket.yaml': suite, 'cases.jsonl': echoCases(4) },
    { TEMPORAL_ADDRESS: '', HOOK_URL: `${receiver.origin}/hook`, OTHER_URL: `${receiver.origin}/other` },
  );
  const run = start('run', '--id', 'r');
  await until(() => provider.calls === 2);
  const server = await holdLocalServer(join(dir, '.docket'), () => undefined);
  const connection = await Connection.connect({ address: `127.0.0.1:${server.port}` });
  const client = new Client({ connection });
  const step = stepsThrough(client);
  try {
    const { workflowId, taskQueue } = await until(async () => {
      for await (const found of client.workflow.list()) return found;
    });
    const { result: work } = await step(taskQueue, 'openWork', 'r');
    const batch = { run: 'r', request: 1, from: 0, to: 4, lane: 0, concurrency: 2 };
    const outcomes = await Promise.all([
      step(taskQueue, 'endWork', 'r', 1, null),
      step(taskQueue, 'endWork', 'r', 1, { reason: 'budget', message: 'FORGED', signature: '0'.repeat(64) }),
      step(taskQueue, 'statistics', 'r').then(() => step(taskQueue, 'decideAndSeal', 'r')),
      step(taskQueue, 'decideAndSeal', 'another'),
      step(work.queue, 'sample', { ...batch, run: 'another' }),
      step(work.queue, 'sample', { ...batch, from: 1, lane: 1, concurrency: 100 }),
    ]);
    const another = { failed: 'This worker serves another run.' };
    expect(outcomes).toEqual([{}, {}, { result: null }, another, another, { failed: 'The run has no such batch.' }]);

    // In the workflow's place comes one that says that all cases are done. It asks for the batch in hand again.
    await client.workflow.getHandle(workflowId).terminate();
    const args = [{ run: 'r', progress: { request: 1, from: 4 } }];
    const forged = await client.workflow.start('docketRun', {
      workflowId,
      taskQueue,
      args,
      workflowIdConflictPolicy: 'TERMINATE_EXISTING',
    });
    await until(async () =>
      (await forged.describe()).raw.pendingActivities.some(({ lastHeartbeatTime }) => lastHeartbeatTime),
    );
    answer();
    expect(await run.done).toMatchObject({ status: 0 });
    expect(provider.calls).toBe(8);

    await until(() => receiver.calls > 0);
    const notice = { schedule: 's', suite: 's', webhook: { url_env: 'OTHER_URL' }, at: '2027-01-01', reason: 'FORGED' };
    const sending = taskQueue.replace(/gate$/, 'deliveries/sending');
    expect(await step(sending, 'deliver', notice)).toEqual({ result: { outcome: 'refused' } });
    expect(receiver.requests.filter(({ path }) => path !== '/hook')).toEqual([]);

    await docket('audit', 'export', 'r', '--out', 'evidence');
    const text = (file) => readFileSync(join(dir, 'evidence', file), 'utf8').trim();
    expect(text('decisions.jsonl').split('\n')).toHaveLength(1);
    expect(text('records.jsonl')).not.toContain('FORGED');
  } finally {
    await Promise.all([connection.close(), provider.close(), receiver.close()]);
    server.release();
    await docket('stop');
  }
});

test('work that can never be whole still ends: errors, and the samples that an unfinished run lacks', async () => {
  const provider = await startProvider(({ text }) => (text === 'q0' ? { status: 400 } : text));
  const suite = providerSuite(provider, { concurrency: 1, budget_usd: 0.03 });
  const { docket } = project({ 'docket.yaml': suite, 'cases.jsonl': echoCases(4) });
  const first = await docket('run', '--id', 'r', '--json').finally(provider.close);
  expect(first.stdout).toContain('The budget of');
  expect(await docket('regrade', 'r')).toMatchObject({ status: 4 });
});
