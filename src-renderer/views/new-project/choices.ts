import { leadsGroup } from '../../../src-main/contract/crews.ts'
import type { MethodInput } from '../../../src-main/contract/methods.ts'
import type { ModelChoice } from '../../../src-main/contract/models.ts'
import type { Preset } from '../../../src-main/contract/presets.ts'
import { useQuery } from '../../app/query.ts'
import { useStored } from '../../app/stored.ts'
import type { Option } from '../../ui/select.tsx'

export const AUTOMATIC = 'automatic'

/** What is set beside the brief. What is left out comes from Settings. */
interface Choices {
  attachments: string[]
  /** The id of a preset or of a crew. */
  staff?: string
  model?: ModelChoice
  budgetUsd?: number
  repo?: string
  uncommitted?: boolean
  localOnly?: boolean
}

interface Staff extends Option {
  team?: Preset
  crewId?: string
  includeDescendants?: boolean
}

export interface Choosing {
  choices: Choices
  choose: (change: Partial<Choices>) => void
  reset: () => void
  staffOptions: Staff[]
  /** The choices as the engine takes them. */
  input: Pick<
    MethodInput<'projects.create'>,
    Exclude<keyof Choices, 'staff'> | 'team' | 'crewId' | 'includeDescendants'
  >
}

export function useChoices(): Choosing {
  const [choices, setChoices] = useStored<Choices>('new-project', { attachments: [] })
  const presets = useQuery('presets.list', {}, ['presets']).data ?? []
  const groups = useQuery('crews.list', {}, ['crews']).data?.groups ?? []
  const staffOptions: Staff[] = [
    { value: AUTOMATIC, label: 'Automatic team', hint: 'Muster staffs each role that the plan needs' },
    ...groups.flatMap(({ id, name, membership }): Staff[] => {
      if (membership === null) return []
      const crew = { value: id, label: name, group: 'Crews', crewId: id }
      if (!leadsGroup(membership) || !groups.some(({ parentId }) => parentId === id)) return [crew]
      const hint = 'The nearest seat with a role gets the work'
      return [crew, { ...crew, value: `${id}+`, label: `${name} and its groups`, hint, includeDescendants: true }]
    }),
    ...presets.map(({ id, preset }) => ({ value: id, label: preset.name, group: 'Presets', team: preset })),
  ]
  const { staff, repo, uncommitted, ...options } = choices
  const chosen = staffOptions.find(({ value }) => value === staff)
  return {
    choices: { ...choices, staff: chosen?.value },
    choose: (change) => setChoices((latest) => ({ ...latest, ...change })),
    reset: () => setChoices(undefined),
    staffOptions,
    input: {
      ...options,
      repo: repo?.trim() || undefined,
      uncommitted: repo?.trim() ? uncommitted : undefined,
      team: chosen?.team,
      crewId: chosen?.crewId,
      includeDescendants: chosen?.includeDescendants,
    },
  }
}
