import type { ReactNode } from 'react'

export function ProjectView(_props: { projectId: string }): ReactNode {
  return null
}
