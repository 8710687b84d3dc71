import { MusterError } from '../contract/errors.ts'
import { clip, slug } from '../contract/format.ts'
import { PRESET_LIMITS, type Preset } from '../contract/presets.ts'
import { listAgents } from '../crews/agents.ts'
import { projectRow } from '../projects/projects.ts'
import type { Store } from '../store/store.ts'
import { uniqueNames } from './names.ts'

/** Picks its fields one by one, so that nothing an agent gains later can end up in a shared file. */
export function currentTeam(store: Store, projectId: string): Preset {
  const { title } = projectRow(store, projectId)
  const agents = listAgents(store, projectId).filter(({ archived }) => !archived)
  if (agents.length === 0) throw new MusterError('invalid', `"${title}" has no agents to save.`, 'Add one first.')
  const unique = uniqueNames([], '-')
  const keys = new Map(agents.map(({ id, name }) => [id, unique(slug(name) || 'agent')]))
  return {
    name: clip(title, PRESET_LIMITS.name),
    agents: agents.map(({ id, name, role, systemPrompt, color, supervisorId, skills }) => ({
      key: keys.get(id) ?? '',
      name,
      role,
      systemPrompt,
      color,
      supervisorKey: keys.get(supervisorId ?? ''),
      skills: skills.length > 0 ? skills : undefined,
    })),
  }
}
