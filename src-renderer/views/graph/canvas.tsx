import './canvas.css'
import { type Node, ReactFlow, useReactFlow, useShallow, useViewportStore, ViewportPortal } from '@xyflow/react'
import { Maximize, Unlink, ZoomIn, ZoomOut } from 'lucide-react'
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from 'react'
import { useEscape } from '../../app/commands.ts'
import { selectTask } from '../../app/navigation.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { asCentre } from '../../ui/focus.ts'
import { enterPane } from '../inspector/pane.tsx'
import { link, removeTask, unlink } from '../project/edits.ts'
import { useScope, useSelection, useTasks } from '../project/scope.tsx'
import { Blocks, Lines } from './drawing.tsx'
import { isDirection, linesIn, neighbour, placesIn } from './geometry.ts'
import { type Layout, type Line, NODE } from './layout.ts'
import { reach } from './structure.ts'
import { LineageContext, nodeId, TaskNode } from './task-node.tsx'
import { drawnArea, fittingZoom, revealing, type Size, type Viewport } from './viewport.ts'

const NODE_TYPES = { default: TaskNode }
/** With more tasks than this in sight, they are too small to read. */
const DETAILED_TASKS = 300

/** With more tasks than this running, their motion redraws the whole graph at every frame, and points at nothing. */
const ANIMATED_TASKS = 8

interface CanvasProps {
  layout: Layout
  opening: Viewport
  onMoved: (viewport: Viewport) => void
  onAddAfter: (key: string) => void
}

/** React Flow pans, zooms and connects. It is given only the tasks in sight. */
export function Canvas({ layout, opening, onMoved, onAddAfter }: CanvasProps): ReactNode {
  const scope = useScope()
  const flow = useReactFlow()
  const frame = useRef<HTMLDivElement>(null)
  const structure = useTasks((tasks) => tasks.structure)
  const crowded = useTasks(
    ({ byKey }) => [...byKey.values()].filter(({ status }) => status === 'running').length > ANIMATED_TASKS,
  )
  const selected = useSelection()
  const size = useViewportStore(useShallow(({ width, height }): Size => ({ width, height })))
  const area = useViewportStore(useShallow(({ transform: [x, y, zoom], ...room }) => drawnArea({ x, y, zoom }, room)))
  const places = useMemo(() => placesIn(layout, area), [layout, area])
  const lines = useMemo(() => linesIn(layout, area), [layout, area])
  const detailed = places.length <= DETAILED_TASKS
  const nodes = useMemo(() => toNodes(layout), [layout])
  const shown = useMemo(
    () => (detailed ? places.flatMap(([key]) => nodes.get(key) ?? []) : []),
    [detailed, places, nodes],
  )
  const lineage = useMemo(
    () =>
      selected === null
        ? null
        : { selected, before: reach(structure.parents, selected), after: reach(structure.children, selected) },
    [structure, selected],
  )
  const [clicked, setClicked] = useState<Line>()
  const chosen = clicked && lines.includes(clicked) ? clicked : undefined
  useEscape(() => setClicked(undefined), chosen !== undefined)

  useEffect(() => asCentre(frame.current), [])

  const place = selected === null ? undefined : layout.places.get(selected)
  const reveal = useEffectEvent(() => place && flow.setViewport(revealing(flow.getViewport(), size, place)))
  const placed = place !== undefined
  // Selecting opens the inspector, which may cover the task, so the size counts too.
  useEffect(() => {
    if (placed && size.width > 0) void reveal()
  }, [selected, placed, size])

  function select(key: string | null): void {
    setClicked(undefined)
    selectTask(key)
    frame.current?.focus({ preventScroll: true })
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== frame.current) return
    if (isDirection(event.key)) {
      const next = selected === null ? structure.keys[0] : neighbour(structure, layout, selected, event.key)
      if (next !== undefined) select(next)
    } else if (event.key === 'Enter') enterPane()
    else if ((event.key === 'Delete' || event.key === 'Backspace') && !scope.readOnly) {
      if (chosen) unlink(scope, chosen.from, chosen.to)
      else if (selected !== null) removeTask(scope, selected)
    }
  }

  function onPaneClick({ clientX, clientY }: MouseEvent): void {
    const { x, y } = flow.screenToFlowPosition({ x: clientX, y: clientY })
    if (detailed) return select(null)
    void flow.setCenter(x, y, { zoom: 1 })
    select(placesIn(layout, { left: x, right: x, top: y, bottom: y })[0]?.[0] ?? null)
  }

  return (
    <LineageContext value={lineage}>
      <ReactFlow
        ref={frame}
        tabIndex={0}
        aria-label="Task graph. The arrow keys move between tasks."
        aria-activedescendant={shown.some(({ id }) => id === selected) ? nodeId(selected ?? '') : undefined}
        className={cx('-outline-offset-1 focus-visible:outline-1', crowded && 'crowded')}
        nodes={shown}
        nodeTypes={NODE_TYPES}
        defaultViewport={opening}
        minZoom={Math.min(0.5, Math.max(0.02, fittingZoom(layout, size)))}
        maxZoom={1.5}
        panOnScroll
        zoomOnDoubleClick={false}
        nodesDraggable={false}
        nodesFocusable={false}
        elementsSelectable={false}
        connectOnClick={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        selectionKeyCode={null}
        panActivationKeyCode={null}
        onKeyDown={onKeyDown}
        onMoveEnd={(_, viewport) => onMoved(viewport)}
        onNodeClick={(_, { id }) => select(id)}
        onPaneClick={onPaneClick}
        onConnect={({ source, target }) => source !== target && link(scope, source, target)}
        onConnectEnd={(_, { fromNode, toNode }) => fromNode && !toNode && onAddAfter(fromNode.id)}
      >
        <Lines lines={lines} chosen={chosen} onChoose={scope.readOnly ? undefined : setClicked} />
        {!detailed && <Blocks places={places} />}
        {chosen && <UnlinkButton line={chosen} />}
      </ReactFlow>
      <div className="card absolute bottom-3 left-3 z-10 flex p-0.5">
        <IconButton icon={ZoomOut} label="Zoom out" onClick={() => void flow.zoomOut()} />
        <IconButton icon={ZoomIn} label="Zoom in" onClick={() => void flow.zoomIn()} />
        <IconButton
          icon={Maximize}
          label="Show the whole graph"
          onClick={() =>
            void flow.setCenter(layout.width / 2, layout.height / 2, {
              zoom: Math.max(0.02, fittingZoom(layout, size)),
            })
          }
        />
      </div>
    </LineageContext>
  )
}

function toNodes({ places }: Layout): Map<string, Node> {
  return new Map([...places].map(([id, position]) => [id, { id, position, data: {}, ...NODE }]))
}

function UnlinkButton({ line: { from, to, points } }: { line: Line }): ReactNode {
  const scope = useScope()
  const [start, end] = points.slice(Math.floor(points.length / 2) - 1)
  if (!start || !end) return null
  return (
    <ViewportPortal>
      <Button
        size="sm"
        icon={Unlink}
        onClick={() => unlink(scope, from, to)}
        style={{ left: (start.x + end.x) / 2, top: (start.y + end.y) / 2 }}
        className="nopan pointer-events-auto absolute z-10 -translate-1/2 shadow-pop hover:bg-sunken"
      >
        Remove dependency
      </Button>
    </ViewportPortal>
  )
}
