import type { MethodInput } from '../../src-main/contract/methods.ts'
import type { ChatMessage } from '../../src-main/contract/teams.ts'
import { testEngine } from './engine.ts'
import type { Script } from './model-server.ts'
import { teamOf } from './team-scripts.ts'

/** An engine with one team project, by default of Ann, Bob and Cy. */
export async function testTeam(
  script: Script,
  project: MethodInput<'teams.create'> = {},
  options: Parameters<typeof testEngine>[1] = {},
) {
  const world = await testEngine(script, options)
  const { call, engine } = world
  const { id: projectId, folder } = await call('teams.create', { team: teamOf('Ann', 'Bob', 'Cy'), ...project })
  const agents = await call('agents.list', { projectId })
  const idOf = (name: string) => agents.find((agent) => agent.name === name)!.id
  const idle = () => engine.idle(projectId)
  const send = async (name: string, text = 'Go.') => (await call('chats.send', { chatId: idOf(name), text })).messageId

  async function outcome(messageId: string) {
    await idle()
    return call('chats.outcome', { messageId })
  }

  return {
    ...world,
    projectId,
    folder,
    idOf,
    idle,
    send,
    outcome,
    /** Sends a message and waits for all that comes of it. */
    say: async (name: string, text?: string) => outcome(await send(name, text)),
    handoffs: async () => (await call('handoffs.list', { projectId })).handoffs,
    signals: () => call('signals.list', { projectId }),
    /** An agent's chat, a line for each message. */
    lines: async (name: string) =>
      (await call('chats.read', { chatId: idOf(name) })).turns.flatMap(({ messages }) => messages.map(toLine)),
  }
}

function toLine(message: ChatMessage) {
  if (!('handoff' in message)) return `${message.kind}: ${message.text}`
  return `${message.kind}: ${message.kind === 'result' ? message.handoff.result : message.handoff.task}`
}

/** A reply that the test holds back. `asked` resolves once the model has been called. */
export function heldReply() {
  const [asked, reply] = [Promise.withResolvers<void>(), Promise.withResolvers<Awaited<ReturnType<Script>>>()]
  const script: Script = () => (asked.resolve(), reply.promise)
  return { script, asked: asked.promise, give: reply.resolve }
}
