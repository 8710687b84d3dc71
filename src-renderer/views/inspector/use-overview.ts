import { useEffect, useState } from 'react'
import type { Project } from '../../../src-main/contract/projects.ts'
import { useEscape } from '../../app/commands.ts'
import { selectTask, useNavigation } from '../../app/navigation.ts'
import { useScope } from '../project/scope.tsx'

interface OverviewState {
  open: boolean
  /** The open Signal that the address names, as after a click on its notification. */
  sought: string | undefined
  show: (open: boolean) => void
}

/** The overview opens by itself beside the tasks when the plan or a Signal waits, and gives way to a selected task. */
export function useOverview(project: Project, besideTasks: boolean, inspecting: boolean): OverviewState {
  const { signals } = useScope()
  const at = useNavigation(({ route }) => route.at)
  const sought = signals.find(({ id }) => id === at)?.id
  useEffect(() => {
    if (sought) selectTask(null)
  }, [sought])

  const awaitsStart = project.status === 'draft' && project.tasksTotal > 0 && !project.trashed
  const offered = sought !== undefined || (besideTasks && (awaitsStart || signals.length > 0))
  // The user's choice lasts until there is something new to show.
  const occasion = [signals.at(-1)?.id, awaitsStart, besideTasks, sought].join()
  const [choice, setChoice] = useState({ occasion: '', open: false })
  const open = !inspecting && (choice.occasion === occasion ? choice.open : offered)
  function show(next: boolean): void {
    selectTask(null)
    setChoice({ occasion, open: next })
  }
  useEscape(() => (open ? show(false) : selectTask(null)), open || inspecting)
  return { open, sought, show }
}
