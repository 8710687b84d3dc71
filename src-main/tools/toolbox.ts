import { MusterError } from '../contract/errors.ts'
import type { Skill } from '../contract/tools.ts'
import type { Models } from '../models/types.ts'
import type { Core } from '../store/core.ts'
import { readSettings } from '../store/settings.ts'
import type { Workspace } from '../workspace/types.ts'
import { askUser } from './ask-user.ts'
import { fileTools } from './files.ts'
import type { Toolbox } from './tool.ts'

export interface ToolServices extends Core {
  workspace: Workspace
  models: Models
}

export function createToolbox({ store, workspace }: ToolServices): Toolbox {
  const files = fileTools(workspace)
  const ask = askUser(store)
  const allSkills = (): Skill[] => [
    { name: 'files', description: "Read, search and write the project's files and documents", isDefault: true },
  ]
  const skills = (): Skill[] => allSkills().filter(({ name }) => !readSettings(store).disabledSkills.includes(name))
  return {
    allSkills,
    skills,
    forJob: async () => (skills().length > 0 ? [ask, ...files] : [ask]),
    afterJob: async () => undefined,
    cloneRepo: () => Promise.reject(new MusterError('unavailable', 'Repositories are not supported yet.')),
    repo: () => undefined,
    close: async () => {},
  }
}
