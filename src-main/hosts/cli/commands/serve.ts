import type { Command } from 'commander'
import { numberFrom } from '../options.ts'
import { action, type Session } from '../session.ts'
import { bold, dim } from '../terminal.ts'

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('serve the interface to a browser on this computer')
    .option('--port <n>', 'the port; 0 takes any free one', numberFrom(0, 65_535, 'whole number'))
    .action(action('all', serve))
}

export async function serve(
  { engine, home, print, untilInterrupted }: Session,
  { port }: { port?: number },
): Promise<void> {
  const { startWebHost } = await import('../../web/server.ts')
  const { url, close } = await startWebHost(engine, home, port)
  const stopped = untilInterrupted(new Promise(() => {}))
  print({ url }, () => [['Muster is at ', bold(url)], dim('Open that address in a browser. Ctrl-C pauses and quits.')])
  await stopped
  close()
}
