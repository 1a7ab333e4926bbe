import { createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import { sha256 } from '../common/hash';
import { canonicalJson } from '../common/json';
import { MANIFEST_FILE, type Manifest, manifestText } from './export/format';

const PAYLOAD_TYPE = 'application/vnd.in-toto+json';

const derOf = (publicKey: KeyObject) => publicKey.export({ type: 'spki', format: 'der' });

/** A public key as the manifest holds it. */
export const signerOf = (publicKey: KeyObject) => derOf(publicKey).toString('base64');

export const keyIdOf = (signer: string) => sha256(Buffer.from(signer, 'base64'));

function statementOf(manifest: Manifest): Buffer {
  const { format, run, decision, seal, stale, files } = manifest;
  const hashes = Object.entries({ ...files, [MANIFEST_FILE]: sha256(manifestText(manifest)) });
  const statement = {
    _type: 'https://in-toto.io/Statement/v1',
    subject: hashes.sort(([a], [b]) => (a < b ? -1 : 1)).map(([name, hash]) => ({ name, digest: { sha256: hash } })),
    predicateType: 'urn:docket-evals:audit-export:v1',
    predicate: { format, run, decision, seal, stale },
  };
  return Buffer.from(canonicalJson(statement));
}

/** DSSE's pre-authentication encoding: the bytes that are signed. */
function signedBytes(payload: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `), payload]);
}

function envelopeText(payload: Buffer, signer: string, signature: Buffer): string {
  const signatures = [{ keyid: keyIdOf(signer), sig: signature.toString('base64') }];
  return `${canonicalJson({ payload: payload.toString('base64'), payloadType: PAYLOAD_TYPE, signatures })}\n`;
}

/** The text of a DSSE envelope that holds an in-toto statement about every file of the export. */
export function signManifest(manifest: Manifest, privateKey: KeyObject): string {
  const payload = statementOf(manifest);
  return envelopeText(payload, signerOf(createPublicKey(privateKey)), sign(null, signedBytes(payload), privateKey));
}

/** Whether these are, byte for byte, the envelope that the holder of `signer`'s key made for this manifest. */
export function isSignedBy(manifest: Manifest, signer: string, envelope: Buffer): boolean {
  try {
    const key = createPublicKey({ key: Buffer.from(signer, 'base64'), type: 'spki', format: 'der' });
    const signature = Buffer.from(JSON.parse(envelope.toString()).signatures[0].sig, 'base64');
    const payload = statementOf(manifest);
    return (
      key.asymmetricKeyType === 'ed25519' &&
      envelope.equals(Buffer.from(envelopeText(payload, signer, signature))) &&
      verify(null, signedBytes(payload), key, signature)
    );
  } catch {
    return false;
  }
}
