import { create } from 'zustand'
import { call } from './client.ts'
import { navigate } from './navigation.ts'
import { changeStored } from './stored.ts'

export interface AgainStart {
  projectId: string
  /** Files that the user has chosen already. */
  attachments?: string[]
  onStarted?: () => void
}

/** The dialogs of a series, which the sidebar, the header and New project all open. */
export const useSeriesDialog = create<{ again?: AgainStart; runsOf?: string }>(() => ({}))

export const openAgain = (again: AgainStart): void => useSeriesDialog.setState({ again }, true)
export const openRuns = (runsOf: string): void => useSeriesDialog.setState({ runsOf }, true)
export const closeSeriesDialog = (): void => useSeriesDialog.setState({}, true)

/** Opens New project with this project's outputs attached. Those of a local-only project make it local only. */
export async function startFromOutputs(projectId: string): Promise<void> {
  const [{ localOnly }, paths] = await Promise.all([
    call('projects.get', { projectId }),
    call('outputs.locate', { projectId }),
  ])
  changeStored<{ attachments: string[] }>('new-project', (choices) => ({
    ...choices,
    attachments: [...new Set([...(choices?.attachments ?? []), ...paths])],
    ...(localOnly && { localOnly }),
  }))
  navigate({ view: 'new' })
}
