import { ArrowDownUp, GitFork, Plus, Users } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Agent } from '../../../src-main/contract/crews.ts'
import type { Project } from '../../../src-main/contract/projects.ts'
import type { Chat, ChatState } from '../../../src-main/contract/teams.ts'
import { call } from '../../app/client.ts'
import { useCommand } from '../../app/commands.ts'
import { useAgents, useSignals } from '../../app/data.ts'
import { useQuery } from '../../app/query.ts'
import { attempt } from '../../app/toast.ts'
import { Avatar } from '../../ui/avatar.tsx'
import { Button, IconButton } from '../../ui/button.tsx'
import { Field } from '../../ui/field.tsx'
import { agentRole } from '../../ui/format.ts'
import { Status } from '../../ui/status.tsx'
import { Switch } from '../../ui/switch.tsx'
import { TeamDropZone } from '../presets/team-drop-zone.tsx'
import { TeamPresetMenu } from '../presets/team-preset-menu.tsx'
import { SideHeading, SideLink, teamRoute } from './side-list.tsx'
import { CHAT_STATES } from './states.ts'
import { inTreeOrder } from './tree.ts'

interface RosterProps {
  project: Project
  chats: Chat[]
  selected: string | undefined
  onAdd: () => void
}

/** The reporting tree, with what each agent is doing. */
export function Roster({ project, chats, selected, onAdd }: RosterProps): ReactNode {
  const { id: projectId, trashed } = project
  const agents = [...useAgents(projectId).values()]
  const onTasks = useQuery('agents.onTasks', { projectId }, ['task', 'tasks']).data ?? []
  const asking = useSignals(projectId).filter(({ kind }) => kind === 'approval' || kind === 'question')
  const archived = agents.filter((agent) => agent.archived)
  const tree = inTreeOrder(
    agents.filter((agent) => !agent.archived),
    ({ supervisorId }) => supervisorId,
  )
  useCommand({ id: 'team.add', label: 'Add an agent', run: onAdd }, !trashed)

  /** Its plan tasks count as well as its chat. */
  function stateOf(id: string): ChatState {
    if (asking.some(({ agentId }) => agentId === id)) return 'asking'
    return onTasks.includes(id) ? 'working' : (chats.find((chat) => chat.id === id)?.state ?? 'idle')
  }

  function row(agent: Agent, depth = 0): ReactNode {
    const { id, name, color, lead } = agent
    const state = agent.archived ? undefined : CHAT_STATES[stateOf(id)]
    return (
      <SideLink key={id} route={teamRoute(projectId, id)} current={id === selected} depth={depth}>
        <Avatar name={name} color={color} />
        <span className="min-w-0 grow py-1">
          <span className="block truncate">{name}</span>
          {/* Always one line, so that no row moves when a state changes. */}
          <span className="flex text-sm font-normal text-muted">
            {state ? (
              <Status state={state} />
            ) : (
              <span className="truncate">{agentRole(agent) || (agent.archived ? 'Archived' : 'Idle')}</span>
            )}
          </span>
        </span>
        {lead && tree.length > 1 && <span className="text-sm text-muted">Lead</span>}
      </SideLink>
    )
  }

  const setManagement = (allowAgentManagement: boolean): void =>
    attempt(() => call('projects.update', { projectId, allowAgentManagement }))

  return (
    <TeamDropZone
      projectId={projectId}
      takes="files"
      label="Add to this team"
      className="flex w-56 shrink-0 flex-col border-r @max-xl:hidden"
    >
      <nav aria-label="Team" className="flex min-h-0 grow flex-col gap-px overflow-y-auto p-2 *:shrink-0">
        <SideHeading action={!trashed && <IconButton icon={Plus} size="sm" label="Add an agent" onClick={onAdd} />}>
          Agents
        </SideHeading>
        {tree.map(({ item, depth }) => row(item, depth))}
        <hr className="my-2" />
        <SideLink route={teamRoute(projectId, 'activity')} current={selected === 'activity'}>
          <GitFork className="mx-1 text-muted" /> Activity
        </SideLink>
        <SideLink route={teamRoute(projectId, 'crew')} current={selected === 'crew'}>
          <Users className="mx-1 text-muted" /> Crew
        </SideLink>
        {archived.length > 0 && (
          <>
            <hr className="my-2" />
            <SideHeading>Archived</SideHeading>
            {archived.map((agent) => row(agent))}
          </>
        )}
      </nav>
      {!trashed && (
        <div className="flex flex-col items-start gap-1 border-t p-2">
          <TeamPresetMenu
            projectId={projectId}
            trigger={
              <Button variant="ghost" icon={ArrowDownUp}>
                Import or save team
              </Button>
            }
          />
          <Field inline label="Allow agents to manage the team" className="px-2 py-1 text-sm text-muted">
            <Switch checked={project.allowAgentManagement} onChange={setManagement} />
          </Field>
        </div>
      )}
    </TeamDropZone>
  )
}
