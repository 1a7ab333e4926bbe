import { InputError } from '../../common/errors';
import { SHORT_SEAL_LENGTH, shortSeal } from '../../gate/seal/short-seal';
import { fileOf } from '../export/format';
import type { Problems } from './problems';
import { ExportReader } from './reader';
import type { Unproven, Verification } from './types';

export function readSeal(typed: string): string {
  const seal = typed.trim().toLowerCase();
  if (/^[0-9a-f]{1,64}$/.test(seal) && seal.length >= SHORT_SEAL_LENGTH) return seal;
  throw new InputError(
    `A seal is ${SHORT_SEAL_LENGTH} to 64 hexadecimal characters, as printed with the decision. A shorter one could be forged.`,
  );
}

/** Says how the export's last decision differs from the one that was expected. */
export async function reportOtherSeal(dir: string, expected: string, problems: Problems): Promise<void> {
  const reader = new ExportReader(dir);
  const hashes: string[] = [];
  try {
    for await (const { hash } of reader.all('decisions')) hashes.push(hash);
  } finally {
    await reader.close();
  }
  const number = hashes.findIndex((hash) => hash.startsWith(expected)) + 1;
  const message =
    number > 0
      ? `The seal given is that of decision ${number}. It no longer stands: the run went on to decision ${hashes.length}.`
      : `No decision here has the seal ${shortSeal(expected)}. The export was cut back or rewritten, is older than that decision, or is of another run.`;
  problems.add('seal', { file: fileOf('decisions') }, message);
}

/** What an export that agrees with itself still leaves open. A seal that matches settles both. */
export function unproven({ seal_matches, signature }: Pick<Verification, 'seal_matches' | 'signature'>): Unproven[] {
  if (seal_matches) return [];
  const origin: Unproven = {
    code: 'origin',
    message: "That this is the run's real evidence. Anyone could have written the folder.",
  };
  const last: Unproven = {
    code: 'last_decision',
    message: "That this is the run's last decision. A later one, such as a rejection, could have been left out.",
  };
  return signature.status === 'trusted' ? [last] : [last, origin];
}
