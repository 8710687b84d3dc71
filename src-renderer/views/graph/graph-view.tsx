import { ReactFlowProvider } from '@xyflow/react'
import { ChartGantt, Plus, Workflow } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import { useCommand } from '../../app/commands.ts'
import { useProjects } from '../../app/projects.ts'
import { useStored } from '../../app/stored.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { Empty, ErrorState, Loading } from '../../ui/states.tsx'
import { AddTaskDialog } from '../project/add-task-dialog.tsx'
import { Planning } from '../project/planning.tsx'
import { useScope, useSelection, useTasks } from '../project/scope.tsx'
import { Canvas } from './canvas.tsx'
import { TaskList } from './task-list.tsx'
import { useLayout } from './use-layout.ts'
import { openingViewport, type Viewport } from './viewport.ts'

export function GraphView({ brief }: { brief: string }): ReactNode {
  const { projectId, readOnly, tasks } = useScope()
  const loaded = useTasks((state) => state.loaded)
  const error = useTasks((state) => state.error)
  const size = useTasks(({ byKey }) => byKey.size)
  const empty = size === 0
  const planning = useProjects(({ byId }) => byId.get(projectId)?.status === 'planning')
  const stopped = useProjects(({ byId }) => ['failed', 'cancelled'].includes(byId.get(projectId)?.status ?? ''))
  const selected = useSelection()
  const [asList, setAsList] = useStored('tasks-as-list', false)
  const [adding, setAdding] = useState<{ after: string | null }>()
  const add = (): void => setAdding({ after: selected })
  useCommand({ id: 'task.add', label: 'Add a task', run: add }, !readOnly)
  useCommand({
    id: 'task.list',
    label: `Show the tasks as a ${asList ? 'graph' : 'list'}`,
    run: () => setAsList(!asList),
  })

  if (error) return <ErrorState error={error} retry={tasks.getState().reload} />
  if (!loaded) return <Loading />
  if (empty && planning) return <Planning brief={brief} />

  const addButton = !readOnly && (
    <Button variant={empty ? 'secondary' : 'ghost'} icon={Plus} onClick={add}>
      Add task
    </Button>
  )
  return (
    <div className={cx('relative flex h-full flex-col', !empty && !asList && 'bg-sunken')}>
      {empty ? (
        <Empty icon={Workflow} title="There is no plan yet" action={addButton}>
          {brief === '' || readOnly
            ? 'Tasks appear here, with what each one waits for.'
            : stopped
              ? 'Continue asks for the plan again, with another model if you like. Or write the tasks yourself.'
              : 'Have a plan made from your brief, or write the tasks yourself.'}
        </Empty>
      ) : (
        <>
          <div
            className={
              asList
                ? 'flex h-13 shrink-0 items-center justify-between border-b pr-3 pl-5'
                : 'absolute top-2 right-3 z-10 pt-px'
            }
          >
            {asList && <p className="text-muted">{count(size, 'task')}</p>}
            <div className="card flex gap-0.5 p-0.5">
              {addButton}
              <IconButton
                icon={Workflow}
                label="Show as a graph"
                aria-pressed={!asList}
                onClick={() => setAsList(false)}
              />
              <IconButton
                icon={ChartGantt}
                label="Show as a list"
                aria-pressed={asList}
                onClick={() => setAsList(true)}
              />
            </div>
          </div>
          {asList ? <TaskList /> : <Graph onAddAfter={(after) => setAdding({ after })} />}
        </>
      )}
      {adding && <AddTaskDialog after={adding.after} onClose={() => setAdding(undefined)} />}
    </div>
  )
}

/** Where the user left each open project's graph. */
const viewports = new WeakMap<object, Viewport>()

function Graph({ onAddAfter }: { onAddAfter: (key: string) => void }): ReactNode {
  const { tasks, signals } = useScope()
  const { layout, error } = useLayout(useTasks((state) => state.structure))
  const selected = useSelection()
  const [opening, setOpening] = useState(viewports.get(tasks))
  if (error) return <ErrorState error={{ ...error, next: 'The list shows the same tasks.' }} />
  if (!layout) return <Loading label="Laying out the graph" />

  if (!opening) {
    const measure = (frame: HTMLElement | null): void => {
      if (!frame) return
      const all = [...tasks.getState().byKey.values()]
      const busiest =
        selected ??
        signals.find(({ taskKey }) => taskKey !== null)?.taskKey ??
        (all.find(({ status }) => status === 'running' || status === 'failed') ?? all[0])?.key
      setOpening(
        openingViewport(layout, frame.getBoundingClientRect(), layout.places.get(busiest ?? '') ?? { x: 0, y: 0 }),
      )
    }
    return <div ref={measure} className="h-full" />
  }
  return (
    <ReactFlowProvider>
      <Canvas
        layout={layout}
        opening={opening}
        onMoved={(viewport) => viewports.set(tasks, viewport)}
        onAddAfter={onAddAfter}
      />
    </ReactFlowProvider>
  )
}
