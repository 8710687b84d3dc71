import { text } from 'node:stream/consumers'
import type { Command } from 'commander'
import { explain, MusterError } from '../../../contract/errors.ts'
import { type MethodName, methods } from '../../../contract/methods.ts'
import { action, type Session } from '../session.ts'
import { writeJson } from '../terminal.ts'

export function addCallCommand(program: Command): void {
  program
    .command('call')
    .description('call any method of the engine, and print its result as JSON')
    .argument('<method>', 'such as projects.list')
    .argument('[json]', 'its input; - reads it from standard input', '{}')
    .addHelpText('after', () => `\nMethods:\n${Object.entries(methods).map(signature).join('\n')}`)
    .action(action('own', call))
}

function signature([name, { input }]: [string, { input: { shape: object } }]): string {
  return `  ${name} {${Object.keys(input.shape).join(', ')}}`
}

async function call(session: Session, name: string, json: string): Promise<void> {
  const input = parseInput(json === '-' ? await text(process.stdin) : json)
  // The engine checks both the name and the input.
  writeJson(await session.call(name as MethodName, input as never))
  // Leaving now would pause whatever the call has set going.
  await session.untilInterrupted(session.engine.idle())
}

function parseInput(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch (error) {
    throw new MusterError('invalid', `The input is not JSON: ${explain(error)}.`)
  }
}
