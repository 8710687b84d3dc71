import { once } from 'node:events'
import type { Command } from 'commander'
import { action, PAUSE_GRACE_MS, type Session } from '../session.ts'

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description('serve Muster to another agent over standard input and output')
    .action(action('own', serveMcp))
}

async function serveMcp({ engine, untilInterrupted }: Session): Promise<void> {
  const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js')
  const { createMcpServer } = await import('../../mcp/server.ts')
  const server = createMcpServer(engine)
  const clientLeft = once(process.stdin, 'end')
  await server.connect(new StdioServerTransport())
  // The client's leaving pauses the runs as Ctrl-C does, so that no call in flight is paid for twice.
  if (await untilInterrupted(clientLeft)) await engine.close({ graceMs: PAUSE_GRACE_MS })
  await server.close()
}
