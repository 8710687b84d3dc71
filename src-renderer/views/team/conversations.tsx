import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Project } from '../../../src-main/contract/projects.ts'
import type { Chat } from '../../../src-main/contract/teams.ts'
import { call } from '../../app/client.ts'
import { useCommand } from '../../app/commands.ts'
import { navigate } from '../../app/navigation.ts'
import { useAction } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { WithStatus } from '../../ui/status.tsx'
import { SideLink, teamRoute } from './side-list.tsx'
import { CHAT_STATES } from './states.ts'

export function NewChatButton({
  project: { id: projectId, trashed },
  unused,
}: {
  project: Project
  unused?: Chat
}): ReactNode {
  const [start, starting] = useAction(async () => {
    navigate(teamRoute(projectId, (unused ?? (await call('chats.create', { projectId }))).id))
  })
  useCommand({ id: 'chat.new', label: 'New conversation', run: start }, !trashed)
  return (
    <Button icon={Plus} busy={starting} disabled={trashed} onClick={() => start()}>
      New conversation
    </Button>
  )
}

export function Conversations(props: { project: Project; chats: Chat[]; selected: string }): ReactNode {
  const { project, chats, selected } = props
  return (
    <div className="flex w-56 shrink-0 flex-col gap-2 border-r p-2">
      <NewChatButton project={project} unused={chats.find(({ title }) => title === null)} />
      <nav aria-label="Conversations" className="flex min-h-0 flex-col gap-px overflow-y-auto">
        {chats.toReversed().map(({ id, title, state }) => (
          <SideLink key={id} route={teamRoute(project.id, id)} current={id === selected}>
            {CHAT_STATES[state] ? (
              <WithStatus state={CHAT_STATES[state]}>{title ?? 'Untitled'}</WithStatus>
            ) : (
              <span className="grow truncate">{title ?? 'Untitled'}</span>
            )}
          </SideLink>
        ))}
      </nav>
    </div>
  )
}
