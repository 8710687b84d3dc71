import type { ReactNode } from 'react'

export function PresetsView(): ReactNode {
  return null
}
