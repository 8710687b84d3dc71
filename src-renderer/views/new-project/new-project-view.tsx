import { Check } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type ModelChoice, modelName } from '../../../src-main/contract/models.ts'
import type { Settings } from '../../../src-main/contract/settings.ts'
import { call } from '../../app/client.ts'
import { useSettings } from '../../app/data.ts'
import { attempt } from '../../app/toast.ts'
import { withPaths } from '../../ui/attachments.tsx'
import { DropZone } from '../../ui/drop-zone.tsx'
import { Loaded } from '../../ui/states.tsx'
import { GeneratorCards } from '../presets/generator-cards.tsx'
import { ModelTest } from '../setup/model-test.tsx'
import { Setup } from '../setup/setup.tsx'
import { BriefBox } from './brief-box.tsx'
import { useChoices } from './choices.ts'
import { OtherStarts } from './other-starts.tsx'

export function NewProjectView(): ReactNode {
  const [justChosen, setJustChosen] = useState<ModelChoice>()
  function choose(model: ModelChoice): void {
    setJustChosen(model)
    attempt(() => call('settings.update', { model }))
  }
  return (
    <Loaded query={useSettings()}>
      {(settings) =>
        settings.model ? (
          <Start settings={settings} justChosen={justChosen} />
        ) : (
          <Stage title="Welcome to Muster">
            <p className="-mt-2 mb-2 text-prose text-muted">
              Hand over a brief. Muster plans the work, staffs it with agents and gives you back reviewed files. First,
              choose the model that does the thinking.
            </p>
            <Setup onChosen={choose} />
          </Stage>
        )
      }
    </Loaded>
  )
}

function Stage({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="relative h-full overflow-y-auto">
      <div className="mx-auto flex max-w-190 flex-col gap-4 px-8 pt-[13vh] pb-10">
        <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
        {children}
      </div>
    </div>
  )
}

function Start({ settings, justChosen }: { settings: Settings; justChosen: ModelChoice | undefined }): ReactNode {
  const choosing = useChoices()
  const { choices, choose, input } = choosing
  return (
    <DropZone
      label="Attach to the brief"
      className="h-full"
      onPaths={(paths) => choose({ attachments: withPaths(choices.attachments, paths) })}
    >
      <Stage title="What needs doing?">
        {justChosen && (
          <div className="rounded-lg border py-2 pr-2.5 pl-4">
            <ModelTest model={justChosen}>
              <p className="flex min-w-0 items-center gap-2">
                <Check className="size-3.5 text-done" />
                <span className="truncate">Muster will use {modelName(justChosen.model)}.</span>
              </p>
            </ModelTest>
          </div>
        )}
        <div className="mb-4 flex flex-col gap-2">
          <BriefBox choosing={choosing} settings={settings} />
          <OtherStarts choosing={choosing} />
        </div>
        <GeneratorCards options={input} />
      </Stage>
    </DropZone>
  )
}
