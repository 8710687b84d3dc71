import {
  Bookmark,
  BookOpen,
  Check,
  ChevronRight,
  CircleAlert,
  CircleHelp,
  EyeOff,
  FileText,
  Globe,
  type LucideIcon,
} from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import type { CheckResult, Receipt } from '../../../src-main/contract/outputs.ts'
import type { Project } from '../../../src-main/contract/projects.ts'
import type { Calculation } from '../../../src-main/contract/tools.ts'
import { baseName } from '../../app/files.ts'
import { hrefOf, selectTask } from '../../app/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { formatCost, formatDay } from '../../ui/format.ts'
import { ExternalLink } from '../../ui/markdown.tsx'
import { Section } from '../../ui/page.tsx'
import { Status } from '../../ui/status.tsx'
import { personName } from '../project/task-parts.tsx'
import { CalculationView } from './citations/source-dialog.tsx'
import { outputState } from './output-state.ts'
import { Scroll } from './paper.tsx'

const FIRST_SHOWN = 8

/** What was read and the figures without a source have sections of their own, so they are not listed among the checks. */
const checksOf = ({ checks }: Receipt): CheckResult[] =>
  checks.filter(({ kind }) => kind !== 'reading' && kind !== 'unsourced')
const unsourcedOf = ({ checks }: Receipt): CheckResult | undefined => checks.find(({ kind }) => kind === 'unsourced')

