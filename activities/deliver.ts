import type { Sender } from '../src/integrations/notify/deliver';
import type { DeliveryActivities } from '../workflows/messages';
import { asActivities } from './as-activity';
import { guardDelivery } from './guards';

export function createDeliveryActivities(sender: Sender, onlyRun?: string): DeliveryActivities {
  const steps: DeliveryActivities = {
    deliver: async (notice) => (await import('../src/integrations/notify/deliver')).deliver(sender, notice),
  };
  return asActivities(onlyRun === undefined ? steps : guardDelivery(onlyRun, steps));
}
