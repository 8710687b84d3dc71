import { type ComponentType, lazy, type ReactNode, useState } from 'react'

export const AFTER_FIRST_PAINT_MS = 100

/**
 * Like `lazy`, but fetched soon after the start. React holds a fallback for 300 ms once it has shown one, which
 * would be most of the time that a view takes to open.
 */
export function preloaded<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let ready: ComponentType<Props> | undefined
  const fetchView = async (): Promise<{ default: ComponentType<Props> }> => ({ default: (ready = await load()) })
  const Lazy = lazy(fetchView) as ComponentType<Props>
  // A failure shows when the view is opened, which tries again.
  setTimeout(() => void fetchView().catch(() => {}), AFTER_FIRST_PAINT_MS)

  return function Preloaded(props: Props): ReactNode {
    const [View] = useState(() => ready ?? Lazy)
    return <View {...props} />
  }
}
