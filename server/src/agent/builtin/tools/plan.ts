import type { PlanEntry } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { defineTool } from './tool.js';

const STEP = z.object({
  content: z.string().min(1),
  status: z.enum(['pending', 'in_progress', 'completed']).nullish(),
});

export const planTool = (report: (entries: PlanEntry[]) => Promise<void>) =>
  defineTool({
    name: 'plan',
    description: 'Shows the user your whole plan, in place of the last one.',
    kind: 'think',
    readsOnly: true,
    input: z.object({ steps: z.array(STEP).min(1).max(100) }),
    prepare: ({ steps }) => ({
      title: 'Plan',
      asks: false,
      async run() {
        await report(
          steps.map(({ content, status }) => ({ content, status: status ?? 'pending', priority: 'medium' })),
        );
        return {
          text: steps.map(({ content, status }) => `[${status === 'completed' ? 'x' : ' '}] ${content}`).join('\n'),
        };
      },
    }),
  });
