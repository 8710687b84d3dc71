import { ArrowLeft } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ModelChoice } from '../../../src-main/contract/models.ts'
import { useEscape } from '../../app/commands.ts'
import { IconButton } from '../../ui/button.tsx'
import { takeFocus } from '../../ui/focus.ts'
import { ModelList } from '../../ui/model-picker.tsx'
import { BuiltInModel } from '../built-in-model/built-in-model.tsx'
import { ConnectionForm } from './connection-form.tsx'
import { type Step, WAYS, Ways } from './ways.tsx'

interface SetupProps {
  onChosen: (model: ModelChoice) => void
  /** There is a default model already, so a new connection is the last step. */
  onConnected?: () => void
}

/** From nothing to a chosen model. Showing it is what looks for servers on this computer. */
export function Setup({ onChosen, onConnected }: SetupProps): ReactNode {
  const [step, setStep] = useState<Step | 'back'>()
  useEscape(() => setStep('back'), step !== undefined && step !== 'back')
  const connected = onConnected ?? setStep
  if (step === undefined || step === 'back') {
    return (
      <div ref={step && takeFocus}>
        <Ways onStep={setStep} onConnected={connected} offerSaved={!onConnected} />
      </div>
    )
  }
  return (
    <div key={typeof step} ref={takeFocus} className="card">
      <div className="flex h-11 items-center gap-1.5 border-b px-2">
        <IconButton icon={ArrowLeft} label="Back" onClick={() => setStep('back')} />
        <h2 className="truncate font-medium">
          {typeof step === 'string' ? WAYS[step].title : `Choose a model from ${step.name}`}
        </h2>
      </div>
      {typeof step === 'string' ? (
        <div className="p-4">
          {step === 'builtIn' ? (
            <BuiltInModel onReady={onChosen} />
          ) : (
            <ConnectionForm from={{ kind: step === 'key' ? 'openai' : 'compatible' }} onDone={connected} />
          )}
        </div>
      ) : (
        <ModelList value={null} onChange={onChosen} only={({ id }) => id === step.id} />
      )}
    </div>
  )
}
