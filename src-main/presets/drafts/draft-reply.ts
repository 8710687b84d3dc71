import type { JSONSchema7 } from '@ai-sdk/provider'
import { z } from 'zod'
import { describeIssues, MusterError } from '../../contract/errors.ts'
import { colorAt, PRESET_LIMITS, type Preset, preset } from '../../contract/presets.ts'
import type { Skill } from '../../contract/tools.ts'
import { readJson } from '../../jobs/loop/json-reply.ts'

/** Strict structured output wants every field present, so what is optional is nullable. */
const reply = z.strictObject({
  name: z.string(),
  description: z.string().nullable().default(null),
  agents: z.array(
    z.strictObject({
      key: z.string(),
      name: z.string(),
      role: z.string(),
      systemPrompt: z.string().trim().min(1),
      supervisorKey: z.string().nullable().default(null),
      skills: z.array(z.string()).default([]),
      // Not asked for, but a model that knows the preset format may add it.
      color: z.string().optional(),
    }),
  ),
})

export function draftSchema(): JSONSchema7 {
  const asked = reply.extend({ agents: z.array(reply.shape.agents.element.omit({ color: true })).min(1) })
  return z.toJSONSchema(asked, {
    target: 'draft-7',
    override: ({ jsonSchema }) => delete jsonSchema.default,
  }) as JSONSchema7
}

export function draftPrompt(skills: Skill[]): string {
  const extra = skills.filter(({ isDefault }) => !isDefault).map(({ name, description }) => `- ${name}: ${description}`)
  return `You design teams of AI agents. The user describes a team, and you reply with one JSON object and nothing else:

{"name": "...", "description": "...", "agents": [{"key": "...", "name": "...", "role": "...", "systemPrompt": "...", "supervisorKey": null, "skills": []}]}

- Make the smallest team that covers the work: usually 3 to 6 agents, and never more than ${PRESET_LIMITS.agents}. Keep any names, roles and numbers that the user gives, and write in the user's language.
- "name" is a few words, and "description" one sentence on what the team is for.
- Each agent has its own short "key" and its own "role", which is a job title.
- "systemPrompt" speaks to the agent as "you", in 60 to 150 words: what it is responsible for, how an expert does that work, what it hands back, and the mistakes to avoid. Be specific to this team, and leave out praise.
- "supervisorKey" is the key of the agent that it reports to, or null. Reporting lines form no cycle.
- Every agent can read and write files and calculate. ${extra.length > 0 ? `"skills" names only those of these that it needs as well:\n${extra.join('\n')}` : '"skills" stays empty.'}`
}

/** The reply as a preset. It throws with a reason that the model can act on. */
export function readDraft(text: string, skills: Skill[]): Preset {
  const { name, description, agents } = orRefuse(reply.safeParse(readJson(text)))
  const unknown = agents.flatMap((agent) => agent.skills).find((skill) => !skills.some((known) => known.name === skill))
  if (unknown !== undefined) throw new MusterError('invalid', `There is no skill "${unknown}".`)
  return orRefuse(
    preset.safeParse({
      name,
      description: description || undefined,
      agents: agents.map((agent, index) => ({
        ...agent,
        color: agent.color ?? colorAt(index),
        supervisorKey: agent.supervisorKey || undefined,
        skills: agent.skills.length > 0 ? agent.skills : undefined,
      })),
    }),
  )
}

function orRefuse<Value>(parsed: z.ZodSafeParseResult<Value>): Value {
  if (!parsed.success) throw new MusterError('invalid', `The team is not valid: ${describeIssues(parsed.error)}.`)
  return parsed.data
}
