import { z } from 'zod'
import { id, method } from './method.ts'
import { preset } from './presets.ts'
import { type Project, projectOptions } from './projects.ts'

export const teamMethods = {
  /** A project without a brief: a team to talk to, or in `chat` mode plain conversations, of which it opens the first. */
  'teams.create': method({
    mode: z.enum(['agents', 'chat']).default('agents'),
    team: preset.optional(),
    crewId: id.optional(),
    ...projectOptions.shape,
  }).returns<Project>(),
}
