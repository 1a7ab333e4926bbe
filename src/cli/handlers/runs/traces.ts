import { sendTraces } from '../../../app/runs/traces';
import { plural } from '../../../common/words';
import type { Handler } from '../../action';

export const tracesCommand: Handler<object, [string]> = async ({ workspace, args, answer }) => {
  const sent = await sendTraces(workspace, args[0]);
  await answer(sent, () => [
    `Sent ${plural(sent.spans, 'span')} of run ${sent.run} to ${sent.endpoint}. The run's own trace is ${sent.trace_id}.`,
  ]);
};
