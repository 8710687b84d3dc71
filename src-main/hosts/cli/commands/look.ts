import { resolve } from 'node:path'
import { type Command, Option } from 'commander'
import { type Look, LOOK_LABELS, type LookChange, PAPERS } from '../../../contract/look.ts'
import { findProject } from '../find.ts'
import { action, type Session } from '../session.ts'
import { dim, table } from '../terminal.ts'

export function addLookCommand(program: Command): void {
  const path = (value: string): string => (value === 'none' ? value : resolve(value))
  program
    .command('look')
    .description('show or change the look of documents and slides; "none" clears a choice')
    .argument('[id]', "a project's id, for that project alone")
    .option('--accent <colour>', 'the main colour, such as 1f4e79')
    .option('--secondary <colour>', 'a second colour, for charts and highlights')
    .option('--font <name>', 'the font of the text')
    .option('--heading-font <name>', 'the font of the headings')
    .addOption(new Option('--paper <size>', "by default your region's").choices([...PAPERS, 'none']))
    .option('--logo <path>', 'a picture for the head of each page', path)
    .option('--word-template <path>', 'your own .docx, for its styles, header and footer', path)
    .option('--slides-template <path>', 'your own .pptx, for its design', path)
    .action(action('none', look))
}

async function look(session: Session, id: string | undefined, options: Look): Promise<void> {
  const projectId = id && (await findProject(session, id))
  const change: LookChange = Object.fromEntries(
    Object.entries(options).map(([key, value]) => [key, value === 'none' ? null : value]),
  )
  const chosen: Record<string, string | undefined> = {
    ...(await session.call(Object.keys(change).length > 0 ? 'look.update' : 'look.get', { projectId, ...change })),
  }
  const usual = dim(projectId ? 'as in your own look' : 'default')
  session.print(chosen, () =>
    table(Object.entries(LOOK_LABELS).map(([key, label]) => [dim(label), chosen[key] ?? usual])),
  )
}
