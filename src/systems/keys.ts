import querystring from 'node:querystring';
import { InputError } from '../common/errors';
import { keepSecret, readSecret } from '../common/secrets';

/** The value of a variable that a suite relies on. Throws `InputError`, which never quotes the value. */
export function requireSecret(name: string, advice = ''): string {
  const value = readSecret(name);
  if (value === undefined) throw new InputError(`The environment variable ${name} is not set.${advice}`);
  if (/[^ -~]/.test(value)) {
    throw new InputError(`The environment variable ${name} holds a line break or a character outside ASCII.`);
  }
  return value;
}

/** Throws `InputError` unless the text is an HTTP address. */
export function requireUrl(text: string, source: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new InputError(`${source} is not an address that starts with http:// or https://.`);
}

/** The header for an address that holds a name and a password. */
export function basicAuthorization({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  const login = Buffer.from(querystring.unescape(`${username}:${password}`)).toString('base64');
  keepSecret(login, 'login');
  return { authorization: `Basic ${login}` };
}
