import type { ReactNode } from 'react'

export function NewProjectView(): ReactNode {
  return null
}
