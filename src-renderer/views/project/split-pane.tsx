import { type ReactNode, useRef, useState, useSyncExternalStore } from 'react'
import { Group, type Layout, type LayoutChangedMeta, Panel, Separator } from 'react-resizable-panels'
import { useStored } from '../../app/stored.ts'

const NARROWEST = 300
const LOWEST = 160
const DIVIDER = 1

const narrowWindow = matchMedia('(width < 1200px)')

function onResize(listener: () => void): () => void {
  narrowWindow.addEventListener('change', listener)
  return () => narrowWindow.removeEventListener('change', listener)
}

interface SplitPaneProps {
  side: ReactNode
  /** The centre has columns of its own, so in a narrow window `side` goes below it. */
  needsWidth: boolean
  children: ReactNode
}

export function SplitPane({ side, needsWidth, children }: SplitPaneProps): ReactNode {
  const narrow = useSyncExternalStore(onResize, () => narrowWindow.matches)
  const below = narrow && needsWidth
  const usualWidth = narrow ? 320 : 400
  const [size, setSize] = useStored(below ? 'inspector-height' : 'inspector-width', below ? 240 : usualWidth)
  const frame = useRef<HTMLDivElement>(null)
  const id = below ? 'below' : 'side'

  // A size that only a small window forced on the pane is not the user's choice.
  function remember(layout: Layout, { isUserInteraction }: LayoutChangedMeta): void {
    const room = below ? frame.current?.offsetHeight : frame.current?.offsetWidth
    if (isUserInteraction && room && layout[id]) setSize(((room - DIVIDER) * layout[id]) / 100)
  }

  return (
    <Group
      elementRef={frame}
      orientation={below ? 'vertical' : 'horizontal'}
      onLayoutChanged={remember}
      className="min-h-0 grow"
    >
      <Panel id="centre" minSize={NARROWEST} className="flex flex-col">
        {children}
      </Panel>
      {side && (
        <Side key={id} id={id} size={size}>
          {side}
        </Side>
      )}
    </Group>
  )
}

function Side({ id, size, children }: { id: 'below' | 'side'; size: number; children: ReactNode }): ReactNode {
  // A default that changes would lay the panes out anew.
  const [openingSize] = useState(size)
  return (
    <>
      <Separator
        aria-label="Resize the inspector"
        style={{ flexBasis: DIVIDER }}
        className="bg-line outline-none focus-visible:bg-accent data-[separator=active]:bg-accent data-[separator=hover]:bg-accent"
      />
      <Panel
        id={id}
        minSize={id === 'below' ? LOWEST : NARROWEST}
        defaultSize={openingSize}
        groupResizeBehavior="preserve-pixel-size"
      >
        {children}
      </Panel>
    </>
  )
}
