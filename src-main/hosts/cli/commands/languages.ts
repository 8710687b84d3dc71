import { Argument, type Command } from 'commander'
import { type LanguageCode, languageCode, LANGUAGES } from '../../../contract/languages.ts'
import { action, type Session } from '../session.ts'
import { dim, table } from '../terminal.ts'

export function addLanguageCommands(program: Command): void {
  const language = program.command('language').description('list, add and remove the languages in which scans are read')
  const code = (): Argument => new Argument('<code>', 'from "language list"').choices(languageCode.options)
  language.command('list').description('list the languages besides English').action(action('none', list))
  language.command('add').description('download a language').addArgument(code()).action(action('none', add))
  language.command('remove').description('delete a language').addArgument(code()).action(action('none', remove))
}

async function list({ call, print }: Session): Promise<void> {
  const languages = await call('languages.list', {})
  print(languages, () => table(languages.map(({ code, name, added }) => [dim(code), name, added ? 'added' : ''])))
}

async function add({ call, print }: Session, code: LanguageCode): Promise<void> {
  await call('languages.add', { code })
  print({ code }, () => [`Scans are now also read in ${LANGUAGES[code]}.`])
}

async function remove({ call, print }: Session, code: LanguageCode): Promise<void> {
  await call('languages.remove', { code })
  print({ code }, () => [`Removed ${LANGUAGES[code]}.`])
}
