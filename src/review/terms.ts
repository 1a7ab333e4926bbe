import type { Quarantine, Waiver } from '../model/records';

/** All that its owner said. Two records with the same terms are one exemption. */
export function termsOf(exemption: Waiver | Quarantine): string {
  const { kind, case_id, owner, expires } = exemption;
  const said =
    kind === 'waiver' ? [exemption.impact, exemption.controls, exemption.graders.toSorted()] : [exemption.reason];
  return JSON.stringify([kind, case_id, owner.name, owner.identity, expires, said]);
}
