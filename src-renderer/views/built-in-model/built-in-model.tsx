import type { ReactNode } from 'react'
import type { ModelChoice } from '../../../src-main/contract/models.ts'

export function BuiltInModel(_props: { onReady: (model: ModelChoice) => void }): ReactNode {
  return null
}
