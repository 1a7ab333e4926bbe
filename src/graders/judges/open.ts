import pLimit from 'p-limit';
import { canonicalJson } from '../../common/json';
import { openModel } from '../../systems/open';
import type { ModelConfig } from '../../systems/schema';
import type { Model } from '../../systems/types';
import type { GradeSettings } from '../types';
import type { Helper } from '../verdict-draft';
import type { Ask } from './ask';
import { faithfulnessJudge } from './faithfulness';
import { itemJudge } from './items';
import { pairwiseJudge } from './pairwise';
import { rubricJudge } from './rubric';
import type { JudgeConfig } from './settings';

export interface Judges {
  /** Without a grader, the judge of a property field. */
  open(model: ModelConfig, grader: JudgeConfig | undefined): Promise<Helper>;
  close(): Promise<void>;
}

/** Graders with the same model share its pacing, and all share one limit on calls in flight. */
export function createJudges(settings: GradeSettings): Judges {
  const limit = pLimit(settings.concurrency);
  const models = new Map<string, Model>();
  return {
    async open(config, grader) {
      const key = canonicalJson(config);
      const model = models.get(key) ?? (await openModel(config, settings));
      models.set(key, model);
      const ask: Ask = (question) =>
        limit(() => {
          question.signal.throwIfAborted();
          return model.ask(question);
        });
      if (!grader) return itemJudge(ask);
      if (grader.type === 'judge') return rubricJudge(grader, ask);
      return grader.type === 'pairwise' ? pairwiseJudge(grader, ask) : faithfulnessJudge(grader, ask);
    },
    async close() {
      await Promise.all([...models.values()].map((model) => model.close()));
    },
  };
}
