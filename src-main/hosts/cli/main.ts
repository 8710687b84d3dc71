import { Command, CommanderError } from 'commander'
import manifest from '../../../package.json' with { type: 'json' }
import { type ErrorCode, explain, MusterError, toErrorShape } from '../../contract/errors.ts'
import { addCallCommand } from './commands/call.ts'
import { addDataCommands } from './commands/data.ts'
import { addLanguageCommands } from './commands/languages.ts'
import { addLookCommand } from './commands/look.ts'
import { addMcpCommand } from './commands/mcp.ts'
import { addMemoryCommands } from './commands/memory.ts'
import { addOpenCommand } from './commands/open.ts'
import { addPresetCommands } from './commands/presets.ts'
import { addProjectCommands } from './commands/projects.ts'
import { addResultCommands } from './commands/results.ts'
import { addRoutineCommands } from './commands/routines.ts'
import { addRunCommands } from './commands/run.ts'
import { addServeCommand } from './commands/serve.ts'
import { addSignInCommands } from './commands/sign-in.ts'
import { addTeamCommands } from './commands/teams.ts'
import { addWorkCommands } from './commands/work.ts'
import { followLauncher } from './interrupts.ts'
import { numberFrom } from './options.ts'
import { EXIT, type ExitStatus } from './session.ts'
import { printError, writeJson } from './terminal.ts'

const BAD_INPUT: ErrorCode[] = ['invalid', 'not_found', 'limit']

const CLOSING_HELP = `
OPENAI_API_KEY gives a connection without any set-up. That key is never saved.

Exit status: 0 done, 1 failed or refused, 2 bad usage or input, 3 on hold.`

export async function main(): Promise<never> {
  followLauncher()
  const outlets = [process.stdout, process.stderr]
  // A reader that leaves early, such as `head`, must not end a run.
  let outputLost = false
  for (const outlet of outlets)
    outlet.on('error', ({ code }: NodeJS.ErrnoException) => (outputLost ||= code !== 'EPIPE'))

  const program = createProgram()
  const words = process.argv.slice(2)
  try {
    const { operands, unknown } = program.parseOptions(words)
    await program.parseAsync(operands.length + unknown.length > 0 ? words : ['open', ...words], { from: 'user' })
  } catch (error) {
    // Parsing may have stopped at a bad option, before it reached --json.
    process.exitCode = explainFailure(error, words.includes('--json'))
  }
  // Exiting would cut off what a pipe has not taken yet.
  await Promise.all(outlets.map((outlet) => new Promise((resolve) => outlet.write('', resolve))))
  process.exit(outputLost ? EXIT.failed : process.exitCode)
}

function createProgram(): Command {
  const program = new Command('muster')
    .description(manifest.description)
    .version(manifest.version, '--version', 'print the version')
    .option('--json', 'print one JSON value; progress goes to standard error')
    .option('--home <dir>', 'the data folder (MUSTER_HOME)')
    .option('--base-url <url>', 'an OpenAI-compatible server (OPENAI_BASE_URL)')
    .option('--model <name>', "the model's name (MUSTER_MODEL)")
    .option('--price <in,out>', 'dollars per million tokens (MUSTER_PRICE)')
    .option('--fast-model <name>', 'a cheaper model for reading and extraction (MUSTER_FAST_MODEL)')
    .option('--fast-price <in,out>', "the fast model's price (MUSTER_FAST_PRICE)")
    .option('--budget <usd>', 'the most a project may spend (LLM_BUDGET_PER_PROJECT_USD)', numberFrom(0, 1e6, 'number'))
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see the usage.')
    .addHelpText('after', CLOSING_HELP)
    .exitOverride()
  addRunCommands(program)
  addProjectCommands(program)
  addRoutineCommands(program)
  addResultCommands(program)
  addDataCommands(program)
  addWorkCommands(program)
  addLookCommand(program)
  addTeamCommands(program)
  addPresetCommands(program)
  addMemoryCommands(program)
  addLanguageCommands(program)
  addCallCommand(program)
  addServeCommand(program)
  addMcpCommand(program)
  addSignInCommands(program)
  addOpenCommand(program)
  return program
}

function explainFailure(error: unknown, json: boolean): ExitStatus {
  if (error instanceof CommanderError) {
    if (error.exitCode === 0) return EXIT.done
    // Commander has said it on standard error already.
    const message = error.code === 'commander.help' ? 'Name a command.' : error.message.replace(/^error: /, '')
    if (json) writeJson({ error: { code: 'invalid', message } })
    return EXIT.badInput
  }
  printError(explain(error))
  if (json) writeJson({ error: toErrorShape(error) })
  return error instanceof MusterError && BAD_INPUT.includes(error.code) ? EXIT.badInput : EXIT.failed
}
