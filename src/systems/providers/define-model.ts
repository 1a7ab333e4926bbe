import type { z } from 'zod';
import type { SettingProblem } from '../../common/errors';
import { isJsonObject, type Json } from '../../common/json';
import { type Entry, type EntryConfig, entrySchema } from '../../common/registry';
import type { PlanFormat } from '../../model/experiment';
import type { Reply } from '../../model/response';
import { defineSystem } from '../define';
import type { ProviderConfig } from '../schema';
import { streaming } from '../shared-keys';
import type { Template } from '../template';
import type { Estimate, SdkName, System } from '../types';
import type { Account } from './account';
import { wholeCompletions } from './continuation';
import type { Dialect } from './dialect';
import { completionIn, replyOf } from './reply';
import { modelKeys, promptKeys } from './settings';

export interface ModelDefinition<Config> {
  account(config: Config): Account;
  sdk: SdkName;
  dialect(config: Config): Dialect;
  /** Why the provider would refuse this one of `params`. */
  refuses?(param: string): string | undefined;
  /** The API demands a limit on output, so the dialect sends one where the suite sets none. */
  hasDefaultOutputLimit?: true;
}

/** `graded` gives what the suite added: the results of tools, and the end of a turn that called them too often. */
function modelReply(dialect: Dialect, raws: Json[], graded: Reply | undefined, format: PlanFormat): Reply {
  const pieces = raws.flatMap((raw) => (isJsonObject(raw) && completionIn(raw, dialect)) || []);
  const completions = wholeCompletions(pieces);
  const last = completions.at(-1);
  if (!last || pieces.length < raws.length) throw new Error('Not a reply of this API.');
  const tool_calls = completions
    .flatMap((completion) => completion.calls)
    .map(({ name, arguments: given }, place) => ({
      name,
      arguments: given,
      result: graded?.tool_calls?.[place]?.result,
      is_error: graded?.tool_calls?.[place]?.is_error,
    }));
  const stopped = last.calls.length > 0 && graded?.ended === 'truncated' ? 'truncated' : undefined;
  const called = tool_calls.length > 0 || graded?.tool_calls !== undefined;
  const said = format === 1 ? { output: last.text } : replyOf(completions);
  const ended = format === 1 && last.finish_reason === 'model_length' ? undefined : last.ended;
  return { ...said, ended: ended ?? stopped, tool_calls: called ? tool_calls : undefined };
}

/** A system that is a provider's model, and so can also be a judge. `keys` are those beyond every model's. */
export function defineModel<Type extends string, Keys extends z.ZodRawShape>(
  model: Entry<Type, Keys> & ModelDefinition<NoInfer<EntryConfig<Type, Keys> & { model: string }>>,
) {
  const keys = { ...modelKeys, ...streaming, ...model.keys };
  const system = defineSystem({
    ...model,
    keys: { ...keys, ...promptKeys },
    isOwnCode: false,
    isService: false,
    usesEnvironment: true,
    readsMetadata: 'in_templates',
    open: async (config: unknown, settings): Promise<System> =>
      (await import('./system')).openProviderSystem(config as ProviderConfig, settings),
    check: async (config: unknown, cases): Promise<SettingProblem[]> =>
      (await import('./check')).checkProviderSystem(config as ProviderConfig, cases),
    requestTemplate: async (config: unknown): Promise<Template<unknown>> =>
      (await import('./prompt')).requestTemplate(config as ProviderConfig),
    estimate: async (config: unknown, testCase): Promise<Estimate> =>
      (await import('../estimate')).estimateModelCall(config as ProviderConfig, testCase),
    readReply: (config: unknown, raws, graded, format) =>
      modelReply(model.dialect(config as EntryConfig<Type, Keys> & { model: string }), raws, graded, format),
  });
  return { ...system, judgeSchema: entrySchema({ ...model, keys }) };
}