/** A result that is one short value speaks for itself. A table or an object is known by the files behind it. */
function gistOf({ result, inputs }: Calculation): string {
  if (/^[^\n[{]{1,80}$/.test(result)) return result
  return `from ${inputs.map(baseName).join(', ') || 'the figures in its code'}`
}

interface ReceiptProps {
  receipt: Receipt
  project: Project
}

/** The receipt in one line, with whatever should stop the user from sending the file. */
export function ReceiptSummary({ receipt, project, onOpen }: ReceiptProps & { onOpen: () => void }): ReactNode {
  const checks = checksOf(receipt)
  const partly = Object.values(receipt.extents).filter(({ whole }) => !whole).length
  const failed = checks.filter(({ passed }) => !passed).length
  const missed = receipt.unread.length + receipt.unreadable.length
  return (
    <button
      type="button"
      onClick={onOpen}
      className="flex min-h-8 shrink-0 flex-wrap items-center gap-x-3 border-b py-1 pr-4 pl-5 text-muted tabular-nums -outline-offset-2 hover:bg-hover"
    >
      <Status state={outputState(receipt, project)} className="font-medium" />
      {failed > 0 && <span className="text-need">{count(failed, 'check')} failed</span>}
      {failed === 0 && checks.length > 0 && <span>{count(checks.length, 'check')} passed</span>}
      {unsourcedOf(receipt) && <span className="text-need">{unsourcedOf(receipt)?.label}</span>}
      {missed > 0 && <span className="text-need">{count(missed, 'file')} not read</span>}
      {receipt.sources.length > 0 && (
        <span>
          {count(receipt.sources.length, 'source')}
          {partly > 0 && `, ${partly} read in part`}
        </span>
      )}
      {receipt.costUsd !== null && (
        <span>
          {formatCost(receipt.costUsd, project.costEstimated)} <span className="@max-4xl:sr-only">for this output</span>
        </span>
      )}
      <span className="ml-auto flex items-center gap-0.5">
        Receipt
        <ChevronRight className="size-3.5 text-faint" />
      </span>
    </button>
  )
}

export function ReceiptView({ receipt, project }: ReceiptProps): ReactNode {
  const { reasons, sources, extents, skippedResults, unread, unreadable, tasks } = receipt
  const cost = (usd: number | null): string => formatCost(usd, project.costEstimated)
  const source = (path: string): ReactNode =>
    path.startsWith('inputs/') ? (
      <a
        className="hover:underline"
        href={hrefOf({ view: 'project', projectId: project.id, tab: 'outputs', at: path })}
      >
        {path.slice('inputs/'.length)}
      </a>
    ) : (
      <ExternalLink href={path}>{path}</ExternalLink>
    )
  const missed = [...unreadable, ...unread.map((path) => ({ path, cause: 'No task behind this output opened it.' }))]
  return (
    <Scroll label="Receipt">
      <div className="mx-auto flex max-w-190 flex-col gap-7 px-5 py-6">
        <Section title="Review">
          <div className="card flex flex-col gap-1 px-3 py-2.5">
            <Status state={outputState(receipt, project)} className="font-medium" />
            {receipt.unchanged && <p className="pl-5 wrap-break-word">{receipt.unchanged}</p>}
            {receipt.edited && (
              <p className="pl-5 text-muted">
                The review and the checks were of an earlier version.{project.review && ' Continue reviews this one.'}
              </p>
            )}
            {receipt.verdict === 'unverified' && receipt.checks.some(({ passed }) => !passed) && (
              <p className="pl-5">Code has found what is marked below.{reasons.length > 0 && ' The reviewer wrote:'}</p>
            )}
            {reasons.map((reason, index) => (
              <p key={index} className="pl-5 wrap-break-word">
                {reason}
              </p>
            ))}
            {receipt.verdict === null && !project.review && (
              <p className="pl-5 text-muted">Review is off for this project.</p>
            )}
          </div>
        </Section>
        <Lines
          title="Checks"
          hint="Made by code on the file itself."
          items={checksOf(receipt).toSorted((a, b) => Number(a.passed) - Number(b.passed))}
        >
          {({ label, passed, detail }) => (
            <Line icon={passed ? Check : CircleAlert} tone={passed ? 'text-done' : 'text-need'} detail={detail}>
              <span className="sr-only">{passed ? 'Passed: ' : 'Failed: '}</span>
              {label}
            </Line>
          )}
        </Lines>
        <Lines
          title="Figures without a source"
          hint="Code found these in no source or calculation. They may be proposals or estimates."
          items={unsourcedOf(receipt)?.detail?.split('\n') ?? []}
        >
          {(line) => (
            <Line icon={CircleHelp} tone="text-need">
              {line}
            </Line>
          )}
        </Lines>
        <Lines title="Calculations" hint="The code behind the figures that cite one." items={receipt.calculations}>
          {(calculation) => (
            <details>
              <summary className="cursor-pointer truncate px-3 py-1.5 -outline-offset-2 hover:bg-hover">
                Calculation {calculation.number} <span className="text-muted">· {gistOf(calculation)}</span>
              </summary>
              <div className="px-3 pb-3">
                <CalculationView calculation={calculation} />
              </div>
            </details>
          )}
        </Lines>
        <Lines title="Not read" hint="Nothing in the output can rest on these." items={missed}>
          {({ path, cause }) => (
            <Line icon={EyeOff} tone="text-need" detail={cause}>
              {source(path)}
            </Line>
          )}
        </Lines>
        <Lines
          title="Sources"
          hint="What the tasks behind it read, and how much."
          items={sources.toSorted((a, b) => Number(extents[a]?.whole ?? true) - Number(extents[b]?.whole ?? true))}
        >
          {(path) => (
            <Line icon={path.startsWith('inputs/') ? FileText : Globe}>
              {source(path)}
              {extents[path] && (
                <span className={extents[path].whole ? 'text-muted' : 'text-need'}> · {extents[path].text}</span>
              )}
            </Line>
          )}
        </Lines>
        <Lines
          title="Earlier results"
          hint="What did not fit a task's prompt, and it did not read."
          items={skippedResults}
        >
          {(sentence) => (
            <Line icon={EyeOff} tone="text-need">
              {sentence}
            </Line>
          )}
        </Lines>
        <Lines title="Standing notes" hint="The tasks behind it were given these." items={receipt.notes}>
          {({ text, crew }) => (
            <Line icon={Bookmark}>
              {text}
              {crew && <span className="text-muted"> · {crew}</span>}
            </Line>
          )}
        </Lines>
        <Lines title="Playbooks" hint="The tasks behind it read these." items={receipt.playbooks}>
          {(name) => <Line icon={BookOpen}>{name}</Line>}
        </Lines>
        <Lines title="Work and cost" hint={`${count(tasks.length, 'task')} · ${cost(receipt.costUsd)}`} items={tasks}>
          {({ key, title, by, models, costUsd, reusedAt }) => (
            <button
              type="button"
              onClick={() => selectTask(key)}
              className="flex h-8 w-full items-center gap-3 px-3 text-left -outline-offset-2 hover:bg-hover"
            >
              <span className="grow truncate">{title}</span>
              <span className="truncate text-muted @max-md:hidden">{[personName(by), ...models].join(' · ')}</span>
              <span className="min-w-16 shrink-0 text-right tabular-nums">
                {reusedAt === null ? models.length > 0 && cost(costUsd) : `Reused from ${formatDay(reusedAt)}`}
              </span>
            </button>
          )}
        </Lines>
      </div>
    </Scroll>
  )
}

function Lines<Item>(props: {
  title: string
  hint: string
  items: Item[]
  children: (item: Item) => ReactNode
}): ReactNode {
  const { title, hint, items, children } = props
  const [all, setAll] = useState(false)
  if (items.length === 0) return null
  const shown = all ? items : items.slice(0, FIRST_SHOWN)
  const more = shown.length < items.length && (
    <Button variant="ghost" size="sm" onClick={() => setAll(true)}>
      Show all {items.length}
    </Button>
  )
  return (
    <Section title={title} hint={hint} actions={more}>
      <ul className="card divide-y overflow-hidden">
        {shown.map((item, index) => (
          <li key={index}>{children(item)}</li>
        ))}
      </ul>
    </Section>
  )
}

function Line(props: { icon: LucideIcon; tone?: string; detail?: string | null; children: ReactNode }): ReactNode {
  const { icon: Icon, tone = 'text-muted', detail, children } = props
  return (
    <div className="flex gap-1.5 px-3 py-1.5">
      <Icon className={cx('mt-0.75 size-3.5', tone)} />
      <div className="min-w-0 wrap-break-word">
        {children}
        {detail && <p className="text-muted">{detail}</p>}
      </div>
    </div>
  )
}
