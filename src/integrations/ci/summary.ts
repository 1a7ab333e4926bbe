import { commandLine } from '../../common/command-line';
import { scrub } from '../../common/secrets';
import { isWaiting } from '../../gate/people/owed';
import type { Evaluation } from '../../gate/types';
import { FORMATS } from '../../report/formats';
import type { ReportModel } from '../../report/model';
import type { Plan } from '../../suite/plan';
import { linkTo } from '../notify/words';

/** What people do about a run that waits for them. Lines that begin with spaces are to be typed. */
export function howToFinish(
  { run, ci }: Plan,
  { waiting, suite_changes }: Pick<Evaluation, 'waiting' | 'suite_changes'>,
): string[] {
  const ofSuite = suite_changes.some(isWaiting);
  const toType = (forCases: string, forSuite: string) =>
    [waiting.length > 0 && forCases, ofSuite && forSuite].filter(Boolean).join('\n').replace(/^/gm, '    ');
  const link = linkTo(run);
  if (!ci || ci.answers === 'team') {
    const status = ci?.publish.includes('status')
      ? " The commit's status follows the last answer, with no job running."
      : '';
    return [
      `Answer ${link ? `at ${link}, or ` : ''}with the command below.${status}`,
      toType(commandLine('review', run), commandLine('review', run, '--suite-changes')),
    ];
  }
  if (ci.answers === null) {
    return [
      "The run is in the job's state folder. Answer where the folder is restored and run this job again:",
      toType(
        commandLine('review', run, 'CASE', '--as', 'NAME', '--accept'),
        commandLine('review', run, '--suite-changes', '--as', 'NAME', '--accept'),
      ),
    ];
  }
  return [
    `Someone who may push answers with a comment on ${ci.pull_request ? 'the pull request' : `commit ${ci.commit}`} that begins with one of these lines, and then runs this job again. No system is called again. The pull request's author may only reject or fail.`,
    toType(
      `/docket accept ${run} CASE...\n/docket reject ${run} CASE...\n/docket pass ${run} GRADER CASE...\n/docket fail ${run} GRADER CASE...`,
      `/docket accept ${run} --suite-changes\n/docket reject ${run} --suite-changes`,
    ),
  ];
}

/** The Markdown of the job's summary and of the comment. The report leaves room for these few more lines. */
export async function summaryOf(plan: Plan, model: ReportModel): Promise<string> {
  let report = '';
  for await (const piece of FORMATS.markdown.write(model)) report += piece;
  const link = linkTo(plan.run);
  const [open = '', ...folded] = report.trimEnd().split(/\n\n(?=<details>)/);
  const parts = [
    open,
    ...(model.head.decision === 'awaiting_review' ? ['### How to finish', ...howToFinish(plan, model.head)] : []),
    ...folded,
    [plan.ci && `Commit ${plan.ci.commit}`, link && `[Open the run](${link})`].filter(Boolean).join(' · '),
  ];
  return scrub(`${parts.join('\n\n').trimEnd()}\n`);
}
