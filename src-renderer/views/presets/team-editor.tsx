import { Plus, Workflow, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import { PRESET_LIMITS, type PresetAgent } from '../../../src-main/contract/presets.ts'
import { Avatar } from '../../ui/avatar.tsx'
import { Button, IconButton } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { Field } from '../../ui/field.tsx'
import { agentRole } from '../../ui/format.ts'
import { Select } from '../../ui/select.tsx'
import { Badge } from '../../ui/status.tsx'
import { ProfileFields } from '../team/profile-fields.tsx'
import { inTreeOrder, parentOptions } from '../team/tree.ts'
import { blankAgent, changeAgent, type Editing, removeAgent } from './edits.ts'
import { PlanSteps } from './plan-steps.tsx'

interface TeamEditorProps {
  team: Editing
  onChange: (team: Editing) => void
  /** The key of the agent that is shown. Null shows the plan. */
  selected: string | null
  onSelect: (key: string | null) => void
}

export function TeamEditor({ team, onChange, selected, onSelect }: TeamEditorProps): ReactNode {
  const { agents, plan } = team
  const agent = selected === null && plan ? undefined : (agents.find(({ key }) => key === selected) ?? agents[0])
  const members = agents.map((member) => ({ ...member, id: member.key }))

  function add(): void {
    const added = blankAgent(agents)
    onChange({ ...team, agents: [...agents, added] })
    onSelect(added.key)
  }

  return (
    <div className="flex h-120 min-h-64 overflow-hidden rounded-lg border">
      <div className="flex w-68 shrink-0 flex-col border-r bg-sunken">
        {plan && (
          <div className="flex border-b p-1.5">
            <Row
              title="Plan"
              detail={count(plan.tasks.length, 'task')}
              picture={<Workflow className="mx-1 text-muted" />}
              current={!agent}
              onSelect={() => onSelect(null)}
              onRemove={() => onChange({ ...team, plan: undefined, doers: {} })}
            />
          </div>
        )}
        <ul aria-label="Agents" className="flex min-h-0 flex-col gap-px overflow-y-auto p-1.5 pb-0">
          {inTreeOrder(members, supervisorOf).map(({ item: { key, name, role, color, skills }, depth }) => (
            <li key={key} className="flex" style={{ paddingLeft: Math.min(depth, 3) * 12 }}>
              <Row
                title={name || 'New agent'}
                detail={agentRole({ name, role })}
                picture={<Avatar name={name} color={color} />}
                current={key === agent?.key}
                onSelect={() => onSelect(key)}
                onRemove={agents.length > 1 ? () => onChange(removeAgent(team, key)) : undefined}
              >
                {skills?.slice(0, 2).map((skill) => (
                  <Badge key={skill}>{skill}</Badge>
                ))}
                {skills?.[2] && <Badge>+{skills.length - 2}</Badge>}
              </Row>
            </li>
          ))}
        </ul>
        <div className="grow p-1.5">
          <Button variant="ghost" icon={Plus} disabled={agents.length >= PRESET_LIMITS.agents} onClick={add}>
            Add an agent
          </Button>
        </div>
      </div>
      <div className="relative flex min-w-0 grow flex-col gap-3 overflow-y-auto p-4">
        {agent ? (
          <ProfileFields
            key={agent.key}
            profile={agent}
            onChange={(change) => onChange(changeAgent(team, agent.key, change))}
          >
            <Field inline label="Reports to">
              <Select
                className="w-64"
                value={agent.supervisorKey ?? ''}
                options={[{ value: '', label: 'Nobody' }, ...parentOptions(members, supervisorOf, agent.key)]}
                onChange={(key) => onChange(changeAgent(team, agent.key, { supervisorKey: key || undefined }))}
              />
            </Field>
          </ProfileFields>
        ) : (
          plan && <PlanSteps plan={plan} team={team} onChange={(doers) => onChange({ ...team, doers })} />
        )}
      </div>
    </div>
  )
}

const supervisorOf = ({ supervisorKey }: PresetAgent): string | null => supervisorKey ?? null

interface RowProps {
  title: string
  detail: string | undefined
  picture: ReactNode
  current: boolean
  onSelect: () => void
  onRemove: (() => void) | undefined
  children?: ReactNode
}

function Row({ title, detail, picture, current, onSelect, onRemove, children }: RowProps): ReactNode {
  return (
    <div className={cx('flex min-w-0 grow items-center rounded-md pr-1', current ? 'bg-selected' : 'hover:bg-hover')}>
      <button
        type="button"
        aria-current={current}
        onClick={onSelect}
        className="flex min-h-9 min-w-0 grow items-center gap-2 rounded-md px-2 py-1 text-left -outline-offset-2"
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
