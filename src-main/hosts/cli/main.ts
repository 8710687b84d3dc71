import { Command, CommanderError } from 'commander'
import manifest from '../../../package.json' with { type: 'json' }
import { explain } from '../../contract/errors.ts'
import { addPresetCommands } from './commands/presets.ts'
import { addServeCommand } from './commands/serve.ts'
import { addTeamCommands } from './commands/teams.ts'
import { followLauncher } from './interrupts.ts'

export async function main(): Promise<void> {
  followLauncher()
  const program = new Command('muster').version(manifest.version).exitOverride().option('--json').option('--home <dir>')
  addTeamCommands(program)
  addPresetCommands(program)
  addServeCommand(program)
  await program.parseAsync().catch((error: unknown) => {
    if (!(error instanceof CommanderError)) console.error(explain(error))
    process.exitCode = 1
  })
}
