import { reasoningApart } from '../../model/reasoning';
import { respond } from '../respond';
import type { ModelConfig } from '../schema';
import type { CallSettings, Model } from '../types';
import { completeWhole } from './continuation';
import { openProvider } from './provider';
import { replyOf } from './reply';

export async function openProviderModel(config: ModelConfig, settings: CallSettings): Promise<Model> {
  const provider = await openProvider(config, settings);
  return {
    ask: ({ system, user, files = [], attachments, schema, signal, batched }) =>
      respond(provider.loop, { signal, batched }, async (call) => {
        const messages = [await provider.userMessage(user, files, attachments)];
        const { completion, served } = await completeWhole(provider, call, {
          system,
          messages,
          schema,
          isSchemaOptional: true,
        });
        return { reply: reasoningApart(replyOf([completion])), ...served };
      }),
    close: provider.close,
  };
}
