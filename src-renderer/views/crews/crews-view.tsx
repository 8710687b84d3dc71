import type { ReactNode } from 'react'

export function CrewsView(): ReactNode {
  return null
}
