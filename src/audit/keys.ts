import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { codeOf, InputError, messageOf } from '../common/errors';
import { exactly, ignoreInGit } from '../common/git-ignore';
import { keyIdOf, signerOf } from './signature';

function readKey(file: string, part: 'private' | 'public', create: (pem: string) => KeyObject): KeyObject {
  const refusal = (message: string) => new InputError({ file, message });
  let pem: string;
  try {
    pem = new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    throw refusal(codeOf(error) === 'ENOENT' ? 'There is no such file.' : `It cannot be read: ${messageOf(error)}`);
  }
  // OpenSSL would stop and ask for it at the terminal.
  if (pem.includes('ENCRYPTED')) throw refusal('The key has a passphrase. Give it without one: openssl pkey -in FILE');
  try {
    const key = create(pem);
    if (key.asymmetricKeyType === 'ed25519') return key;
  } catch {}
  throw refusal(`It is not an Ed25519 ${part} key in PEM form. \`docket audit keygen\` makes a pair.`);
}

export const readPrivateKey = (file: string) => readKey(file, 'private', createPrivateKey);

export const readPublicKey = (file: string) => readKey(file, 'public', createPublicKey);

export interface KeyPair {
  private_key: string;
  public_key: string;
  key_id: string;
}

/** Writes a new private key to `file`, which git then ignores, and its public key beside it. It replaces no file. */
export function writeKeyPair(file: string): KeyPair {
  const paths = { private_key: file, public_key: `${file}.pub` };
  const taken = Object.values(paths).find((path) => existsSync(path));
  if (taken) throw new InputError({ file: taken, message: 'It exists already. Choose another name.' });
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  try {
    ignoreInGit(dirname(file), [exactly(basename(file))]);
    writeFileSync(paths.private_key, privateKey.export({ type: 'pkcs8', format: 'pem' }), { flag: 'wx', mode: 0o600 });
    writeFileSync(paths.public_key, publicKey.export({ type: 'spki', format: 'pem' }), { flag: 'wx' });
  } catch (error) {
    throw new InputError({ file, message: `It cannot be written: ${messageOf(error)}` });
  }
  return { ...paths, key_id: keyIdOf(signerOf(publicKey)) };
}
