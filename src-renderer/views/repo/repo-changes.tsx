import type { ReactNode } from 'react'

export function RepoChanges(_props: { projectId: string }): ReactNode {
  return null
}
