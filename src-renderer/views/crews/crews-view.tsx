import { Bot, Building2, Plus, UserRound, Users } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useCommand } from '../../app/commands.ts'
import { useNavigation } from '../../app/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { Page } from '../../ui/page.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { SideHeading, SideLink } from '../team/side-list.tsx'
import { inTreeOrder } from '../team/tree.ts'
import { GroupDialog } from './group-dialog.tsx'
import { GroupPage } from './group-page.tsx'
import { People } from './people.tsx'
import { SavedAgents } from './saved-agents.tsx'
import { type Crews, useCrews } from './use-crews.ts'

export function CrewsView(): ReactNode {
  const query = useCrews()
  const [creating, setCreating] = useState(false)
  const create = (): void => setCreating(true)
  useCommand({ id: 'crews.new', label: 'New group', run: create })
  const button = (
    <Button icon={Plus} onClick={create}>
      New group
    </Button>
  )
  return (
    <Page title="Crews" actions={button}>
      <Loaded query={query}>{(crews) => <Browser crews={crews} onCreate={create} />}</Loaded>
      {creating && <GroupDialog groups={query.data?.groups ?? []} onClose={() => setCreating(false)} />}
    </Page>
  )
}

function Browser({ crews, onCreate }: { crews: Crews; onCreate: () => void }): ReactNode {
  const { groups, people, savedAgents } = crews
  const at = useNavigation(({ route }) => route.at)
  const tree = inTreeOrder(groups, ({ parentId }) => parentId)
  const group = groups.find(({ id }) => id === at) ?? tree[0]?.item
  const selected = at === 'agents' || at === 'people' ? at : group?.id

  function link(id: string, icon: ReactNode, label: string, amount: number, depth = 0): ReactNode {
    return (
      <SideLink key={id} route={{ view: 'crews', at: id }} current={id === selected} depth={depth}>
        <span className="text-muted">{icon}</span>
        <span className="grow truncate">{label}</span>
        {amount > 0 && <span className="text-sm text-muted tabular-nums">{amount}</span>}
      </SideLink>
    )
  }

  function page(): ReactNode {
    if (selected === 'agents') return <SavedAgents {...crews} />
    if (selected === 'people') return <People {...crews} />
    if (group) return <GroupPage key={group.id} group={group} crews={crews} />
    const action = (
      <Button variant="primary" onClick={onCreate}>
        Create a group
      </Button>
    )
    return (
      <Empty icon={Users} title="No groups yet" action={action}>
        A group seats your saved agents and your colleagues by role. Make it a project's crew, and they get its tasks.
      </Empty>
    )
  }

  return (
    <div className="flex h-full">
      <nav aria-label="Crews" className="flex w-56 shrink-0 flex-col gap-px overflow-y-auto border-r p-2 *:shrink-0">
        {link('agents', <Bot />, 'Saved agents', savedAgents.length)}
        {link('people', <UserRound />, 'People', people.length)}
        {tree.length > 0 && (
          <>
            <hr className="my-2" />
            <SideHeading>Groups</SideHeading>
          </>
        )}
        {tree.map(({ item: { id, name, seats }, depth }) => {
          const isCompany = groups.some(({ parentId }) => parentId === id)
          return link(id, isCompany ? <Building2 /> : <Users />, name, seats.length, depth)
        })}
      </nav>
      <div className="min-w-0 grow">{page()}</div>
    </div>
  )
}
