import { User } from 'lucide-react'
import type { ReactNode } from 'react'
import { cx } from './cx.ts'

const SIZES = { sm: 'size-5 text-[9px]', md: 'size-6 text-[10px]', lg: 'size-8 text-sm' }

interface AvatarProps {
  name: string
  /** An agent's `#rrggbb`. A person has none. */
  color?: string
  size?: keyof typeof SIZES
  className?: string
}

/** Decoration: put the name in text or in a label beside it. Agents are rounded squares, people are circles. */
export function Avatar({ name, color, size = 'md', className }: AvatarProps): ReactNode {
  const isUser = !color && name === 'You'
  const words = name.match(/[\p{L}\p{N}]+/gu) ?? []
  const initials = words.slice(0, 2).map((word) => /^./u.exec(word)?.[0].toUpperCase())
  return (
    <span
      aria-hidden
      title={name}
      data-initials={isUser ? undefined : initials.join('')}
      // Mixed with the theme's own colours, so that any colour a preset brings stays readable.
      style={
        color
          ? {
              background: `color-mix(in srgb, ${color} 22%, var(--color-raised))`,
              color: `color-mix(in srgb, ${color} 50%, var(--color-ink))`,
            }
          : undefined
      }
      className={cx(
        'inline-grid shrink-0 place-items-center leading-none font-semibold select-none data-initials:before:content-[attr(data-initials)]',
        color ? 'rounded-[30%]' : 'rounded-full border border-line-strong bg-raised text-muted',
        SIZES[size],
        className,
      )}
    >
      {isUser && <User className="size-3/5" />}
    </span>
  )
}
