import type { ReactNode } from 'react'

const IS_MAC = navigator.userAgent.includes('Mac')
const SIGNS: Record<string, string> = IS_MAC ? { Mod: '⌘', Shift: '⇧', Alt: '⌥', Enter: '↵' } : { Mod: 'Ctrl' }

/** Draws `Mod+K` as this platform's keys. */
export function Keys({ keys }: { keys: string }): ReactNode {
  return (
    <span className="inline-flex shrink-0 gap-0.5">
      {keys.split('+').map((key) => (
        <kbd key={key} className="min-w-4.5 rounded-sm border px-1 text-center font-sans text-xs text-muted">
          {SIGNS[key] ?? key}
        </kbd>
      ))}
    </span>
  )
}
