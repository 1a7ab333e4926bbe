import { replay } from '../../cases/changelog';
import { editOf } from '../../cases/changes';
import { isHeldOut, type Split } from '../../cases/splits';
import { InputError } from '../../common/errors';
import { acrossSplits, assignSplits, type Moves, rotateSplits, splitOf, splitSizes } from '../../datasets/assign';
import { nearDuplicates, wordsOfCase } from '../../datasets/duplicates';
import { planMoves } from '../../datasets/edit/plan';
import { withSplit } from '../../datasets/edit/rewrite';
import { readLooks, seenIn } from '../../datasets/set-status';
import { quoted } from '../../files/problems';
import type { Person } from '../../model/records';
import { readPerson } from '../../review/fields';
import type { Workspace } from '../workspace';
import { applyWrites, type CaseSet, changeCaseSet, explain, startChangelog } from './set';

interface MoveOptions {
  /** Who moves the cases. Without a person, the moves are only worked out. */
  by?: Person;
  reason?: string;
  /** Default: the suite's. */
  seed?: number;
}

export interface Moved {
  written: boolean;
  moves: { id: string; from: string | null; to: Split }[];
  /** The size of each split afterwards; `null` counts the cases without one. */
  splits: { split: string | null; cases: number }[];
  /** The ids of near-duplicates that are left in different splits. */
  across_splits: string[][];
  files: string[];
}

async function move(
  workspace: Workspace,
  set: CaseSet,
  moves: Moves,
  by: Person | undefined,
  reason: string,
): Promise<Moved> {
  const { cases } = set.suite;
  let files: string[] = [];
  if (by && moves.size > 0) {
    readPerson(by);
    const applied = await applyWrites(workspace, set, await planMoves(set.suite, workspace.cwd, moves));
    files = applied.files;
    await startChangelog(workspace, set, by);
    // Only the move is explained, and no other edit of the same case.
    const recorded = replay(set.entries);
    const edits = [...moves].flatMap(([id, split]) => {
      const before = recorded.get(id);
      return (before && editOf(id, before, { ...before, split })) ?? [];
    });
    if (edits.length > 0) await explain(workspace, { ...set, suite: applied.changed }, edits, { by, reason });
  }
  const after = cases.map((one) => withSplit(one.case, moves.get(one.case.id)));
  return {
    written: files.length > 0,
    moves: cases.flatMap(({ case: one }) => {
      const to = moves.get(one.id);
      return to ? { id: one.id, from: splitOf(one), to } : [];
    }),
    splits: splitSizes(after),
    across_splits: acrossSplits(nearDuplicates(cases.map(wordsOfCase)).of(after)).map((group) =>
      group.map(({ id }) => id),
    ),
    files,
  };
}

export interface SplitOptions extends MoveOptions {
  /** Shares from 0 to 1. Default: 0.3 and 0; `dev` gets the rest. */
  heldOut?: number;
  challenge?: number;
}

/** Gives a split to each case that has none. */
export async function splitCases(
  workspace: Workspace,
  suite: string | undefined,
  options: SplitOptions,
): Promise<Moved> {
  const { heldOut: held_out = 0.3, challenge = 0, by } = options;
  const dev = Math.round((1 - held_out - challenge) * 1e9) / 1e9;
  if (!(dev >= 0 && held_out >= 0 && challenge >= 0)) {
    throw new InputError('The shares of held_out and challenge cannot add up to more than 100%.');
  }
  return changeCaseSet(workspace, suite, (set) => {
    const { config, cases } = set.suite;
    const { seed = config.seed } = options;
    const moves = assignSplits(cases, { ...config, seed }, { dev, held_out, challenge });
    return move(workspace, set, moves, by, options.reason?.trim() || `Splits assigned with seed ${seed}.`);
  });
}

export interface RotateOptions extends MoveOptions {
  /** Held-out cases that were seen in some way that left no record. */
  ids?: string[];
}

/** Moves the held-out cases that someone has seen to `dev`, and holds out as many fresh ones. */
export function rotateCases(workspace: Workspace, suite: string | undefined, options: RotateOptions): Promise<Moved> {
  return changeCaseSet(workspace, suite, async (set) => {
    const { config, cases } = set.suite;
    const { seed = config.seed, ids = [], by } = options;
    const heldOut = new Set(cases.filter((one) => isHeldOut(one.case)).map((one) => one.case.id));
    const wrong = ids.filter((id) => !heldOut.has(id));
    if (wrong.length > 0) throw new InputError(`These are no held-out cases: ${wrong.map(quoted).join(', ')}.`);
    const store = await workspace.existingStore();
    const looks = store && (await readLooks(store.db, config.name, new Set(cases.map((one) => one.case.id))));
    const moves = rotateSplits(cases, { ...config, seed }, new Set([...ids, ...(looks ? seenIn(looks) : [])]));
    return move(
      workspace,
      set,
      moves,
      by,
      options.reason?.trim() || 'Held-out cases that had been seen were rotated out.',
    );
  });
}
