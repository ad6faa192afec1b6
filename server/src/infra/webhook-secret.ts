import { randomBytes } from 'node:crypto';

/** In the form of Standard Webhooks, which GitLab asks of a signing token. To other forges it is a secret like any other. */
export const newWebhookSecret = () => `whsec_${randomBytes(32).toString('base64')}`;
