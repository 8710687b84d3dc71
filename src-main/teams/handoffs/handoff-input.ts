import { z } from 'zod'
import { profile } from '../../contract/crews.ts'
import { MusterError } from '../../contract/errors.ts'
import { HANDOFF_LIMITS } from '../../contract/teams.ts'

const { minutes, maxMinutes } = HANDOFF_LIMITS

/** Models often send null or "" for the fields that an action does not use. */
const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> =>
  z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional())

const agentFields = z.object({
  name: optional(profile.shape.name),
  role: optional(profile.shape.role),
  // Piped, because a long `maxLength` in the schema swells a local server's grammar.
  systemPrompt: optional(z.string().pipe(profile.shape.systemPrompt)),
  color: optional(profile.shape.color),
  supervisorId: z.string().nullish().describe('Null for nobody'),
})

/** One flat object, because providers refuse a union at the top of a tool's schema. */
export const handoffInput = z.object({
  action: z.enum(['delegate', 'list', 'status', 'cancel', 'retry', 'create_agent', 'update_agent', 'archive_agent']),
  to: optional(z.string().describe("The colleague's name, role or id")),
  task: optional(z.string().trim().min(1)),
  context: optional(z.string().describe('What they need to know. They cannot see your chat')),
  wait: optional(z.boolean()),
  minutes: optional(
    z.number().positive().max(maxMinutes, `the limit is ${maxMinutes}`).describe(`Time allowed, ${minutes} by default`),
  ),
  handoffId: optional(z.string()),
  offset: optional(z.int().min(0).describe('For status: where to go on reading a long result')),
  agentId: optional(z.string()),
  agent: optional(agentFields),
})
export type HandoffInput = z.infer<typeof handoffInput>

export function required<Field extends keyof HandoffInput>(
  input: HandoffInput,
  field: Field,
): NonNullable<HandoffInput[Field]> {
  const value = input[field]
  if (value === undefined) throw new MusterError('invalid', `The action ${input.action} needs "${field}".`)
  return value as NonNullable<HandoffInput[Field]>
}
