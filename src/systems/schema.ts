import type { z } from 'zod';
import { createRegistry, unionByType } from '../common/registry';
import type { SystemDefinition } from './define';
import * as definitions from './definitions';
import type { ModelDefinition } from './providers/define-model';

const registry = createRegistry('system', definitions);
const models = registry.all.filter((definition) => 'judgeSchema' in definition);

export const systemSchema = registry.schema;
export const modelSchema = unionByType(models.map(({ judgeSchema }) => judgeSchema));

export type SystemConfig = z.output<typeof systemSchema>;
export type ConfigOf<Type extends SystemConfig['type']> = Extract<SystemConfig, { type: Type }>;
/** A judge's settings, which a system that is a model has too. */
export type ModelConfig = z.output<typeof modelSchema>;
export type ProviderConfig = ConfigOf<ModelConfig['type']>;

export const systemDefinition = ({ type }: SystemConfig) => registry.get(type) as SystemDefinition<SystemConfig>;

export const modelDefinition = ({ type }: ModelConfig) => registry.get(type) as ModelDefinition<ModelConfig>;

export const isModel = (config: SystemConfig): config is ProviderConfig =>
  models.some(({ type }) => type === config.type);

export const storedResultsOf = (config: SystemConfig | undefined) =>
  config && systemDefinition(config).storedResults?.(config);
