import { Webhook } from 'standardwebhooks';
import { scrubbedJson } from '../../common/secrets';
import type { WebhookNames } from '../../model/notice';
import { basicAuthorization, requireSecret, requireUrl } from '../../systems/keys';
import { DeliveryError, send, succeeded } from './http';
import type { Message } from './message';

function signerFor(name: string): Webhook {
  const secret = requireSecret(name);
  try {
    return new Webhook(secret);
  } catch {
    throw new DeliveryError(`${name} is not a signing secret. Make one with: echo whsec_$(openssl rand -base64 32)`);
  }
}

/** Posts a message as Standard Webhooks has it: the id stays the same over retries, and the time is the attempt's. */
export async function postWebhook({ url_env, secret_env }: WebhookNames, { id, body }: Message): Promise<void> {
  const url = requireUrl(requireSecret(url_env), url_env);
  const [text, now] = [scrubbedJson(body), new Date()];
  const headers = {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    ...(secret_env && { 'webhook-signature': signerFor(secret_env).sign(id, now, text) }),
    ...basicAuthorization(url),
  };
  const who = `The receiver at ${url_env}`;
  const reply = await send(who, 'POST', url.href, headers, text);
  if (!succeeded(reply)) throw new DeliveryError(`${who} answered ${reply.status}.`, reply);
}
