import { CalendarClock, FolderInput } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { seriesTitle } from '../../../src-main/contract/again.ts'
import { MusterError } from '../../../src-main/contract/errors.ts'
import { type Routine, RUNS_IN_BUDGET } from '../../../src-main/contract/routines.ts'
import { call } from '../../app/client.ts'
import { useSettings } from '../../app/data.ts'
import { useProjects } from '../../app/projects.ts'
import { useQuery } from '../../app/query.ts'
import { Field, Input, NumberInput } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { Select } from '../../ui/select.tsx'
import { Checkbox } from '../../ui/switch.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { initialValues, InputFields } from '../presets/input-fields.tsx'
import { PathField } from './path-field.tsx'
import { ScheduleField } from './schedule-field.tsx'

const TRIGGERS = [
  { value: 'schedule', label: 'On a schedule', icon: CalendarClock },
  { value: 'watch', label: 'When files arrive', icon: FolderInput },
] as const

interface RoutineDialogProps {
  /** The one to change. */
  routine?: Routine
  /** The project or generator that a new one starts with. */
  jobId?: string
  onClose: () => void
}

export function RoutineDialog({ routine, onClose, ...props }: RoutineDialogProps): ReactNode {
  const projects = useProjects(({ byId }) => byId)
  const generators = useQuery('generators.list', {}, ['generators']).data ?? []
  const usualUsd = useSettings().data?.budgetUsd
  const [jobId, setJobId] = useState(props.jobId ?? null)
  const [typed, setTyped] = useState<Record<string, string>>({})
  const [form, setForm] = useState({
    name: routine?.name,
    trigger: (routine?.watch ? 'watch' : 'schedule') as 'watch' | 'schedule',
    schedule: routine?.schedule ?? 'Every Monday at 9:00',
    watch: routine?.watch ?? '',
    source: '',
    out: routine?.out ?? '',
    budgetUsd: routine?.budgetUsd ?? null,
    monthlyBudgetUsd: routine?.monthlyBudgetUsd ?? null,
    notify: routine?.notify ?? true,
  })
  const set = (patch: Partial<typeof form>): void => setForm((before) => ({ ...before, ...patch }))

  const project = projects.get(jobId ?? '')
  const generator = generators.find(({ id }) => id === jobId)
  const inputs = { ...initialValues(generator?.plan.inputs), ...typed }
  const budgetUsd = form.budgetUsd ?? Math.min(project?.budgetUsd ?? usualUsd ?? 0, form.monthlyBudgetUsd ?? Infinity)
  const monthlyBudgetUsd = form.monthlyBudgetUsd ?? budgetUsd * RUNS_IN_BUDGET
  const readsFolder = generator && form.trigger === 'schedule'

  // A series is offered once, by its first run or by the one that the user came from.
  const runnable = [...projects.values()]
    .filter(({ trashed, tasksTotal }) => !trashed && tasksTotal > 0)
    .sort((a, b) => b.createdAt - a.createdAt)
  const offered = new Map([...runnable, ...(project ? [project] : [])].map((run) => [run.seriesId ?? run.id, run]))
  const options = [
    ...Array.from(offered.values(), ({ id, title }) => ({ value: id, label: seriesTitle(title), group: 'Projects' })),
    ...generators.map(({ id, name }) => ({ value: id, label: name, group: 'Generators' })),
  ]

  async function save(): Promise<unknown> {
    const { name, trigger, notify, source } = form
    const choices = {
      name,
      [trigger]: form[trigger],
      out: form.out.trim() || null,
      budgetUsd,
      monthlyBudgetUsd,
      notify,
    }
    if (routine) return call('routines.update', { id: routine.id, ...choices })
    if (project) return call('routines.add', { projectId: project.id, ...choices })
    if (!generator) throw new MusterError('invalid', 'Choose a project or a generator to run.')
    const attachments = readsFolder && source.trim() ? [source] : []
    return call('routines.add', { generatorId: generator.id, inputs, attachments, ...choices })
  }

  return (
    <FormDialog
      title={routine ? 'Edit routine' : 'New routine'}
      action={routine ? 'Save' : 'Add routine'}
      save={save}
      onClose={onClose}
    >
      {routine ? (
        <Field label="Name">
          <Input required maxLength={200} value={form.name} onChange={(event) => set({ name: event.target.value })} />
        </Field>
      ) : (
        <Field label="What to run">
          <Select
            placeholder="A project or a generator"
            options={options}
            value={jobId}
            onChange={(id) => {
              setJobId(id)
              setTyped({})
            }}
          />
        </Field>
      )}
      <InputFields inputs={generator?.plan.inputs} values={inputs} onChange={setTyped} />
      <Tabs label="When" tabs={TRIGGERS} value={form.trigger} onChange={(trigger) => set({ trigger })} />
      {form.trigger === 'schedule' ? (
        <ScheduleField value={form.schedule} onChange={(schedule) => set({ schedule })} />
      ) : (
        <PathField
          required
          label="Folder to watch"
          hint="New files take the place of the last run's, once they have stopped changing. Subfolders, and the files that are there now, start no run."
          value={form.watch}
          onChange={(watch) => set({ watch })}
        />
      )}
      {readsFolder && (
        <PathField
          required={generator.files !== undefined}
          label={generator.files ?? 'Files (optional)'}
          hint="A file or a folder, which each run reads as it is then."
          value={form.source}
          onChange={(source) => set({ source })}
        />
      )}
      <PathField
        label="Folder for the outputs (optional)"
        hint="Each run gets a dated folder in it."
        value={form.out}
        onChange={(out) => set({ out })}
      />
      <div className="grid grid-cols-2 gap-4">
        <Field label="Budget per run">
          <NumberInput
            unit="$"
            className="w-full"
            max={1_000_000}
            value={budgetUsd}
            onChange={(usd) => set({ budgetUsd: usd })}
          />
        </Field>
        <Field label="Budget per month">
          <NumberInput
            unit="$"
            className="w-full"
            max={1_000_000}
            value={monthlyBudgetUsd}
            onChange={(usd) => set({ monthlyBudgetUsd: usd })}
          />
        </Field>
      </div>
      <Checkbox checked={form.notify} onChange={(notify) => set({ notify })}>
        Notify me of each run <span className="text-muted">· You always hear of problems.</span>
      </Checkbox>
    </FormDialog>
  )
}
