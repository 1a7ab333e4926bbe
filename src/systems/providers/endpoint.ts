import { readSecret } from '../../common/secrets';
import { requireSecret, requireUrl } from '../keys';
import { type ModelConfig, modelDefinition } from '../schema';

/** The suite's address, else the environment's, else the provider's own. */
export function baseUrlOf(config: ModelConfig): URL {
  const { url, urlVariable } = modelDefinition(config);
  if (config.base_url !== undefined) return requireUrl(config.base_url, '`base_url`');
  return requireUrl(process.env[urlVariable]?.trim() || url, urlVariable);
}

/** With the path, since a gateway keeps its tenants apart by that. People write it with and without the version. */
const addressOf = (url: URL) => url.origin + url.pathname.replace(/(\/v1)?\/*$/, '');

/** Whether the address is the provider's own or the environment's: the only ones that the environment's account is for. */
export function isAccountAddress(config: ModelConfig): boolean {
  const { url, urlVariable } = modelDefinition(config);
  const base = baseUrlOf(config);
  const named = URL.parse(process.env[urlVariable]?.trim() ?? '');
  return base.origin === new URL(url).origin || (named !== null && addressOf(named) === addressOf(base));
}

/** The key and where it came from. A server of the suite's own choosing gets only a key that the suite names. */
export function keyOf(config: ModelConfig): { variable: string; value: string } | undefined {
  const { type, base_url, api_key_env } = config;
  const variable = api_key_env ?? modelDefinition(config).keyVariable;
  const mayGoWithout = base_url !== undefined && api_key_env === undefined;
  if (mayGoWithout && (readSecret(variable) === undefined || !isAccountAddress(config))) return undefined;
  const advice = ` Set it to the ${type} key${api_key_env ? '' : ', or name another variable in `api_key_env`'}.`;
  return { variable, value: requireSecret(variable, advice) };
}
