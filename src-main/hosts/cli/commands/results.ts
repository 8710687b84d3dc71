import { readFile } from 'node:fs/promises'
import type { Command } from 'commander'
import { formatMinute, formatUsd, oneLine } from '../../../contract/format.ts'
import { describeCheck, type Receipt } from '../../../contract/outputs.ts'
import { findProject, outputPath } from '../find.ts'
import { findingsOn, section } from '../project-report.ts'
import { action, type Session } from '../session.ts'
import { bold, dim, styled, table, type Text } from '../terminal.ts'

const VERDICTS = {
  passed: 'Passed review',
  changes: 'Needs changes',
  unverified: 'Needs a check before it is sent',
  unreviewed: 'Not reviewed',
}

export function addResultCommands(program: Command): void {
  const onProject = (name: string, description: string): Command =>
    program.command(name).description(description).argument('<id>', "the project's id, or its start")

  onProject('diff', 'print the changes to the repository as a patch').action(action('none', diff))
  onProject('apply', 'add the changes to your repository as a new branch').action(action('none', apply))
  onProject('receipt', 'show what stands behind an output: its review, checks, sources and cost')
    .argument('<path>', 'the output')
    .action(action('none', receipt))
}

async function diff(session: Session, id: string): Promise<void> {
  const file = await session.call('repo.patch', { projectId: await findProject(session, id) })
  const bytes = file === null ? Buffer.alloc(0) : await readFile(file)
  // `git apply` needs the exact bytes, while a terminal must get no control codes.
  if (!session.flags.json && !process.stdout.isTTY) return void process.stdout.write(bytes)
  const patch = bytes.toString()
  session.print({ patch }, () => (patch ? patch.trimEnd().split('\n').map(coloured) : ['Nothing has changed.']))
}

function coloured(line: string): Text {
  if (/^(diff |\+\+\+ |--- )/.test(line)) return bold(line)
  const colour = ({ '+': 'green', '-': 'red', '@': 'cyan' } as const)[line.charAt(0)]
  return colour ? styled(colour, line) : line
}

async function apply(session: Session, id: string): Promise<void> {
  const projectId = await findProject(session, id)
  const { branch } = await session.call('repo.apply', { projectId })
  const repo = await session.call('repo.get', { projectId })
  session.print({ branch }, () => [
    [`${repo?.origin} has the branch `, bold(branch), '. Its working files were not touched.'],
    repo?.test?.outcome === 'failed' && styled('yellow', `The tests (${repo.test.command}) failed when they last ran.`),
    dim(
      repo?.withUncommitted
        ? `Its first commit holds your uncommitted changes. To get only the rest: muster diff ${id} | git apply`
        : `Merge it with: git merge ${branch}`,
    ),
  ])
}

async function receipt(session: Session, id: string, file: string): Promise<void> {
  const projectId = await findProject(session, id)
  const { folder } = await session.call('projects.get', { projectId })
  const found = await session.call('outputs.receipt', { projectId, path: outputPath(folder, file) })
  session.print(found, () => receiptLines(found))
}

function receiptLines(receipt: Receipt): Text[] {
  const { path, verdict, reasons, sources, extents, calculations, unread, unreadable, tasks } = receipt
  const cost = (usd: number | null): string => (usd === null ? 'cost unknown' : formatUsd(usd))
  const list = (title: string, lines: string[]): Text[] =>
    section(
      title,
      lines.map((line) => `  ${oneLine(line)}`),
    )
  const passed = receipt.checks.filter((check) => check.passed && check.kind !== 'reading')
  const findings = findingsOn(receipt)
  const work = tasks.map(({ title, by, models, costUsd, reusedAt }) => [
    oneLine(title),
    dim([by, ...models].join(' · ')),
    reusedAt === null ? cost(costUsd) : `reused from ${formatMinute(reusedAt)}`,
  ])
  return [
    [bold(path), '  ', VERDICTS[verdict ?? 'unreviewed'], dim(' · '), cost(receipt.costUsd)],
    ...list('Findings', findings),
    ...list(
      'Review',
      reasons.filter((reason) => !findings.includes(reason)),
    ),
    ...list('Checks passed', passed.filter(({ kind }) => kind !== 'unsourced').map(describeCheck)),
    ...list('Figures without a source', passed.find(({ kind }) => kind === 'unsourced')?.detail?.split('\n') ?? []),
    ...list(
      'Calculations',
      calculations.map(({ number, result }) => `${number}: ${result.slice(0, 200)}`),
    ),
    ...list(
      'Sources',
      sources.map((source) => (extents[source] ? `${source}: ${extents[source].text}` : source)),
    ),
    ...list('Not read', [...unreadable.map((file) => `${file.path}: ${file.cause}`), ...unread]),
    ...list('Earlier results', receipt.skippedResults),
    ...section('Work', table(work, '  ')),
  ]
}
