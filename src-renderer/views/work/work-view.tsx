import type { ReactNode } from 'react'

export function WorkView(): ReactNode {
  return null
}
