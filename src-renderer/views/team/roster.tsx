import { GitFork, Plus, Users } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Agent } from '../../../src-main/contract/crews.ts'
import type { Project } from '../../../src-main/contract/projects.ts'
import type { Chat } from '../../../src-main/contract/teams.ts'
import { call } from '../../app/client.ts'
import { useCommand } from '../../app/commands.ts'
import { useAgents } from '../../app/data.ts'
import { useQuery } from '../../app/query.ts'
import { attempt } from '../../app/toast.ts'
import { Avatar } from '../../ui/avatar.tsx'
import { IconButton } from '../../ui/button.tsx'
import { Field } from '../../ui/field.tsx'
import { agentRole } from '../../ui/format.ts'
import { Badge, StatusIcon } from '../../ui/status.tsx'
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
  const archived = agents.filter((agent) => agent.archived)
  const tree = inTreeOrder(
    agents.filter((agent) => !agent.archived),
    ({ supervisorId }) => supervisorId,
  )
  useCommand({ id: 'team.add', label: 'Add an agent', run: onAdd }, !trashed)

  function row(agent: Agent, depth = 0): ReactNode {
    const { id, name, role, color, lead } = agent
    const ofChat = CHAT_STATES[chats.find((chat) => chat.id === id)?.state ?? 'idle']
    const state = onTasks.includes(id) ? CHAT_STATES.working : agent.archived ? undefined : ofChat
    return (
      <SideLink key={id} route={teamRoute(projectId, id)} current={id === selected} depth={depth}>
        <Avatar name={name} color={color} />
        <span className="min-w-0 grow py-1">
          <span className="block truncate">{name}</span>
          {agentRole(agent) && <span className="block truncate text-sm text-muted">{role}</span>}
        </span>
        {lead && tree.length > 1 && <Badge>Lead</Badge>}
        {state && <StatusIcon state={state} />}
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
      className="flex w-56 shrink-0 flex-col border-r"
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
          <TeamPresetMenu projectId={projectId} />
          <Field inline label="Allow agents to manage the team" className="px-2 py-1 text-sm text-muted">
            <Switch checked={project.allowAgentManagement} onChange={setManagement} />
          </Field>
        </div>
      )}
    </TeamDropZone>
  )
}
