import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { PlacedCase } from '../../cases/read';
import { InputError, messageOf } from '../../common/errors';
import { type Annotation, caseAnnotations, codeQuality } from '../../integrations/ci/annotations';
import { checkName } from '../../integrations/ci/check';
import { summaryOf } from '../../integrations/ci/summary';
import { settledDecision } from '../../report/summary';
import { openReport, saveReport } from '../runs/report';
import type { Workspace } from '../workspace';

/** Before the run, so that a folder that cannot be written is found before any call. */
export async function makeOutputFolder({ cwd }: Workspace, out: string): Promise<void> {
  await mkdir(resolve(cwd, out), { recursive: true }).catch((error) => {
    throw new InputError(`The folder for --out cannot be made: ${messageOf(error)}`);
  });
}

/** Writes a run's files for CI and, in a GitHub job, its summary and its step's outputs. */
export async function writeCiOutputs(workspace: Workspace, id: string, placed: PlacedCase[], out: string) {
  const { plan } = (await workspace.run(id)).run;
  const file = (name: string) => join(resolve(workspace.cwd, out), name);
  const model = await openReport(workspace, id);
  const summary = await summaryOf(plan, model);
  const annotations: Annotation[] = await caseAnnotations(model, placed, workspace.cwd);
  await writeFile(file('run.txt'), `${id}\n`);
  await writeFile(file('summary.md'), summary);
  await writeFile(file('code-quality.json'), JSON.stringify(codeQuality(annotations, checkName(plan))));
  await saveReport(workspace, id, 'junit', file('junit.xml'));

  const decision = settledDecision(model.head);
  const { GITHUB_STEP_SUMMARY, GITHUB_OUTPUT } = process.env;
  if (GITHUB_STEP_SUMMARY) await appendFile(GITHUB_STEP_SUMMARY, summary);
  if (GITHUB_OUTPUT) {
    const whole = plan.dataset.cases === plan.dataset.total_cases;
    await appendFile(GITHUB_OUTPUT, `run=${id}\ndecision=${decision}\nwhole-set=${whole}\n`);
  }
  return { plan, head: model.head, decision, annotations };
}
