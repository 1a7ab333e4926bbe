import type { Judges } from './judges/open';
import { isJudge, judgeOf } from './judges/settings';
import { graderNamed } from './settle';
import type { GradeSettings, GradingConfig } from './types';
import type { Helper } from './verdict-draft';

export interface Helpers {
  byGrader: Map<string, Helper>;
  close(): Promise<void>;
}

/** Opens the judges and programs that these graders refer samples to. Code alone loads none of this. */
export async function openHelpers(config: GradingConfig, names: string[], settings: GradeSettings): Promise<Helpers> {
  const byGrader = new Map<string, Helper>();
  const opened: { close(): Promise<void> }[] = [];
  const close = async () => void (await Promise.all(opened.map((one) => one.close())));
  let judges: Judges | undefined;
  try {
    for (const name of names) {
      const grader = graderNamed(config, name);
      const model = judgeOf(config, name);
      if (model) {
        if (!judges) {
          judges = (await import('./judges/open')).createJudges(settings);
          opened.push(judges);
        }
        byGrader.set(name, await judges.open(model, isJudge(grader) ? grader : undefined));
      } else if (grader?.type === 'module' || grader?.type === 'command') {
        const program = await (await import('./programs/open')).openProgram(grader, settings);
        opened.push(program);
        byGrader.set(name, program.helper);
      }
    }
  } catch (error) {
    await close();
    throw error;
  }
  return { byGrader, close };
}
