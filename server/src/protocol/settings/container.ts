import type { FromSchema } from 'json-schema-to-ts';
import type { Problem } from '../documents/problem.js';

export const CONTAINER = {
  type: 'object',
  additionalProperties: false,
  properties: {
    image: { type: 'string', maxLength: 400 },
    cpus: { type: 'number', minimum: 0.1, maximum: 1024 },
    memory_mb: { type: 'integer', minimum: 64, maximum: 4_194_304 },
    processes: { type: 'integer', minimum: 32, maximum: 1_000_000 },
  },
} as const;

/** The image that a board's commands run in, and what each of them may use. */
export type ContainerSettings = FromSchema<typeof CONTAINER>;

export const CONTAINER_LIMITS = { cpus: 2, memory_mb: 4096, processes: 1024 };

const IMAGE = /^([\w][\w.-]*(:\d+)?\/)?[a-z\d][a-z\d._/-]*(:\w[\w.-]*)?(@sha256:[a-f\d]{64})?$/;

/** Podman takes these for a file or a daemon to load an image from. */
const TRANSPORT = /^(containers-storage|dir|docker-(archive|daemon)|oci(-archive)?|ostree|sif|tarball):/;

export function flawedImage({ container: { image } = {} }: { container?: ContainerSettings }): Problem[] {
  if (image === undefined || (IMAGE.test(image) && !TRANSPORT.test(image))) return [];
  return [{ path: ['container', 'image'], message: 'must name an image, as docker.io/library/node:24 does' }];
}
