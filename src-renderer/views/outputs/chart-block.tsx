import type { ReactNode } from 'react'

export function ChartBlock(_props: { source: string }): ReactNode {
  return null
}
