import type { Handlers } from '../contract/method.ts'
import type { toolMethods } from '../contract/tools.ts'
import type { Feature } from '../store/core.ts'
import type { Toolbox } from './tool.ts'
import type { ToolServices } from './toolbox.ts'

export function toolsFeature({ toolbox }: ToolServices & { toolbox: Toolbox }): Feature<Handlers<typeof toolMethods>> {
  return { handlers: { 'skills.list': toolbox.allSkills }, close: toolbox.close }
}
