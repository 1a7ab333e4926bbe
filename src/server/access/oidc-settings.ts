import { ACCESS_ROLES, type AccessRole, checkName } from '../../app/setup/tokens';
import { InputError } from '../../common/errors';
import { fingerprint } from '../../common/hash';
import { readSecret } from '../../common/secrets';
import type { Me } from '../api-types';
import { Refusal } from '../errors';
import { isLoopback } from './site';

interface Grant {
  role: AccessRole;
  claim: string;
  value: string;
}

export interface OidcSettings {
  issuer: URL;
  clientId: string;
  clientSecret: string | undefined;
  scope: string;
  nameClaim: string;
  grants: Grant[];
  /** Sessions end when it changes. */
  hash: string;
}

const variableOf = (role: AccessRole) => `DOCKET_OIDC_${role.toUpperCase()}S`;

function grantsOf(role: AccessRole): Grant[] {
  const entries = (process.env[variableOf(role)] ?? '').split(',').map((entry) => entry.trim());
  return entries.filter(Boolean).map((entry) => {
    const [, claim, value] = /^([^=]+?)\s*=\s*(.+)$/.exec(entry) ?? [];
    if (claim && value) return { role, claim, value };
    if (/^[^\s@*]+@[^\s@*]+$/.test(entry)) return { role, claim: 'email', value: entry };
    throw new InputError(`${variableOf(role)}: ${JSON.stringify(entry)} is neither an email address nor CLAIM=VALUE.`);
  });
}

/** `undefined` when no provider is set. */
export function readOidcSettings(): OidcSettings | undefined {
  const { DOCKET_OIDC_ISSUER: address, DOCKET_OIDC_CLIENT_ID: clientId, ...env } = process.env;
  if (!address && !clientId) return undefined;
  if (!address || !clientId) throw new InputError('Set both DOCKET_OIDC_ISSUER and DOCKET_OIDC_CLIENT_ID, or neither.');
  const issuer = URL.parse(address);
  if (!issuer || !(issuer.protocol === 'https:' || (issuer.protocol === 'http:' && isLoopback(issuer.hostname)))) {
    throw new InputError('DOCKET_OIDC_ISSUER must be an https address.');
  }
  const grants = ACCESS_ROLES.flatMap(grantsOf);
  if (grants.length === 0) {
    throw new InputError(`Nobody could sign in. Name people in ${ACCESS_ROLES.map(variableOf).join(' or ')}.`);
  }
  const nameClaim = env.DOCKET_OIDC_NAME_CLAIM || 'email';
  return {
    issuer,
    clientId,
    clientSecret: readSecret('DOCKET_OIDC_CLIENT_SECRET'),
    scope: env.DOCKET_OIDC_SCOPE || 'openid email profile',
    nameClaim,
    grants,
    hash: fingerprint([address, clientId, nameClaim, grants]),
  };
}

/** The person that a provider's claims stand for, with the highest role that they are given. */
export function personOf({ grants, nameClaim }: OidcSettings, claims: Record<string, unknown>): Me {
  // At many providers anyone can type in an address.
  const trusted = (claim: string) =>
    Object.hasOwn(claims, claim) && (claim !== 'email' || claims.email_verified === true) ? claims[claim] : undefined;
  const holds = ({ claim, value }: Grant) =>
    [trusted(claim) ?? []]
      .flat()
      .some((held) => (claim === 'email' ? String(held).toLowerCase() === value.toLowerCase() : `${held}` === value));

  const role = grants.findLast(holds)?.role;
  if (!role) throw new Refusal(403, 'You are signed in at your provider, but have been given no role in Docket.');
  const name = trusted(nameClaim);
  if (typeof name === 'string') return { name: checkName(name), identity: 'oidc', role };
  throw new Refusal(
    403,
    `Your provider gave no ${nameClaim === 'email' ? 'verified email' : nameClaim} to name you by.`,
  );
}
