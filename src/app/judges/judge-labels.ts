import { Readable } from 'node:stream';
import { InputError } from '../../common/errors';
import { forEachInFlight } from '../../common/in-flight';
import type { LabelledOutput } from '../../datasets/labels/read';
import { answerOf } from '../../datasets/labels/subject';
import { openFixtures } from '../../engine/fixtures';
import type { Problems } from '../../files/problems';
import { openGrading } from '../../graders/open';
import type { Verdict } from '../../model/verdict';
import { fixtureCache } from '../../store/fixtures';
import type { SuiteFile } from '../../suite/file';
import { hashFixtures } from '../../suite/fixtures';
import { hashNamedFiles } from '../../suite/named-files';
import type { Workspace } from '../workspace';

export interface JudgingOptions {
  /** Stops it; nothing is stored. */
  signal?: AbortSignal;
  onProgress?(progress: { planned: number; judged: number; errors: number; cost_usd: number }): void;
}

export const costsOf = ({ judge_calls = [] }: Verdict) =>
  judge_calls.flatMap(({ response }) => (response.status === 'answered' ? [response.cost_usd] : []));

/**
 * Gets ready to put labelled outputs to a grader's judge, as a run would, and adds to `problems` what stands in the way.
 * The function that it gives makes the calls.
 */
export async function prepareJudging(
  workspace: Workspace,
  suite: SuiteFile,
  grader: string,
  items: LabelledOutput[],
  problems: Problems,
): Promise<(options: JudgingOptions) => Promise<Verdict[]>> {
  const config = { ...suite.config, judge_share: undefined };
  const { dir } = suite;
  const usesFixtures = items.some((item) => JSON.stringify(item.case).includes('fixture://'));
  const onlyFixtures = { ...suite, config: { ...config, systems: {}, graders: {} } };
  const hashes = usesFixtures ? (await hashFixtures(suite, items, problems)).ofCase : [];
  const version = usesFixtures ? (await hashNamedFiles(onlyFixtures, workspace.cwd, problems)).prepare_version : '';
  for (const [index, { file, line }] of items.entries()) {
    for (const [name, hash] of Object.entries(hashes[index] ?? {})) {
      if (hash === null) problems.add({ file, line, message: `fixture://${name} is not among the suite's fixtures` });
    }
  }

  return async ({ signal = new AbortController().signal, onProgress }) => {
    const { timeout_s, retries, seed, concurrency } = config;
    const grading = await openGrading(config, [grader], { dir, timeout_s, retries, seed, concurrency, share: 1 });
    const progress = { planned: items.length, judged: 0, errors: 0, cost_usd: 0 };
    const verdicts: Verdict[] = [];
    try {
      // Before any call, so that a store which cannot be opened costs nothing.
      const cache = fixtureCache((await workspace.store()).db);
      const fixtures = await openFixtures(usesFixtures ? config.fixtures : undefined, dir, version, cache);

      const judge = async ([index, item]: [number, LabelledOutput]) => {
        const prepared = await fixtures.forCase(hashes[index] ?? {});
        const counterpart = item.baseline_output === undefined ? undefined : answerOf(item, item.baseline_output);
        const subject = {
          case: item.case,
          graders: [grader],
          answer: answerOf(item, item.output),
          counterpart,
          signal,
        };
        const [verdict] = (
          'error' in prepared
            ? [{ grader, verdict: 'error', by: 'judge', reason: prepared.error.message }]
            : await grading.grade({ ...subject, ...prepared, system: 'candidate' })
        ) as [Verdict];
        if (verdict.halts) {
          throw new InputError(`${verdict.reason}\nCheck the judge's key, quota and model. No calibration was stored.`);
        }
        verdicts[index] = verdict;
        progress.judged++;
        progress.errors += Number(verdict.verdict === 'error');
        for (const cost of costsOf(verdict)) progress.cost_usd += cost ?? 0;
        onProgress?.(progress);
      };
      onProgress?.(progress);
      await forEachInFlight(
        Readable.from(items.entries()),
        { limit: concurrency, stopped: () => false },
        judge,
      ).finally(fixtures.close);
      return verdicts;
    } finally {
      await grading.close();
    }
  };
}
