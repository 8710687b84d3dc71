import type { ReactNode } from 'react'

export function ToolSettings(): ReactNode {
  return null
}
