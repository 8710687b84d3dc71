import { z } from 'zod'
import { id, method } from './method.ts'

export const executionMode = z.enum(['ask', 'agent'])
export type ExecutionMode = z.infer<typeof executionMode>

/** Ask before every change, only before commands and outside actions, or never. */
export const approvalPolicy = z.enum(['changes', 'outside', 'never'])
export type ApprovalPolicy = z.infer<typeof approvalPolicy>

export interface Agent {
  id: string
  name: string
  role: string
  systemPrompt: string
  skills: string[]
  /** `#rrggbb` */
  color: string
  supervisorId: string | null
  /** Made by assembly for this project, and not saved for reuse. */
  ephemeral: boolean
  lead: boolean
  archived: boolean
}

export const crewMethods = {
  /** A project's agents, archived ones included. */
  'agents.list': method({ projectId: id }).returns<Agent[]>(),
}
