import type { ReactNode } from 'react'

export function TrashView(): ReactNode {
  return null
}
