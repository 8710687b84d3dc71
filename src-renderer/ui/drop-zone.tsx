import { type ClipboardEvent, type ComponentProps, type DragEvent, type ReactNode, useState } from 'react'
import { droppedPaths } from '../app/files.ts'
import { attempt } from '../app/toast.ts'
import { cx } from './cx.ts'
import { ProgressBar } from './states.tsx'

interface DropZoneProps extends ComponentProps<'div'> {
  /** What a drop would do, such as "Attach to the brief". Without one the zone is only outlined. */
  label?: string
  /** Takes files and folders that are dropped or pasted. May be async: a failure becomes a toast. */
  onPaths?: (paths: string[]) => unknown
  /** Takes what is dragged within the window, by its data type. */
  onData?: Record<string, (data: string) => unknown>
}

export function DropZone({ label, onPaths, onData = {}, className, children, ...rest }: DropZoneProps): ReactNode {
  const [over, setOver] = useState(false)
  const [uploaded, setUploaded] = useState<number>()

  function takerOf(dataTransfer: DataTransfer): (() => unknown) | undefined {
    const type = dataTransfer.types.find((offered) => Object.hasOwn(onData, offered))
    if (type) return () => onData[type]?.(dataTransfer.getData(type))
    if (!onPaths || !dataTransfer.types.includes('Files')) return undefined
    return async () => {
      const paths = await droppedPaths(dataTransfer, setUploaded).finally(() => setUploaded(undefined))
      if (paths.length > 0) await onPaths(paths)
    }
  }

  /** The innermost zone that can take a drag claims it. */
  function claim(event: DragEvent): (() => unknown) | undefined {
    const take = event.isDefaultPrevented() ? undefined : takerOf(event.dataTransfer)
    if (take) event.preventDefault()
    return take
  }

  /** Word and Excel put a picture of the copied text beside it, and there the text is meant. */
  function onPaste(event: ClipboardEvent): void {
    const isText = ['text/plain', 'text/html'].every((type) => event.clipboardData.types.includes(type))
    const take = isText || event.isDefaultPrevented() ? undefined : takerOf(event.clipboardData)
    if (!take) return
    event.preventDefault()
    attempt(take)
  }

  return (
    <div
      onPaste={onPaste}
      className={cx('relative', className)}
      onDragOver={(event) => setOver(claim(event) !== undefined)}
      onDragLeave={(event) => event.currentTarget.contains(event.relatedTarget as Node | null) || setOver(false)}
      onDrop={(event) => {
        setOver(false)
        const take = claim(event)
        if (take) attempt(take)
      }}
      {...rest}
    >
      {children}
      {(over || uploaded !== undefined) && (
        <div
          className={cx(
            'pointer-events-none absolute inset-0 z-10 flex flex-col items-center justify-center gap-2 rounded-[inherit] border-2 border-dashed border-accent font-medium text-accent-ink',
            label && 'bg-accent-soft/90',
          )}
        >
          {label}
          {uploaded !== undefined && <ProgressBar share={uploaded} label="Copying files" className="w-40" />}
        </div>
      )}
    </div>
  )
}
