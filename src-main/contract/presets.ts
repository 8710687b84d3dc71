import { z } from 'zod'
import { plan } from './plan-file.ts'

export const preset = z.strictObject({
  name: z.string().trim().min(1).max(120),
  description: z.string().max(1000).optional(),
  agents: z
    .array(
      z.strictObject({
        key: z.string().min(1).max(120),
        name: z.string().trim().min(1).max(120),
        role: z.string().trim().min(1).max(120),
        systemPrompt: z.string().max(20_000),
        color: z.string().regex(/^#[0-9a-f]{6}$/i),
        supervisorKey: z.string().optional(),
        skills: z.array(z.string()).optional(),
      }),
    )
    .min(1)
    .max(32),
  plan: plan.optional(),
})
export type Preset = z.infer<typeof preset>

export const presetMethods = {}
