import type { ReactNode } from 'react'

export function TeamView(_props: { projectId: string }): ReactNode {
  return null
}
