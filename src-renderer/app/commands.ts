import { type KeyboardEvent, useEffect, useEffectEvent } from 'react'
import { tinykeys } from 'tinykeys'
import { create } from 'zustand'
import { COMMANDS } from '../../src-main/contract/commands.ts'
import { call, isDesktop } from './client.ts'
import { attempt } from './toast.ts'

export interface ActiveCommand {
  /** With a dot, such as `task.add`, if it acts on the open view. */
  id: string
  label: string
  /** Such as `Mod+Shift+P`. */
  keys?: string
  run: () => unknown
}

export const useCommands = create<{ active: ActiveCommand[] }>(() => ({ active: [] }))

let offering: ReturnType<typeof setTimeout> | undefined

// The native menu follows, once for each burst of changes.
useCommands.subscribe(({ active }) => {
  if (!isDesktop) return
  clearTimeout(offering)
  const commands = active.map(({ id, label, keys }) => ({ id, label, keys }))
  offering = setTimeout(() => attempt(() => call('host.offer', { commands })))
})

/** Whether it comes from the command table, and not from a view. */
export function isGeneral({ id }: ActiveCommand): boolean {
  return COMMANDS.some((command) => command.id === id)
}

/** Offers a command in the palette and binds its keys, until the returned function is called. */
export function addCommand(command: ActiveCommand): () => void {
  useCommands.setState(({ active }) => ({ active: [...active, command] }))
  const press = (event: Event): void => {
    event.preventDefault()
    attempt(command.run)
  }
  const unbind = command.keys
    ? tinykeys(window, { [command.keys.replace('Mod', '$mod')]: press }, { ignore: (event) => event.repeat })
    : undefined
  return () => {
    unbind?.()
    useCommands.setState(({ active }) => ({ active: active.filter((other) => other !== command) }))
  }
}

/** `addCommand` for as long as the component is mounted and `enabled`. */
export function useCommand({ id, label, keys, run }: ActiveCommand, enabled = true): void {
  const latest = useEffectEvent(run)
  useEffect(
    () => (enabled ? addCommand({ id, label, keys, run: () => latest() }) : undefined),
    [id, label, keys, enabled],
  )
}

const layers: (() => void)[] = []

// Dialogs, menus and popovers take their own Escape before it gets here.
addEventListener('keydown', (event) => {
  if (event.key === 'Escape' && !event.defaultPrevented && !event.isComposing) layers.at(-1)?.()
})

/** Makes something a layer while it is `open`. Escape closes the one that opened last. */
export function useEscape(close: () => void, open = true): void {
  const latest = useEffectEvent(close)
  useEffect(() => {
    if (!open) return
    const layer = (): void => latest()
    layers.push(layer)
    return () => void layers.splice(layers.indexOf(layer), 1)
  }, [open])
}

/** An `onKeyDown` handler for Mod+Enter. */
export function onSubmitKey(submit: () => void): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.key !== 'Enter' || !(event.metaKey || event.ctrlKey)) return
    event.preventDefault()
    event.stopPropagation()
    submit()
  }
}
