import { explain, MusterError } from '../../contract/errors.ts'
import type { TestRun } from '../../contract/tools.ts'
import { trace } from '../../projects/trace.ts'
import { fromJson, toJson } from '../../store/query.ts'
import { NO_ACCESS } from '../shell/access.ts'
import type { Sandbox } from '../shell/sandbox.ts'
import type { TestReport, ToolContext, ToolServices } from '../tool.ts'
import { findRepo, repoRow, updateRepo } from './rows.ts'
import { snapshot } from './snapshot.ts'
import { testCommand } from './test-command.ts'

const TEST_SECONDS = 900
const KEPT_CHARS = 20_000
const QUOTED_CHARS = 2000
const WORDS: Record<TestRun['outcome'], string> = { passed: 'passed', failed: 'failed', unsandboxed: 'did not run' }

export interface Tests {
  /** Runs the approved command if the clone has changed since it last ran, and tells the result. */
  afterJob: (context: ToolContext) => Promise<TestReport | undefined>
  runNow: (projectId: string, withoutSandbox: boolean) => Promise<TestRun>
  /** Ends the runs that the user started. */
  stop: (projectId: string) => void
}

const headline = ({ command, outcome, summary }: TestRun): string =>
  `The tests (${command}) ${WORDS[outcome]}. ${summary}`

function report(test: TestRun): TestReport {
  const failed = test.outcome === 'failed'
  const quoted = failed ? test.output.slice(-QUOTED_CHARS).toWellFormed().replaceAll(/^/gm, '    ') : ''
  return { text: `Checked by Muster: ${headline(test)}\n\n${quoted}`.trimEnd(), failed }
}

export function createTests(services: ToolServices, sandbox: Sandbox): Tests {
  const { store } = services
  const queues = new Map<string, Promise<unknown>>()
  const byUser = new Map<string, AbortController>()

  /** Two runs in one clone would disturb each other. */
  function inTurn<Result>(projectId: string, work: () => Promise<Result>): Promise<Result> {
    const result = (queues.get(projectId) ?? Promise.resolve()).then(work, work).finally(() => {
      if (queues.get(projectId) === result) queues.delete(projectId)
    })
    queues.set(projectId, result)
    return result
  }

  async function run(
    by: Pick<ToolContext, 'projectId' | 'abort'> & Partial<ToolContext>,
    { command, tree, withoutSandbox }: { command: string; tree: string; withoutSandbox?: boolean },
  ): Promise<TestRun> {
    const { projectId, abort, jobId = null, taskKey, agentId } = by
    const problem = await sandbox.problem(projectId)
    let test: TestRun = { command, outcome: 'unsandboxed', summary: problem ?? '', output: '', at: Date.now() }
    if (!problem || withoutSandbox) {
      const access = problem ? null : NO_ACCESS
      const { ok, ...result } = await sandbox.run({
        projectId,
        command,
        folder: 'repo',
        scratch: true,
        author: null,
        access,
        seconds: TEST_SECONDS,
        mostChars: KEPT_CHARS,
        abort,
      })
      test = { command, outcome: ok ? 'passed' : 'failed', ...result, at: Date.now() }
    }
    store.write(() => {
      updateRepo(store, projectId, { test: toJson(test), testedTree: tree, testedBy: jobId })
      services.lifecycle.emit('tested', projectId)
      const failed = test.outcome !== 'passed'
      trace(store, projectId, {
        type: 'message',
        text: headline(test),
        detail: test.output.slice(-QUOTED_CHARS),
        taskKey,
        agentId,
        failed,
      })
    })
    return test
  }

  return {
    async afterJob(context) {
      const { projectId, jobId, abort } = context
      const command = findRepo(store, projectId) && testCommand(store, projectId)
      if (!command) return undefined
      return inTurn(projectId, async () => {
        const { tree } = await snapshot(services, projectId)
        const { testedTree, baseTree, testedBy, test } = repoRow(store, projectId)
        if (tree !== (testedTree ?? baseTree)) return report(await run(context, { command, tree }))
        // The same job gets here again after a crash.
        return test && testedBy === jobId ? report(fromJson(test)) : undefined
      }).catch((error: unknown) => {
        if (abort.aborted) throw error
        return { text: `Muster could not run the tests: ${explain(error)}`, failed: false }
      })
    },
    async runNow(projectId, withoutSandbox) {
      const command = testCommand(store, repoRow(store, projectId).projectId)
      if (!command) throw new MusterError('conflict', 'This project has no test command.', 'Approve one first.')
      if (byUser.has(projectId)) throw new MusterError('conflict', 'The tests are running already.')
      const stopper = new AbortController()
      byUser.set(projectId, stopper)
      return inTurn(projectId, async () =>
        run(
          { projectId, abort: stopper.signal },
          { command, tree: (await snapshot(services, projectId)).tree, withoutSandbox },
        ),
      ).finally(() => byUser.delete(projectId))
    },
    stop: (projectId) => byUser.get(projectId)?.abort(new MusterError('conflict', 'The tests were stopped.')),
  }
}
