import { type ReactNode, useRef, useState } from 'react'
import { flushSync } from 'react-dom'

interface InlineTitleProps {
  value: string
  /** The name of the field that it turns into. */
  label: string
  maxLength: number
  readOnly: boolean
  onChange: (value: string) => void
}

/** A title that is renamed in place. Enter or leaving it saves, Escape does not. */
export function InlineTitle({ value, label, maxLength, readOnly, onChange }: InlineTitleProps): ReactNode {
  const [editing, setEditing] = useState(false)
  const button = useRef<HTMLButtonElement>(null)
  const field = useRef<HTMLInputElement>(null)
  const look = 'h-7 min-w-0 truncate rounded-md px-1.5 text-left leading-7 font-semibold'

  if (readOnly) return <span className={look}>{value}</span>
  if (!editing) {
    const begin = (): void => {
      flushSync(() => setEditing(true))
      field.current?.focus()
      field.current?.select()
    }
    return (
      <button
        ref={button}
        type="button"
        title={`${value} (click to rename)`}
        onClick={begin}
        className={`${look} hover:bg-hover`}
      >
        {value}
      </button>
    )
  }
  return (
    <input
      ref={field}
      aria-label={label}
      defaultValue={value}
      maxLength={maxLength}
      className={`${look} w-96 -outline-offset-1`}
      onBlur={({ target }) => {
        const next = target.value.trim()
        setEditing(false)
        if (next && next !== value) onChange(next)
      }}
      onKeyDown={(event) => {
        if ((event.key !== 'Enter' && event.key !== 'Escape') || event.nativeEvent.isComposing) return
        event.preventDefault()
        const input = event.currentTarget
        if (event.key === 'Escape') input.value = value
        flushSync(() => input.blur())
        button.current?.focus()
      }}
    />
  )
}
