import { ChevronRight, Cpu, Globe, KeyRound, Laptop, type LucideIcon, Plug } from 'lucide-react'
import type { ReactNode } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import type { Connection } from '../../../src-main/contract/models.ts'
import { call } from '../../app/client.ts'
import { useQuery } from '../../app/query.ts'
import { attempt } from '../../app/toast.ts'
import { Badge } from '../../ui/badge.tsx'
import { Button } from '../../ui/button.tsx'

export const WAYS = {
  key: { icon: KeyRound, title: 'Use an API key', hint: 'OpenAI, Anthropic or Google. The best results, paid by use.' },
  server: {
    icon: Globe,
    title: 'Connect to a server',
    hint: 'OpenRouter, vLLM, LiteLLM or any OpenAI-compatible address.',
  },
  builtIn: {
    icon: Cpu,
    title: 'Use the built-in model',
    hint: 'No account. It runs on this computer after one download.',
  },
}

export type Step = keyof typeof WAYS | Connection

interface WaysProps {
  onStep: (step: Step) => void
  onConnected: (connection: Connection) => void
  offerSaved: boolean
}

/** The first step of set-up: the servers that are found, and the other ways to a model. */
export function Ways({ onStep, onConnected, offerSaved }: WaysProps): ReactNode {
  const saved = useQuery('connections.list', {}, ['connections']).data?.connections ?? []
  const detection = useQuery('connections.detect', {})
  const found = detection.data?.filter((server) => !saved.some(({ baseUrl }) => baseUrl === server.baseUrl))
  const adopt = async (name: string, baseUrl: string): Promise<void> =>
    onConnected(await call('connections.save', { kind: 'compatible', name, baseUrl }))

  return (
    <div className="flex flex-col gap-2">
      <div className="card divide-y overflow-hidden">
        {found?.map(({ name, baseUrl, models }) => (
          <Way
            key={baseUrl}
            icon={Laptop}
            title={`Use ${name}`}
            hint={`${count(models.length, 'model')}, free and private.`}
            onClick={() => attempt(() => adopt(name, baseUrl))}
          >
            <Badge tone="done">Found on this computer</Badge>
          </Way>
        ))}
        {offerSaved &&
          saved.map((connection) => (
            <Way
              key={connection.id}
              icon={Plug}
              title={`Use ${connection.name}`}
              hint="Already added. Choose one of its models."
              onClick={() => onStep(connection)}
            />
          ))}
        {(['key', 'server', 'builtIn'] as const).map((way) => (
          <Way key={way} {...WAYS[way]} onClick={() => onStep(way)} />
        ))}
      </div>
      <div className="flex min-h-6 items-center gap-1 px-1 text-sm text-muted">
        {!found && !detection.error && 'Looking for Ollama, LM Studio and llama.cpp on this computer…'}
        {(detection.error ?? detection.data?.length === 0) && (
          <>
            {detection.error?.message ?? 'No Ollama, LM Studio or llama.cpp was found on this computer.'}
            <Button variant="ghost" size="sm" onClick={detection.reload}>
              Look again
            </Button>
          </>
        )}
      </div>
    </div>
  )
}

interface WayProps {
  icon: LucideIcon
  title: string
  hint: string
  onClick: () => void
  children?: ReactNode
}

function Way({ icon: Icon, title, hint, onClick, children }: WayProps): ReactNode {
  return (
    <button
      type="button"
      onClick={onClick}
      className="flex w-full items-center gap-3 px-4 py-3 text-left -outline-offset-2 transition-colors hover:bg-hover"
    >
      <span className="grid size-8 shrink-0 place-items-center rounded-lg bg-accent-soft text-accent-ink">
        <Icon />
      </span>
      <span className="min-w-0 grow">
        <span className="block truncate font-medium">{title}</span>
        <span className="text-muted">{hint}</span>
      </span>
      {children}
      <ChevronRight className="text-faint" />
    </button>
  )
}
