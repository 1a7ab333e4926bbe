import { relative, resolve } from 'node:path';
import type { PlacedCase } from '../../cases/read';
import type { Problem } from '../../common/errors';
import { fingerprint } from '../../common/hash';
import { printable } from '../../common/printable';
import { scrub } from '../../common/secrets';
import { shortened } from '../../common/words';
import type { ReportModel } from '../../report/model';
import { notableCases, whatWentWrong } from '../../report/notable';

/** GitHub shows ten errors and ten warnings of a step, and one of them tells the decision. */
const MOST_CASES = 9;
const LONGEST_MESSAGE = 1000;

export interface Annotation extends Problem {
  level: 'error' | 'warning' | 'notice';
  title: string;
}

/** A path as the forge knows it: from the top of the checkout. */
export function inCheckout(cwd: string, file: string): string {
  const top = process.env.GITHUB_WORKSPACE || process.env.CI_PROJECT_DIR || cwd;
  return relative(top, resolve(cwd, file)).replaceAll('\\', '/');
}

/** The cases to look at first, each at its line. */
export async function caseAnnotations(model: ReportModel, placed: PlacedCase[], cwd: string): Promise<Annotation[]> {
  const annotations: Annotation[] = [];
  for (const { kind, result } of (await notableCases(model, MOST_CASES)).first) {
    const place = placed.find((one) => one.case.id === result.id);
    annotations.push({
      level: kind === 'blocking' ? 'error' : 'warning',
      title: `${result.id}: ${kind}`,
      message: whatWentWrong(result, await model.evidence(result)),
      ...(place && { file: inCheckout(cwd, place.file), line: place.line }),
    });
  }
  return annotations;
}

const shown = (text: string) => shortened(printable(scrub(text)), LONGEST_MESSAGE);
const escapeData = (text: string) => shown(text).replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string) => escapeData(text).replace(/[:,]/g, encodeURIComponent);

/** One line, in the form of GitHub's workflow commands. */
export function workflowCommand({ level, title, file, line, column: col, message }: Annotation): string {
  const properties = Object.entries({ title, file, line, col }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${escapeProperty(String(value))}`,
  );
  return `::${level} ${properties.join(',')}::${escapeData(message)}`;
}

/** GitLab's Code Quality report, which is how a merge request shows findings at their lines. */
export function codeQuality(annotations: Annotation[], check: string): object[] {
  return annotations
    .filter(({ file }) => file !== undefined)
    .map(({ level, title, message, file, line = 1 }) => ({
      description: shown(`${title}. ${message}`),
      check_name: check,
      fingerprint: fingerprint([check, title]),
      severity: level === 'error' ? 'blocker' : 'minor',
      location: { path: file, lines: { begin: line } },
    }));
}
