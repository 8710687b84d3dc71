import { Unplug } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { create } from 'zustand'
import { COMMANDS, type CommandId } from '../../src-main/contract/commands.ts'
import { toCentre } from '../ui/focus.ts'
import { Empty } from '../ui/states.tsx'
import { SeriesHost } from '../views/again/series-host.tsx'
import { ErrorLog } from '../views/palette/error-log.tsx'
import { Palette } from '../views/palette/palette.tsx'
import { Shortcuts } from '../views/palette/shortcuts.tsx'
import { PresetHost } from '../views/presets/preset-host.tsx'
import { Sidebar } from '../views/sidebar/sidebar.tsx'
import { subscribe } from './client.ts'
import { addCommand, useCommands } from './commands.ts'
import { useSettings } from './data.ts'
import { navigate, openProject, projectOf, useNavigation } from './navigation.ts'
import { useProjects } from './projects.ts'
import { CurrentView } from './routes.tsx'
import { applyTheme } from './theme.ts'
import { attempt, toastFault } from './toast.ts'
import { useConnection } from './web-bridge.ts'

const useSheet = create<'palette' | 'shortcuts' | 'log' | null>(() => null)
const closeSheet = (): void => useSheet.setState(null)

/** What a command does now. A project's tabs need an open project. */
function actionOf(id: CommandId, projectId: string | undefined): (() => void) | undefined {
  switch (id) {
    case 'palette':
    case 'shortcuts':
    case 'log':
      return () => useSheet.setState((open) => (open === id ? null : id))
    case 'graph':
    case 'trace':
    case 'outputs':
    case 'team':
      if (projectId === undefined) return undefined
      return () => {
        toCentre()
        openProject(projectId, { tab: id })
      }
    default:
      return () => navigate({ view: id })
  }
}

useNavigation.subscribe(closeSheet)

// Outside React, because the desktop sends what it was launched with as soon as the page listens.
subscribe((events) => {
  for (const event of events) {
    if (event.type === 'open.signal') openProject(event.projectId, { at: event.signalId })
    if (event.type === 'open.project') openProject(event.projectId)
    if (event.type === 'fault') toastFault(event.error)
    if (event.type === 'command')
      attempt(() =>
        useCommands
          .getState()
          .active.find(({ id }) => id === event.id)
          ?.run(),
      )
  }
})

export function Shell(): ReactNode {
  const sheet = useSheet()
  const connection = useConnection()
  const theme = useSettings().data?.theme
  const projectId = useNavigation(({ route }) => projectOf(route))
  const title = useProjects(({ byId }) => byId.get(projectId ?? '')?.title)

  useEffect(() => theme && applyTheme(theme), [theme])
  useEffect(() => void (document.title = title ? `${title} – Muster` : 'Muster'), [title])
  useEffect(() => {
    const removers = COMMANDS.flatMap((command) => {
      const run = actionOf(command.id, projectId)
      return run ? addCommand({ ...command, run }) : []
    })
    return () => removers.forEach((remove) => remove())
  }, [projectId])

  if (connection !== 'open') return <Disconnected refused={connection === 'refused'} />
  return (
    <div className="flex h-full">
      <Sidebar onSearch={() => useSheet.setState('palette')} />
      <main className="min-w-0 grow">
        <CurrentView />
      </main>
      <PresetHost />
      <SeriesHost />
      {sheet === 'palette' && <Palette onClose={closeSheet} />}
      {sheet === 'shortcuts' && <Shortcuts onClose={closeSheet} />}
      {sheet === 'log' && <ErrorLog onClose={closeSheet} />}
    </div>
  )
}

function Disconnected({ refused }: { refused: boolean }): ReactNode {
  return (
    <main className="h-full">
      <h1 className="sr-only">Muster</h1>
      <div role="alert" className="h-full">
        <Empty icon={Unplug} title={refused ? 'This address is no longer valid' : 'The connection to Muster is lost'}>
          {refused
            ? 'Muster has restarted. Open the new address that it printed.'
            : 'This page keeps trying. If Muster has stopped, start it again: nothing stored is lost.'}
        </Empty>
      </div>
    </main>
  )
}
