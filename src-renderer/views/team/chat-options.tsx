import { Eye, PencilLine, SlidersHorizontal } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ApprovalPolicy, ExecutionMode } from '../../../src-main/contract/crews.ts'
import type { MethodInput } from '../../../src-main/contract/methods.ts'
import type { ModelChoice } from '../../../src-main/contract/models.ts'
import type { Project } from '../../../src-main/contract/projects.ts'
import type { Chat } from '../../../src-main/contract/teams.ts'
import { call } from '../../app/client.ts'
import { useSettings } from '../../app/data.ts'
import { attempt } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Field, NumberInput } from '../../ui/field.tsx'
import { ModelPicker } from '../../ui/model-picker.tsx'
import { Popover } from '../../ui/popover.tsx'
import { type Option, Select } from '../../ui/select.tsx'

const MODES: Option<ExecutionMode>[] = [
  { value: 'agent', label: 'Can edit', hint: 'Changes files and runs commands' },
  { value: 'ask', label: 'Read only', hint: 'Changes nothing, so it can answer during a run' },
]

const POLICIES: Option<ApprovalPolicy>[] = [
  { value: 'changes', label: 'Before every change' },
  { value: 'outside', label: 'Before commands and outside actions' },
  { value: 'never', label: 'Never', hint: 'Still asks before your files could leave, and for untrusted MCP tools' },
]

const EFFORTS: Option<NonNullable<ModelChoice['reasoning']> | 'default'>[] = [
  { value: 'default', label: 'Default' },
  { value: 'none', label: 'None' },
  { value: 'low', label: 'Low' },
  { value: 'medium', label: 'Medium' },
  { value: 'high', label: 'High' },
]

/** The chat's model, mode and approval policy. An agent's plan tasks use this model and policy too. */
export function ChatOptions({ project, chat }: { project: Project; chat: Chat }): ReactNode {
  const settings = useSettings().data
  const model = chat.model ?? project.model ?? settings?.model ?? null
  const update = (changes: Omit<MethodInput<'chats.update'>, 'chatId'>): void =>
    attempt(() => call('chats.update', { chatId: chat.id, ...changes }))
  // The price is left out, since sending back a stale one would set it for the model everywhere.
  const tune = (options: Partial<ModelChoice>): void =>
    update({ model: model && { ...model, price: undefined, ...options } })

  return (
    <>
      <ModelPicker
        quiet
        value={model}
        localOnly={project.localOnly}
        className="max-w-48 @max-sm:hidden"
        onChange={(chosen) => update({ model: chosen })}
      />
      <Select
        quiet
        label="Mode"
        icon={chat.mode === 'ask' ? Eye : PencilLine}
        value={chat.mode}
        options={MODES}
        className="shrink-0"
        onChange={(mode) => update({ mode })}
      />
      <Popover
        label="Chat options"
        trigger={<Button variant="ghost" icon={SlidersHorizontal} aria-label="Chat options" />}
        className="flex w-80 flex-col gap-3 p-3"
      >
        <Field label="Ask for approval">
          <Select value={chat.policy} options={POLICIES} onChange={(policy) => update({ policy })} />
        </Field>
        <Field inline label="Reasoning">
          <Select
            value={model?.reasoning ?? 'default'}
            options={EFFORTS}
            disabled={!model}
            className="w-28"
            onChange={(effort) => tune({ reasoning: effort === 'default' ? undefined : effort })}
          />
        </Field>
        <Field inline label="Temperature">
          <NumberInput
            max={2}
            placeholder="Default"
            disabled={!model}
            value={model?.temperature ?? null}
            onChange={(temperature) => tune({ temperature: temperature ?? undefined })}
          />
        </Field>
        <Field inline label="Longest reply, in tokens">
          <NumberInput
            min={16}
            step={1}
            placeholder="Default"
            disabled={!model}
            value={model?.maxOutputTokens ?? null}
            onChange={(limit) => tune({ maxOutputTokens: limit ?? undefined })}
          />
        </Field>
        {chat.model && <Button onClick={() => update({ model: null })}>Use the project's model</Button>}
      </Popover>
    </>
  )
}
