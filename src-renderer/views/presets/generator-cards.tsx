import { CalendarClock, ChartColumn, Files, type LucideIcon, PenLine, Scale, Trash2, Workflow } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import type { Generator } from '../../../src-main/contract/presets.ts'
import { call } from '../../app/client.ts'
import { navigate } from '../../app/navigation.ts'
import { useQuery } from '../../app/query.ts'
import { toast } from '../../app/toast.ts'
import { Menu } from '../../ui/menu.tsx'
import { ErrorNotice } from '../../ui/states.tsx'
import type { ProjectChoices } from './dialogs.ts'
import { GeneratorForm } from './generator-form.tsx'

const ICONS: Record<string, LucideIcon> = { article: PenLine, comparison: Scale, digest: Files, report: ChartColumn }

/** `options` are the model, budget and attachments chosen above the cards. */
export function GeneratorCards({ options }: { options: ProjectChoices }): ReactNode {
  const { data: generators, error, reload } = useQuery('generators.list', {}, ['generators'])
  const [open, setOpen] = useState<Generator>()
  if (error) return <ErrorNotice error={error} retry={reload} />
  return (
    <section aria-label="Generators" className="flex flex-col gap-3">
      <h2 className="text-sm font-medium text-muted">Or start from a generator</h2>
      <ul className="grid grid-cols-2 gap-3">
        {generators?.map((generator) => (
          <GeneratorCard key={generator.id} generator={generator} onOpen={() => setOpen(generator)} />
        ))}
      </ul>
      {open && <GeneratorForm generator={open} options={options} onClose={() => setOpen(undefined)} />}
    </section>
  )
}

function GeneratorCard({ generator, onOpen }: { generator: Generator; onOpen: () => void }): ReactNode {
  const { id, builtIn, name, description, plan } = generator
  const Icon = ICONS[id] ?? Workflow

  async function remove(): Promise<void> {
    await call('generators.remove', { id })
    toast(`Deleted “${name}”`, { undo: () => call('generators.restore', { id }) })
  }

  return (
    <li className="card flex min-w-0 transition-colors hover:border-line-strong">
      <button type="button" onClick={onOpen} className="flex min-w-0 grow gap-3 rounded-lg p-3 text-left">
        <Icon className="mt-0.5 text-muted" />
        <span className="min-w-0">
          <span className="block truncate font-medium">{name}</span>
          <span className="line-clamp-2 text-muted">{description || count(plan.tasks.length, 'task')}</span>
        </span>
      </button>
      {!builtIn && (
        <div className="p-2 pl-0">
          <Menu
            label={`More for ${name}`}
            items={[
              { label: 'Make a routine…', icon: CalendarClock, run: () => navigate({ view: 'routines', at: id }) },
              { label: 'Delete', icon: Trash2, danger: true, run: remove },
            ]}
          />
        </div>
      )}
    </li>
  )
}
