import { LoaderCircle, type LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { cx } from './cx.ts'
import { Tooltip } from './tooltip.tsx'

const BASE =
  'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap transition-colors select-none disabled:pointer-events-none disabled:opacity-50'
const OUTLINED = 'border border-line-strong bg-raised shadow-card'
const VARIANTS = {
  primary: 'bg-accent text-on-accent shadow-card hover:brightness-95',
  secondary: `${OUTLINED} hover:bg-hover data-popup-open:bg-hover`,
  ghost:
    'text-muted hover:bg-hover hover:text-ink aria-pressed:bg-selected aria-pressed:text-ink data-popup-open:bg-hover',
  danger: `${OUTLINED} text-fail hover:bg-fail-soft`,
}
const SIZES = { sm: 'h-6 px-2 text-sm', md: 'h-7 px-2.5', lg: 'h-8 px-3.5' }
const SQUARES = { sm: 'size-6', md: 'size-7', lg: 'size-8' }

interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS
  size?: keyof typeof SIZES
  icon?: LucideIcon
  /** Shows a spinner and ignores presses, but keeps the focus. */
  busy?: boolean
}

export function Button(props: ButtonProps): ReactNode {
  const { variant = 'secondary', size = 'md', icon, busy, className, children, onClick, ...rest } = props
  const Icon = busy ? LoaderCircle : icon
  return (
    <button
      type="button"
      aria-busy={busy}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      className={cx(BASE, VARIANTS[variant], (children === undefined ? SQUARES : SIZES)[size], className)}
      {...rest}
    >
      {Icon && <Icon className={cx((children !== undefined || size === 'sm') && 'size-3.5', busy && 'animate-spin')} />}
      {children}
    </button>
  )
}

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon
  /** Its name and its tooltip. */
  label: string
  keys?: string
}

export function IconButton({ label, keys, ...rest }: IconButtonProps): ReactNode {
  return (
    <Tooltip label={label} keys={keys}>
      <Button variant="ghost" aria-label={label} {...rest} />
    </Tooltip>
  )
}
