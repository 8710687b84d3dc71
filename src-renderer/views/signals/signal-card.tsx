import type { ReactNode } from 'react'
import type { Signal } from '../../../src-main/contract/signals.ts'

export function SignalCard(_props: { signal: Signal; showProject?: boolean }): ReactNode {
  return null
}
