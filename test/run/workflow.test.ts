import { Client, Connection } from '@temporalio/client';
import { defaultPayloadConverter } from '@temporalio/common';
import { echoCases, project, providerSuite, untilAnswered } from '../support/docket';
import { decided, recordedSuite, workspaceOf } from '../support/people';
import { startProvider } from '../support/provider';

const read = (payloads) => defaultPayloadConverter.fromPayload(payloads.payloads[0]);
const attributes = (events, kind) => events.flatMap((event) => event[`${kind}EventAttributes`] ?? []);

let connection;
let client;

beforeAll(async () => {
  connection = await Connection.connect({ address: process.env.SHARED_TEMPORAL_ADDRESS });
  client = new Client({ connection });
});

afterAll(() => connection.close());

const workflowOf = (run) =>
  untilAnswered(async () => {
    for await (const { workflowId } of client.workflow.list())
      if (workflowId.endsWith(`/${run}`)) return client.workflow.getHandle(workflowId);
  });

test("Temporal shows a run's suite, progress, status and decision, and a waiting run costs nothing for an hour", async () => {
  let goOn: () => void;
  const held = new Promise<void>((resolve) => (goOn = resolve));
  const provider = await startProvider(async ({ text, model }) => {
    if (text === 'q2') await held;
    return model === 'new' && text !== 'q2' ? 'wrong' : text;
  });
  const { start, docket } = project({ 'docket.yaml': providerSuite(provider), 'cases.jsonl': echoCases(3) });
  const waiting = start('run', '--id', 'shown', '--revision', 'v7', '--wait');
  const handle = await workflowOf('shown');

  const progress = async () => (await handle.describe()).raw.pendingActivities[0]?.heartbeatDetails;
  await untilAnswered(async () => (await progress())?.payloads?.length && read(await progress())?.stored === 4);
  expect(await handle.query('status')).toEqual({ step: 'sampling and grading', decision: null });
  goOn();
  await untilAnswered(async () => (await handle.query('status')).step === 'waiting for people').finally(provider.close);
  expect((await handle.describe()).memo).toEqual({ suite: 'echo', revision: 'v7', decision: 'awaiting_review' });

  await docket('review', 'shown', 'c0', '--as', 'Ana', '--accept');
  const { events } = await handle.fetchHistory();
  const signalsIn = (events) => attributes(events, 'workflowExecutionSignaled').map(({ signalName }) => signalName);
  expect([...new Set(signalsIn(events))]).toEqual(['workRequested', 'answered']);
  await docket('cancel', 'shown');
  expect((await waiting.done).status).toBe(4);
  // If the workflow finds the cancellation in the store and ends first, the signal starts it again.
  expect(signalsIn((await handle.fetchHistory()).events)).toContain('cancelled');
  const timers = attributes(events, 'timerStarted').map(({ startToFireTimeout }) => Number(startToFireTimeout.seconds));
  expect(new Set(timers)).toEqual(new Set([3600]));
});

test('the wait is cut to the review deadline, which an injected clock then passes', async () => {
  const cases = Array.from({ length: 2000 }, (_, index) => ({ id: `c${index}`, new: index === 0 ? 'no' : 'yes' }));
  const folder = project(recordedSuite(cases, { gate: { review_within: '10m' } }));
  expect((await folder.docket('run', '--id', 'due')).status).toBe(3);

  // The command leaves its workflow at rest, so that no task is lost with its worker.
  const { events } = await (await workflowOf('due')).fetchHistory();
  expect(Number(events.at(-1).timerStartedEventAttributes.startToFireTimeout.seconds)).toBeCloseTo(570, -2);
  const later = workspaceOf(folder, () => new Date(Date.now() + 600_000));
  expect(await decided(later, 'due')).toMatchObject({
    reasons: [{ code: 'review_overdue' }, { code: 'needs_reading' }],
  });
});
