import type { Command } from 'commander'
import { count } from '../../../contract/format.ts'
import { action, type Session } from '../session.ts'

export function addSignInCommands(program: Command): void {
  const about = 'the name of an MCP server'
  program
    .command('sign-in')
    .description('sign in to an MCP server in your browser')
    .argument('<server>', about)
    .action(action('none', signIn))
  program
    .command('sign-out')
    .description('delete the sign-in to an MCP server')
    .argument('<server>', about)
    .action(action('none', signOut))
}

async function signIn({ call, print, untilInterrupted }: Session, name: string): Promise<void> {
  const { url } = await call('mcp.signIn', { name })
  process.stderr.write(`Open this address in a browser on this computer:\n\n${url}\n\n`)
  const signedIn = call('mcp.awaitSignIn', { name })
  if (!(await untilInterrupted(signedIn))) return
  const server = await signedIn
  print(server, () => [server.problem ?? `Signed in to ${name}, which has ${count(server.tools.length, 'tool')}.`])
}

async function signOut({ call, print }: Session, name: string): Promise<void> {
  await call('mcp.signOut', { name })
  print({ name }, () => [`Signed out of ${name}.`])
}
