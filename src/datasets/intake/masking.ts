import { scrub } from '../../common/secrets';
import { createMask } from '../../privacy/mask';
import { maskJson } from '../../privacy/mask-json';
import { namedPatterns } from '../../privacy/patterns';
import type { PrivacyFinding } from './queue';

/** Gives a function that masks a value, and counts what each pattern found in it. */
export function countingMask(suitePatterns: Record<string, string>) {
  const mask = createMask(suitePatterns);
  const names = namedPatterns(suitePatterns).map(({ name }) => name);
  const placeholdersIn = (text: string, name: string) => text.split(`[${name}]`).length;
  return <T>(value: T): { masked: T; findings: PrivacyFinding[] } => {
    const counts = new Map<string, number>();
    const masked = maskJson(value, (text) => {
      const after = mask(scrub(text));
      for (const name of after === text ? [] : names) {
        counts.set(name, (counts.get(name) ?? 0) + placeholdersIn(after, name) - placeholdersIn(text, name));
      }
      return after;
    });
    return { masked, findings: [...counts].flatMap(([pattern, count]) => (count > 0 ? { pattern, count } : [])) };
  };
}
