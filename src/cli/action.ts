import type { Command } from 'commander';
import type { Workspace } from '../app/workspace';
import { stringifyJson } from '../common/json';
import { printable } from '../common/printable';
import type { Screen } from '../report/terminal';
import { print, tell } from './output';

export interface Call<Flags, Args = []> {
  workspace: Workspace;
  args: Args;
  flags: Flags & { json?: boolean };
  /** Prints `value` with `--json`, and otherwise what `text` makes of it. */
  answer(value: unknown, text: (screen: Screen) => string | string[]): Promise<void>;
}

/** Gives the exit status; by default 0. */
// biome-ignore lint/suspicious/noConfusingVoidType: most commands have no status of their own
export type Handler<Flags, Args = []> = (call: Call<Flags, Args>) => Promise<number | void>;

/** Gives a command `--json` and its handler, which is loaded only when it runs: start-up is part of every call. */
export function handledBy<Flags, Args>(command: Command, load: () => Promise<Handler<Flags, Args>>): Command {
  return command.option('--json', 'print one JSON document').action(async () => {
    const [handler, { Workspace }] = await Promise.all([load(), import('../app/workspace')]);
    const flags = command.opts() as Call<Flags>['flags'];
    const workspace = new Workspace({ say: tell }, { isCommand: true });
    const answer: Call<Flags>['answer'] = async (value, text) => {
      if (flags.json) return print(`${printable(stringifyJson(value, 2))}\n`);
      const written = text((await import('../report/terminal')).screenOf(process.stdout));
      return print(typeof written === 'string' ? written : written.map((line) => `${line}\n`).join(''));
    };
    try {
      process.exitCode = (await handler({ workspace, args: command.processedArgs as Args, flags, answer })) ?? 0;
    } finally {
      await workspace.close();
    }
  });
}
