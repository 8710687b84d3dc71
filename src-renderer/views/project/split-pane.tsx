import { type ReactNode, useState } from 'react'
import { Group, Panel, Separator } from 'react-resizable-panels'
import { useStored } from '../../app/stored.ts'

const NARROWEST = 300

export function SplitPane({ side, children }: { side: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Group className="min-h-0 grow">
      <Panel id="centre" minSize={NARROWEST} className="flex flex-col">
        {children}
      </Panel>
      {side && <Side>{side}</Side>}
    </Group>
  )
}

function Side({ children }: { children: ReactNode }): ReactNode {
  const [width, setWidth] = useStored('inspector-width', innerWidth < 1200 ? 320 : 400)
  // A default that changes would end the drag that changed it.
  const [openingWidth] = useState(width)
  return (
    <>
      <Separator
        aria-label="Resize the inspector"
        className="w-px bg-line outline-none focus-visible:bg-accent data-[separator=active]:bg-accent data-[separator=hover]:bg-accent"
      />
      <Panel
        id="side"
        minSize={NARROWEST}
        defaultSize={openingWidth}
        groupResizeBehavior="preserve-pixel-size"
        onResize={({ inPixels }) => setWidth(inPixels)}
      >
        {children}
      </Panel>
    </>
  )
}
