import { Archive, Bookmark, Pencil, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Agent } from '../../../src-main/contract/crews.ts'
import type { Project } from '../../../src-main/contract/projects.ts'
import type { Chat } from '../../../src-main/contract/teams.ts'
import { call } from '../../app/client.ts'
import { useCommand } from '../../app/commands.ts'
import { useAgents } from '../../app/data.ts'
import { navigate } from '../../app/navigation.ts'
import { useStored } from '../../app/stored.ts'
import { toast } from '../../app/toast.ts'
import { withPaths } from '../../ui/attachments.tsx'
import { Avatar } from '../../ui/avatar.tsx'
import { Badge } from '../../ui/badge.tsx'
import { DropZone } from '../../ui/drop-zone.tsx'
import { Field, Input } from '../../ui/field.tsx'
import { asCentre } from '../../ui/focus.ts'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { agentRole } from '../../ui/format.ts'
import { Menu, type MenuItem } from '../../ui/menu.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Status } from '../../ui/status.tsx'
import { useAgentEditor } from './agent-dialog.tsx'
import { Composer } from './composer.tsx'
import { editableProfile } from './profile-fields.tsx'
import { CHAT_STATES } from './states.ts'
import { Transcript } from './transcript.tsx'

const NO_PATHS: string[] = []

export function ChatPane({ project, chat }: { project: Project; chat: Chat }): ReactNode {
  const agent = useAgents(project.id).get(chat.id)
  const [paths, setPaths] = useStored(`attachments:${chat.id}`, NO_PATHS, project.id)
  const readOnly = project.trashed || agent?.archived === true
  const name = agent?.name ?? chat.title ?? 'Untitled'
  const state = CHAT_STATES[chat.state]
  return (
    <DropZone
      label="Attach to the message"
      onPaths={readOnly ? undefined : (dropped) => setPaths(withPaths(paths, dropped))}
      // Otherwise the message box is the centre.
      {...(readOnly && { ref: asCentre, tabIndex: -1 })}
      className="flex min-w-0 grow flex-col outline-none"
    >
      <div className="flex h-11 shrink-0 items-center gap-2 border-b pr-3 pl-5">
        {agent && <Avatar name={name} color={agent.color} />}
        <h2 className="truncate font-semibold">{name}</h2>
        {agent && agentRole(agent) && <span className="truncate text-muted">{agent.role}</span>}
        {agent?.ephemeral && !state && <Badge>Made for this project</Badge>}
        <span className="grow" />
        {state && <Status state={state} className="text-sm" />}
        {!readOnly && (agent ? <AgentMenu projectId={project.id} agent={agent} /> : <ConversationMenu chat={chat} />)}
      </div>
      <Transcript
        project={project}
        chat={chat}
        readOnly={readOnly}
        onFilesBack={(back) => setPaths((latest) => withPaths(latest, back))}
      />
      <div className="mx-auto w-full max-w-170 px-5 pb-4">
        {readOnly ? (
          <Notice icon={Archive}>
            {project.trashed ? 'This project is in the trash' : `${name} is archived`}, so this chat can only be read.
          </Notice>
        ) : (
          <Composer project={project} chat={chat} to={agent?.name} paths={paths} onPaths={setPaths} />
        )}
      </div>
    </DropZone>
  )
}

function AgentMenu({ projectId, agent }: { projectId: string; agent: Agent }): ReactNode {
  const [archiving, setArchiving] = useState(false)
  const editor = useAgentEditor(projectId)
  const edit = (): void =>
    editor.open({ ...editableProfile(agent), agentId: agent.id, supervisorId: agent.supervisorId })
  useCommand({ id: 'agent.edit', label: `Edit ${agent.name}`, run: edit })
  async function keep(): Promise<void> {
    await call('agents.keep', { agentId: agent.id })
    toast(`Saved ${agent.name} for other projects`, {
      action: { label: 'Show', run: () => navigate({ view: 'crews', at: 'agents' }) },
    })
  }
  const items: MenuItem[] = [
    { label: 'Edit agent…', icon: Pencil, run: edit },
    {
      label: agent.savedAgentId ? 'Replace the saved agent with this one' : 'Save for other projects',
      icon: Bookmark,
      run: keep,
    },
    'separator',
    { label: 'Archive…', icon: Archive, danger: true, run: () => setArchiving(true) },
  ]
  return (
    <>
      <Menu label={`Actions for ${agent.name}`} items={items} />
      {archiving && (
        <FormDialog
          danger
          size="sm"
          title={`Archive ${agent.name}?`}
          description="Its work is cancelled and it can never run again. Its chat stays readable."
          action="Archive"
          save={() => call('agents.archive', { agentId: agent.id })}
          onClose={() => setArchiving(false)}
        />
      )}
    </>
  )
}

function ConversationMenu({ chat }: { chat: Chat }): ReactNode {
  const [title, setTitle] = useState<string>()
  async function remove(): Promise<void> {
    await call('chats.delete', { chatId: chat.id })
    toast('Deleted the conversation', { undo: () => call('chats.restore', { chatId: chat.id }) })
  }
  return (
    <>
      <Menu
        label="Actions for this conversation"
        items={[
          { label: 'Rename…', icon: Pencil, run: () => setTitle(chat.title ?? '') },
          'separator',
          { label: 'Delete', icon: Trash2, danger: true, run: remove },
        ]}
      />
      {title !== undefined && (
        <FormDialog
          size="sm"
          title="Rename the conversation"
          action="Rename"
          save={() => call('chats.update', { chatId: chat.id, title })}
          onClose={() => setTitle(undefined)}
        >
          <Field label="Title">
            <Input required maxLength={200} value={title} onChange={(event) => setTitle(event.target.value)} />
          </Field>
        </FormDialog>
      )}
    </>
  )
}
