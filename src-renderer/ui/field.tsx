import { Field as Base } from '@base-ui/react/field'
import { Search } from 'lucide-react'
import { type ComponentProps, type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { parseAmount } from '../../src-main/contract/amount.ts'
import { cx } from './cx.ts'

interface FieldProps {
  label: string
  hint?: ReactNode
  error?: string
  /** Puts the control to the right of its label, as in Settings. */
  inline?: boolean
  className?: string
  children: ReactNode
}

/** Names and describes the one control inside it. */
export function Field({ label, hint, error, inline, className, children }: FieldProps): ReactNode {
  const name = <Base.Label className={cx('font-medium', !inline && 'text-sm')}>{label}</Base.Label>
  const note = (error ?? hint) && (
    <Base.Description className={cx('text-sm', error ? 'text-fail' : 'text-muted')}>{error ?? hint}</Base.Description>
  )
  return (
    <Base.Root
      invalid={error !== undefined}
      className={cx('flex min-w-0', inline ? 'items-center justify-between gap-6' : 'flex-col gap-1.5', className)}
    >
      {inline ? (
        <div className="flex min-w-0 flex-col items-start gap-0.5">
          {name}
          {note}
        </div>
      ) : (
        name
      )}
      {children}
      {!inline && note}
    </Base.Root>
  )
}

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return <Base.Control className={cx('control h-7 min-w-0 px-2', className)} {...rest} />
}

export function SearchInput({ label, className, ...rest }: ComponentProps<'input'> & { label: string }): ReactNode {
  return (
    <div className={cx('relative', className)}>
      <Search className="pointer-events-none absolute top-1.75 left-2 size-3.5 text-faint" />
      <Input type="search" aria-label={label} placeholder={label} className="w-full pl-7" {...rest} />
    </div>
  )
}

interface TextareaProps extends ComponentProps<'textarea'> {
  /** No border or padding, for a box that draws its own. */
  bare?: boolean
}

/** Grows with its text from `rows` up to its `max-h-*` class. */
export function Textarea({ bare, rows = 3, className, ref: outer, ...rest }: TextareaProps): ReactNode {
  const ref = useRef<HTMLTextAreaElement>(null)
  useLayoutEffect(() => {
    const box = ref.current
    if (!box?.offsetParent) return
    box.style.height = 'auto'
    box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`
  }, [rest.value])
  const look = cx('block w-full resize-none', bare ? 'outline-none' : 'control px-2 py-1.5', className)
  return (
    <Base.Control
      ref={outer}
      value={rest.value}
      render={<textarea ref={ref} rows={rows} className={look} {...rest} />}
    />
  )
}

interface NumberInputProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange' | 'min' | 'max' | 'step'> {
  value: number | null
  min?: number
  max?: number
  /** Takes whole numbers only. */
  step?: 1
  /** Called on Enter, Escape or leaving the field, with a valid number or with null if it is empty. */
  onChange: (value: number | null) => void
  /** Shown in front, such as `$`. */
  unit?: string
}

/** A text field, because the browser's own number field drops a decimal comma and reads "0,50" as 50. */
export function NumberInput({
  value,
  onChange,
  unit,
  min,
  max,
  step,
  className,
  ...rest
}: NumberInputProps): ReactNode {
  const [typed, setTyped] = useState<string>()
  const read = (text: string): number | string | null =>
    text.trim() === '' ? null : parseAmount(text, { least: min, most: max, kind: step ? 'whole number' : 'number' })
  function type(input: HTMLInputElement): void {
    const amount = read(input.value)
    input.setCustomValidity(typeof amount === 'string' ? amount : '')
    setTyped(input.value)
  }
  function commit(input: HTMLInputElement): void {
    const amount = read(input.value)
    if (typed === undefined || !input.reportValidity() || typeof amount === 'string') return
    onChange(amount)
    setTyped(undefined)
  }
  return (
    <div className={cx('relative shrink-0', className ?? 'w-28')}>
      {unit && <span className="pointer-events-none absolute top-1 left-2 text-muted">{unit}</span>}
      <Input
        inputMode={step ? 'numeric' : 'decimal'}
        autoComplete="off"
        value={typed ?? value ?? ''}
        onChange={(event) => type(event.target)}
        onBlur={(event) => commit(event.target)}
        // At once, because the same key may go on to submit the form or close the popover around it.
        onKeyDown={({ key, currentTarget }) =>
          ['Enter', 'Escape'].includes(key) && flushSync(() => commit(currentTarget))
        }
        className={cx('w-full tabular-nums', unit && 'pl-5')}
        {...rest}
      />
    </div>
  )
}
