import { FileCode, MessageSquare, PackageOpen, Users } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Generator } from '../../../src-main/contract/presets.ts'
import type { ProjectMode } from '../../../src-main/contract/projects.ts'
import { call } from '../../app/client.ts'
import { useCommand } from '../../app/commands.ts'
import { baseName, pickPaths } from '../../app/files.ts'
import { openProject } from '../../app/navigation.ts'
import { attempt, useAction } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { GeneratorForm } from '../presets/generator-form.tsx'
import type { Choosing } from './choices.ts'
import { startTeam } from './start-team.ts'

/** The ways to begin that need no brief. */
export function OtherStarts({ choosing: { input, choose } }: { choosing: Choosing }): ReactNode {
  const [planFile, setPlanFile] = useState<Generator>()

  async function openPlan(): Promise<void> {
    const [path] = await pickPaths('files')
    if (!path) return
    const plan = await call('plans.read', { path })
    const name = baseName(path)
    setPlanFile({ id: `file:${path}`, builtIn: false, name, description: plan.title ?? '', plan })
  }

  const [start] = useAction(async (mode: ProjectMode) => {
    const { team, crewId, ...options } = input
    const staff =
      mode === 'chat'
        ? {}
        : { crewId, team: team ?? (crewId ? undefined : (await call('presets.find', { name: 'starter' })).preset) }
    const project = await startTeam({ mode, ...options, ...staff })
    openProject(project.id, { tab: 'team' })
    choose({ attachments: [], repo: undefined })
  })

  const [importProject, importing] = useAction(async () => {
    const [path] = await pickPaths('files')
    if (path) openProject((await call('projects.import', { path })).id)
  })

  useCommand({ id: 'new.import', label: 'Import a project', run: importProject })
  useCommand({ id: 'new.plan', label: 'Open a plan file', run: openPlan })
  return (
    <div className="-ml-1 flex flex-wrap gap-1">
      <Button variant="ghost" icon={Users} onClick={() => start('agents')}>
        Talk to a team
      </Button>
      <Button variant="ghost" icon={MessageSquare} onClick={() => start('chat')}>
        Start a plain chat
      </Button>
      <Button variant="ghost" icon={FileCode} onClick={() => attempt(openPlan)}>
        Open a plan file
      </Button>
      <Button variant="ghost" icon={PackageOpen} busy={importing} onClick={() => importProject()}>
        Import a project
      </Button>
      {planFile && <GeneratorForm generator={planFile} options={input} onClose={() => setPlanFile(undefined)} />}
    </div>
  )
}
