import { ViewportPortal } from '@xyflow/react'
import { type ReactNode, use, useMemo } from 'react'
import type { Tone } from '../../ui/tone.ts'
import { useScope, useTasks } from '../project/scope.tsx'
import { taskState } from '../project/task-parts.tsx'
import { linePath } from './geometry.ts'
import { type Line, NODE, type Point } from './layout.ts'
import { LineageContext } from './task-node.tsx'

/** Above this many, lines lie too close to point at. The inspector still removes them. */
const CLICKABLE_LINES = 150

const FILLS: Record<Tone, string> = {
  idle: 'fill-line-strong',
  run: 'fill-run',
  need: 'fill-need-mark',
  fail: 'fill-fail',
  done: 'fill-done/50',
}

function Layer({ children }: { children: ReactNode }): ReactNode {
  return (
    <ViewportPortal>
      <svg aria-hidden className="absolute top-0 left-0 -z-1 size-px overflow-visible fill-none">
        {children}
      </svg>
    </ViewportPortal>
  )
}

interface LinesProps {
  lines: Line[]
  chosen: Line | undefined
  onChoose: ((line: Line) => void) | undefined
}

/** All dependencies as two paths, which costs the same for ten as for ten thousand. */
export function Lines({ lines, chosen, onChoose }: LinesProps): ReactNode {
  const lineage = use(LineageContext)
  const all = useMemo(() => lines.map(linePath).join(''), [lines])
  const lit = lines.filter(({ from, to }) => lineage?.before.has(to) || lineage?.after.has(from))
  return (
    <Layer>
      <path d={all} className="stroke-faint/60 stroke-[1.5]" />
      <path d={lit.map(linePath).join('')} className="stroke-accent stroke-[1.5]" />
      {chosen && <path d={linePath(chosen)} className="stroke-accent stroke-3" />}
      {onChoose &&
        lines.length <= CLICKABLE_LINES &&
        lines.map((line) => (
          <path
            key={JSON.stringify([line.from, line.to])}
            d={linePath(line)}
            onClick={() => onChoose(line)}
            className="nopan cursor-pointer stroke-transparent stroke-12 [pointer-events:stroke] hover:stroke-accent/15"
          />
        ))}
    </Layer>
  )
}

/** From far away, tasks are blocks in the colour of their state. */
export function Blocks({ places }: { places: [string, Point][] }): ReactNode {
  const { signals } = useScope()
  const byKey = useTasks((tasks) => tasks.byKey)
  const selected = use(LineageContext)?.selected
  const paths = new Map<string, string>()
  for (const [key, { x, y }] of places) {
    const task = byKey.get(key)
    if (!task) continue
    const fill = key === selected ? 'fill-accent' : FILLS[taskState(task, signals).tone]
    paths.set(fill, `${paths.get(fill) ?? ''}M${x} ${y}h${NODE.width}v${NODE.height}h${-NODE.width}z`)
  }
  return (
    <Layer>
      {[...paths].map(([fill, path]) => (
        <path key={fill} d={path} className={fill} />
      ))}
    </Layer>
  )
}
