import pLimit from 'p-limit';
import { canonicalJson } from '../../common/json';
import { openModel } from '../../systems/open';
import type { ModelConfig } from '../../systems/schema';
import type { Model } from '../../systems/types';
import type { GradeSettings } from '../types';
import type { Ask } from './ask';

/** Graders with the same model share its pacing, and all share one limit on calls in flight. */
export function createJudges(settings: GradeSettings) {
  const limit = pLimit(settings.concurrency);
  const models = new Map<string, Model>();
  return {
    async open(config: ModelConfig): Promise<Ask> {
      const key = canonicalJson(config);
      const model = models.get(key) ?? (await openModel(config, settings));
      models.set(key, model);
      return (question) =>
        limit(() => {
          question.signal.throwIfAborted();
          return model.ask(question);
        });
    },
    async close() {
      await Promise.all([...models.values()].map((model) => model.close()));
    },
  };
}
