import { createHash, createPublicKey, sign, verify, type KeyObject } from 'node:crypto';
import { invalid, type Refusal } from '../refusal.js';
import { clip, jsonIn } from '../text.js';

// DSSE, the envelope in which in-toto statements are signed.

const PAYLOAD_TYPE = 'application/vnd.in-toto+json';

/** What is signed: DSSE's pre-authentication encoding, which binds the payload to its type. */
const signedBytes = (type: string, payload: Buffer) =>
  Buffer.concat([Buffer.from(`DSSEv1 ${Buffer.byteLength(type)} ${type} ${payload.length} `), payload]);

export const keyIdOf = (publicKey: KeyObject) =>
  createHash('sha256')
    .update(publicKey.export({ type: 'spki', format: 'der' }))
    .digest('hex');

/** With no white space, so that every byte of it counts. */
export function signEnvelope(statement: object, privateKey: KeyObject): string {
  const payload = Buffer.from(JSON.stringify(statement));
  const sig = sign(null, signedBytes(PAYLOAD_TYPE, payload), privateKey).toString('base64');
  const signatures = [{ keyid: keyIdOf(createPublicKey(privateKey)), sig }];
  return JSON.stringify({ payloadType: PAYLOAD_TYPE, payload: payload.toString('base64'), signatures });
}

/** The payload, if this key signed it. */
export function openEnvelope(text: string, publicKey: KeyObject): Buffer | Refusal {
  const { payloadType, payload, signatures } = fieldsOf(jsonIn(text));
  if (typeof payloadType !== 'string' || typeof payload !== 'string' || !Array.isArray(signatures)) {
    return invalid('It is not a DSSE envelope: one JSON object with payloadType, payload and signatures.');
  }
  // JSON allows other white space at the end, and then the last byte could be changed unnoticed.
  if (!/\}(\r?\n)*$/.test(text))
    return invalid('Only line ends may follow its last "}". Take out the white space there.');
  if (payloadType !== PAYLOAD_TYPE)
    return invalid(`Its payload type is "${clip(payloadType, 80)}", not ${PAYLOAD_TYPE}.`);

  const keyId = keyIdOf(publicKey);
  const { sig } = signatures.map(fieldsOf).find(({ keyid }) => keyid === keyId) ?? {};
  if (typeof sig !== 'string') return invalid(`It has no signature by this key, whose id is ${keyId}.`);

  const [body, signature] = decodeAll([payload, sig], 'base64') ?? decodeAll([payload, sig], 'base64url') ?? [];
  if (!body || !signature) return invalid('Its payload or its signature is not canonical base64.');
  if (verify(null, signedBytes(payloadType, body), publicKey, signature)) return body;
  return invalid('Its signature does not match. It was changed after it was signed.');
}

/** Node skips stray characters and spare bits, so only a text that comes out the same again is taken. */
function decodeAll(texts: string[], encoding: BufferEncoding): Buffer[] | undefined {
  const decoded = texts.map((text) => Buffer.from(text, encoding));
  return decoded.every((bytes, index) => bytes.toString(encoding) === texts[index]) ? decoded : undefined;
}

export const fieldsOf = (value: unknown) => Object(value) as Record<string, unknown>;
