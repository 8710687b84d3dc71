import type { ReactNode } from 'react'

export function OutputsView(_props: { projectId: string }): ReactNode {
  return null
}
