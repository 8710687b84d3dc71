import type { ReactNode } from 'react'
import type { MethodInput } from '../../../src-main/contract/methods.ts'

export function GeneratorCards(_props: { options: Partial<MethodInput<'projects.create'>> }): ReactNode {
  return null
}
