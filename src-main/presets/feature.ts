import type { Handlers } from '../contract/method.ts'
import type { presetMethods } from '../contract/presets.ts'
import type { Core, Feature } from '../store/core.ts'

export function presetsFeature(_services: Core): Feature<Handlers<typeof presetMethods>> {
  return { handlers: {} }
}
