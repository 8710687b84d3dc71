import { GitBranch, Lock, SlidersHorizontal, Users, Wallet } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Settings } from '../../../src-main/contract/settings.ts'
import { isDesktop } from '../../app/client.ts'
import { baseName, pickPaths } from '../../app/files.ts'
import { attempt } from '../../app/toast.ts'
import { AttachButton } from '../../ui/attachments.tsx'
import { Badge } from '../../ui/badge.tsx'
import { Button, IconButton } from '../../ui/button.tsx'
import { Field, Input, NumberInput } from '../../ui/field.tsx'
import { formatLimit } from '../../ui/format.ts'
import { ModelPicker } from '../../ui/model-picker.tsx'
import { Popover } from '../../ui/popover.tsx'
import { Select, triggerClass } from '../../ui/select.tsx'
import { Switch } from '../../ui/switch.tsx'
import { openReview } from '../presets/dialogs.ts'
import { AUTOMATIC, type Choosing } from './choices.ts'

export function Controls({ choosing, settings }: { choosing: Choosing; settings: Settings }): ReactNode {
  const { choices, choose, staffOptions, input } = choosing
  const budgetUsd = choices.budgetUsd ?? settings.budgetUsd

  function chooseStaff(staff: string): void {
    const preset = staffOptions.find(({ value }) => value === staff)?.team
    // Its roles may hold placeholders, which only its own form fills in.
    if (preset?.plan?.inputs) openReview({ preset, intent: 'use', options: { ...input, crewId: undefined } })
    else choose({ staff })
  }

  return (
    <div className="flex min-w-0 grow flex-wrap items-center gap-0.5">
      <AttachButton paths={choices.attachments} onChange={(attachments) => choose({ attachments })} />
      <ModelPicker
        quiet
        className="max-w-40"
        localOnly={choices.localOnly}
        value={choices.model ?? settings.model}
        onChange={(model) => choose({ model })}
      />
      <Select
        quiet
        label="Team"
        icon={Users}
        className="max-w-40"
        value={choices.staff ?? AUTOMATIC}
        options={staffOptions}
        onChange={chooseStaff}
      />
      <Popover
        label="Budget"
        trigger={
          <button type="button" aria-label={`Budget: ${formatLimit(budgetUsd)}`} className={triggerClass(true)}>
            <Wallet className="size-3.5" />
            {formatLimit(budgetUsd)}
          </button>
        }
      >
        <Field
          label="Budget for this project"
          hint="Muster never spends more. If it is not enough, the project waits and asks you."
        >
          <NumberInput
            unit="$"
            max={1_000_000}
            value={budgetUsd}
            onChange={(usd) => choose({ budgetUsd: usd ?? undefined })}
          />
        </Field>
      </Popover>
      <Popover
        label="More options"
        className="flex w-88 flex-col gap-4 p-3"
        trigger={<IconButton icon={SlidersHorizontal} label="More options" />}
      >
        <Field
          label="Git repository"
          hint="Agents work in a clone. Your own copy changes only when you apply their branch."
        >
          <div className="flex gap-2">
            <Input
              className="grow"
              placeholder="~/code/app"
              spellCheck={false}
              value={choices.repo ?? ''}
              onChange={(event) => choose({ repo: event.target.value })}
            />
            {isDesktop && (
              <Button
                onClick={() => attempt(async () => choose({ repo: (await pickPaths('folder'))[0] ?? choices.repo }))}
              >
                Choose
              </Button>
            )}
          </div>
        </Field>
        {input.repo && (
          <Field inline label="Include uncommitted changes" hint="Otherwise agents start from the last commit.">
            <Switch checked={choices.uncommitted ?? false} onChange={(uncommitted) => choose({ uncommitted })} />
          </Field>
        )}
        <Field inline label="Local only" hint="Only models on this computer, and a question before each web host.">
          <Switch checked={choices.localOnly ?? false} onChange={(localOnly) => choose({ localOnly })} />
        </Field>
      </Popover>
      {input.repo && (
        <Badge icon={GitBranch}>
          <span className="max-w-32 truncate">{baseName(input.repo)}</span>
        </Badge>
      )}
      {input.localOnly && <Badge icon={Lock}>Local only</Badge>}
    </div>
  )
}
