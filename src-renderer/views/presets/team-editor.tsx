import { Plus, Users, Workflow, X } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { flushSync } from 'react-dom'
import { count } from '../../../src-main/contract/format.ts'
import { PRESET_LIMITS, type PresetAgent } from '../../../src-main/contract/presets.ts'
import { Avatar } from '../../ui/avatar.tsx'
import { Button, IconButton } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { Field } from '../../ui/field.tsx'
import { takeFocus } from '../../ui/focus.ts'
import { agentRole, skillLabel } from '../../ui/format.ts'
import { Select } from '../../ui/select.tsx'
import { ProfileFields } from '../team/profile-fields.tsx'
import { rowAtArrow } from '../team/side-list.tsx'
import { inTreeOrder, parentOptions } from '../team/tree.ts'
import { blankAgent, changeAgent, type Editing, type Pane, paneOf, removeAgent } from './edits.ts'
import { PlanSteps } from './plan-steps.tsx'

interface TeamEditorProps {
  team: Editing
  onChange: (team: Editing) => void
  pane: Pane
  onPane: (pane: Pane) => void
  /** The team's own pane. */
  children: ReactNode
}

export function TeamEditor({ team, onChange, pane, onPane, children }: TeamEditorProps): ReactNode {
  const { agents, plan } = team
  const agent = agents.find((member) => paneOf(member) === pane)
  const members = agents.map((member) => ({ ...member, id: member.key }))
  const tree = inTreeOrder(members, supervisorOf)
  const list = useRef<HTMLElement>(null)
  const fields = useRef<HTMLDivElement>(null)

  function change(next: Editing, nextPane: Pane): void {
    flushSync(() => {
      onChange(next)
      onPane(nextPane)
    })
  }

  function add(): void {
    const added = blankAgent(agents)
    change({ ...team, agents: [...agents, added] }, paneOf(added))
    takeFocus(fields.current)
  }

  /** The button that was pressed goes with its row, so the focus moves on to the next. */
  function remove(next: Editing, neighbour?: PresetAgent): void {
    change(next, neighbour ? paneOf(neighbour) : 'team')
    list.current?.querySelector<HTMLElement>('[aria-current=true]')?.focus()
  }

  const shows = (own: Pane): Pick<RowProps, 'current' | 'onSelect'> => ({
    current: own === pane,
    onSelect: () => onPane(own),
  })
  return (
    <div className="flex h-124 min-h-64 overflow-hidden rounded-lg border">
      <nav ref={list} aria-label="Parts of the team" className="flex w-68 shrink-0 flex-col border-r bg-sunken">
        <div className="flex flex-col gap-px border-b p-1.5">
          <Row title="Overview" picture={<Users className="mx-1 text-muted" />} {...shows('team')} />
          {plan && (
            <Row
              title="Plan"
              picture={<Workflow className="mx-1 text-muted" />}
              onRemove={() => remove({ ...team, plan: undefined, doers: {} })}
              {...shows('plan')}
            >
              <span className="text-sm text-muted">{count(plan.tasks.length, 'task')}</span>
            </Row>
          )}
        </div>
        <ul aria-label="Agents" className="flex min-h-0 flex-col gap-px overflow-y-auto p-1.5 pb-0">
          {tree.map(({ item, depth }, index) => {
            const { key, name, color, skills } = item
            const neighbour = (tree[index + 1] ?? tree[index - 1])?.item
            return (
              <li key={key} className="flex" style={{ paddingLeft: Math.min(depth, 3) * 12 }}>
                <Row
                  title={name || 'New agent'}
                  detail={agentRole(item)}
                  picture={<Avatar name={name} color={color} />}
                  onRemove={neighbour && (() => remove(removeAgent(team, key), neighbour))}
                  {...shows(paneOf(item))}
                >
                  <span className="max-w-20 shrink-0 truncate text-sm text-muted">
                    {skills?.map(skillLabel).join(', ')}
                  </span>
                </Row>
              </li>
            )
          })}
        </ul>
        <div className="grow p-1.5">
          <Button variant="ghost" icon={Plus} disabled={agents.length >= PRESET_LIMITS.agents} onClick={add}>
            Add an agent
          </Button>
        </div>
      </nav>
      <div key={pane} ref={fields} className="relative flex min-w-0 grow flex-col gap-3 overflow-y-auto p-4">
        {pane === 'team' && children}
        {pane === 'plan' && plan && (
          <PlanSteps plan={plan} team={team} onChange={(doers) => onChange({ ...team, doers })} />
        )}
        {agent && (
          <ProfileFields profile={agent} onChange={(changed) => onChange(changeAgent(team, agent.key, changed))}>
            <Field inline label="Reports to">
              <Select
                className="w-64"
                value={agent.supervisorKey ?? ''}
                options={[{ value: '', label: 'Nobody' }, ...parentOptions(members, supervisorOf, agent.key)]}
                onChange={(key) => onChange(changeAgent(team, agent.key, { supervisorKey: key || undefined }))}
              />
            </Field>
          </ProfileFields>
        )}
      </div>
    </div>
  )
}

const supervisorOf = ({ supervisorKey }: PresetAgent): string | null => supervisorKey ?? null

interface RowProps {
  title: string
  detail?: string
  picture: ReactNode
  current: boolean
  onSelect: () => void
  onRemove?: () => void
  children?: ReactNode
}

function Row({ title, detail, picture, current, onSelect, onRemove, children }: RowProps): ReactNode {
  return (
    <div className={cx('flex min-w-0 grow items-center rounded-md pr-1', current ? 'bg-selected' : 'hover:bg-hover')}>
      <button
        type="button"
        aria-current={current}
        // One stop for Tab, so that the fields come right after the list.
        tabIndex={current ? 0 : -1}
        onClick={onSelect}
        onKeyDown={(event) => {
          const next = rowAtArrow(event)
          next?.focus()
          next?.click()
        }}
        className="flex min-h-8 min-w-0 grow items-center gap-2 rounded-md px-2 py-1 text-left -outline-offset-2"
      >
        {picture}
        <span className="min-w-0 grow">
          <span className="block truncate font-medium">{title}</span>
          <span className="block truncate text-sm text-muted">{detail}</span>
        </span>
        {children}
      </button>
      {onRemove && current && <IconButton icon={X} size="sm" label={`Remove ${title}`} onClick={onRemove} />}
    </div>
  )
}
