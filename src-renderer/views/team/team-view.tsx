import { MessageSquare, Plus, Users } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Project } from '../../../src-main/contract/projects.ts'
import type { Chat } from '../../../src-main/contract/teams.ts'
import { useAgents, useProject } from '../../app/data.ts'
import { useNavigation } from '../../app/navigation.ts'
import { useQuery } from '../../app/query.ts'
import { Button } from '../../ui/button.tsx'
import { asCentre } from '../../ui/focus.ts'
import { Empty, Loaded } from '../../ui/states.tsx'
import { TeamDropZone } from '../presets/team-drop-zone.tsx'
import { TeamPresetMenu } from '../presets/team-preset-menu.tsx'
import { Activity } from './activity.tsx'
import { AgentDialog, useAgentEditor } from './agent-dialog.tsx'
import { ChatPane } from './chat-pane.tsx'
import { Conversations, NewChatButton } from './conversations.tsx'
import { CrewPane } from './crew-pane.tsx'
import { editableProfile } from './profile-fields.tsx'
import { Roster } from './roster.tsx'

export function TeamView({ projectId }: { projectId: string }): ReactNode {
  const project = useProject(projectId)
  const chats = useQuery('chats.list', { projectId }, ['chats', 'signals'])
  return (
    <Loaded query={project}>
      {(loaded) => (
        <Loaded query={chats}>
          {(list) =>
            loaded.mode === 'chat' ? <Chats project={loaded} chats={list} /> : <Team project={loaded} chats={list} />
          }
        </Loaded>
      )}
    </Loaded>
  )
}

interface ModeProps {
  project: Project
  chats: Chat[]
}

function Chats({ project, chats }: ModeProps): ReactNode {
  const at = useNavigation(({ route }) => route.at)
  const chat = chats.find(({ id }) => id === at) ?? chats.at(-1)
  if (!chat) {
    return <Empty icon={MessageSquare} title="No conversations yet" action={<NewChatButton project={project} />} />
  }
  return (
    <div className="flex h-full">
      <Conversations project={project} chats={chats} selected={chat.id} />
      <ChatPane key={chat.id} project={project} chat={chat} />
    </div>
  )
}

function Team({ project, chats }: ModeProps): ReactNode {
  const at = useNavigation(({ route }) => route.at)
  const agents = useAgents(project.id)
  const editor = useAgentEditor(project.id)
  const add = (): void => editor.open(editableProfile())
  const tops = [...agents.values()].filter(({ archived, supervisorId }) => !archived && supervisorId === null)
  const isPlace = at === 'activity' || at === 'crew' || agents.has(at ?? '')
  const selected = isPlace ? at : (tops.find(({ lead }) => lead) ?? tops[0])?.id
  const chat = chats.find(({ id }) => id === selected)

  function pane(): ReactNode {
    if (selected === 'activity') return <Activity project={project} />
    if (selected === 'crew') return <CrewPane project={project} />
    // Every agent has a chat, so the agents are still loading.
    if (chats.length > agents.size) return null
    const actions = (
      <>
        <Button variant="primary" icon={Plus} onClick={add}>
          Add an agent
        </Button>
        <TeamPresetMenu projectId={project.id} trigger={<Button>Import a team</Button>} />
      </>
    )
    return (
      <Empty icon={Users} title="No agents yet" action={!project.trashed && actions}>
        Add one, or drop a preset or a team's files here. A plan brings the agents that it needs.
      </Empty>
    )
  }

  return (
    <TeamDropZone projectId={project.id} takes="cards" label="Add to this team" className="@container flex h-full">
      <Roster project={project} chats={chats} selected={selected} onAdd={add} />
      {chat ? (
        <ChatPane key={chat.id} project={project} chat={chat} />
      ) : (
        <TeamDropZone
          ref={asCentre}
          tabIndex={-1}
          projectId={project.id}
          takes="files"
          label="Add to this team"
          className="min-w-0 grow outline-none"
        >
          {pane()}
        </TeamDropZone>
      )}
      <AgentDialog projectId={project.id} />
    </TeamDropZone>
  )
}
