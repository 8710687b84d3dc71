import { Autocomplete } from '@base-ui/react/autocomplete'
import { Check, ChevronDown, Cpu, X } from 'lucide-react'
import { type ReactNode, useEffect, useMemo, useState } from 'react'
import {
  type Connection,
  isSameModel,
  type ModelChoice,
  type ModelInfo,
  modelName,
} from '../../src-main/contract/models.ts'
import { useQuery } from '../app/query.ts'
import { IconButton } from './button.tsx'
import { cx } from './cx.ts'
import { formatLimit } from './format.ts'
import { Popover } from './popover.tsx'
import { SearchList } from './search-list.tsx'
import { triggerClass } from './select.tsx'

const SHOWN_PER_CONNECTION = 50

interface ModelPickerProps {
  value: ModelChoice | null
  /** Gives only the connection and the name: a price or an option belongs to the model that it was set for. */
  onChange: (model: ModelChoice) => void
  placeholder?: string
  /** What the model is for, as a screen reader names the control. */
  label?: string
  /** Offers only the models on this computer. */
  localOnly?: boolean
  /** No border, for toolbars. */
  quiet?: boolean
  disabled?: boolean
  className?: string
}

export function ModelPicker(props: ModelPickerProps): ReactNode {
  const {
    value,
    onChange,
    placeholder = 'Choose a model',
    label = 'Model',
    localOnly,
    quiet,
    disabled,
    className,
  } = props
  const [open, setOpen] = useState(false)
  const name = value ? modelName(value.model) : placeholder
  const trigger = (
    <button
      type="button"
      aria-label={`${label}: ${name}`}
      disabled={disabled}
      className={cx(triggerClass(quiet), className)}
    >
      <Cpu className="size-3.5" />
      <span className="grow truncate">{name}</span>
      <ChevronDown className="size-3.5 text-faint" />
    </button>
  )
  function choose(model: ModelChoice): void {
    setOpen(false)
    if (!isSameModel(model, value)) onChange(model)
  }
  return (
    <Popover label="Choose a model" trigger={trigger} open={open} onOpenChange={setOpen} className="w-88">
      <ModelList value={value} onChange={choose} only={({ local }) => local || !localOnly} />
    </Popover>
  )
}

type OptionalProps = Pick<ModelPickerProps, 'value' | 'localOnly'> & {
  label: string
  onChange: (model: ModelChoice | null) => void
  /** The name of the button that takes the choice back. */
  clearLabel?: string
}

/** Chooses a model for one purpose, which the main model serves otherwise. */
export function OptionalModelPicker({ clearLabel, ...props }: OptionalProps): ReactNode {
  return (
    <div className="flex w-56 shrink-0 items-center gap-1">
      <ModelPicker {...props} className="min-w-0 grow" placeholder="The main model" />
      {props.value && (
        <IconButton
          size="sm"
          icon={X}
          label={clearLabel ?? `Clear the ${props.label.toLowerCase()}`}
          onClick={() => props.onChange(null)}
        />
      )}
    </div>
  )
}

type ListProps = Pick<ModelPickerProps, 'value' | 'onChange'>

/** The values of the items that each connection lists now. */
type Offered = Record<string, string[]>

export function ModelList({ only, ...choice }: ListProps & { only: (connection: Connection) => boolean }): ReactNode {
  const [search, setSearch] = useState('')
  const { data } = useQuery('connections.list', {}, ['connections'])
  const connections = data?.connections.filter(only)
  const [offered, setOffered] = useState<Offered>({})
  const values = connections?.flatMap(({ id }) => offered[id] ?? []) ?? []
  return (
    <>
      <SearchList
        label="Models"
        placeholder="Search, or type a model's name"
        search={search}
        onSearch={setSearch}
        values={values}
      >
        {connections?.map((connection) => (
          <ConnectionModels
            key={connection.id}
            connection={connection}
            search={search.trim()}
            onOffer={setOffered}
            {...choice}
          />
        ))}
      </SearchList>
      {connections?.length === 0 && (
        <p className="p-3 text-muted">
          No suitable model is connected.{' '}
          <a href="#/settings" className="link">
            Open Settings
          </a>
        </p>
      )}
    </>
  )
}

interface GroupProps extends ListProps {
  connection: Connection
  search: string
  onOffer: (change: (before: Offered) => Offered) => void
}

/** A name that matches no model is offered as it was typed. */
function matching(models: ModelInfo[] | undefined, search: string): { found: ModelInfo[]; shown: ModelInfo[] } {
  const found = models?.filter(({ id }) => id.toLowerCase().includes(search.toLowerCase())) ?? []
  const typed = { id: search, price: null, contextTokens: null }
  return { found, shown: search && found.length === 0 ? [typed] : found.slice(0, SHOWN_PER_CONNECTION) }
}

function ConnectionModels({ connection, search, value, onChange, onOffer }: GroupProps): ReactNode {
  const connectionId = connection.id
  const { data, error } = useQuery('models.list', { connectionId }, ['connections'])
  const { found, shown } = useMemo(() => matching(data, search), [data, search])
  useEffect(
    () => onOffer((before) => ({ ...before, [connectionId]: shown.map(({ id }) => `${connectionId}/${id}`) })),
    [connectionId, shown, onOffer],
  )
  const note =
    error?.message ?? (data ? found.length > SHOWN_PER_CONNECTION && 'Search to see more.' : 'Loading models…')

  return (
    <Autocomplete.Group>
      <Autocomplete.GroupLabel className="flex justify-between gap-2 px-2 pt-2 pb-1 text-xs font-medium text-muted">
        {connection.name}
        {found.some(({ price }) => price && price.input + price.output > 0) && (
          <span className="shrink-0 pr-5.5 font-normal">In / out, per million tokens</span>
        )}
      </Autocomplete.GroupLabel>
      {shown.map(({ id, price }) => {
        const model = { connectionId, model: id }
        return (
          <Autocomplete.Item
            key={id}
            value={`${connectionId}/${id}`}
            onClick={() => onChange(model)}
            className="popup-item"
          >
            <span className="grow truncate">{found.length === 0 ? `Use “${id}”` : modelName(id)}</span>
            {price && (
              <span className="shrink-0 text-sm text-muted tabular-nums">
                {price.input + price.output === 0
                  ? 'Free'
                  : `${formatLimit(price.input)} / ${formatLimit(price.output)}`}
              </span>
            )}
            <Check className={cx('size-3.5', !isSameModel(model, value) && 'invisible')} />
          </Autocomplete.Item>
        )
      })}
      {note && <p className="px-2 py-1 text-sm text-muted">{note}</p>}
    </Autocomplete.Group>
  )
}
